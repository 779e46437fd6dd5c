"""From letters to rows of words, in the order in which the file draws them."""

from itertools import groupby, pairwise

from indexer.readers import notation
from indexer.readers.pdf.drawing import Drawing, Letters
from indexer.readers.pdf.fractions import with_fractions
from indexer.readers.pdf.page import Box, Text, joined
from indexer.records.pictures import PICTURE

_SPACE = 0.15  # the narrowest, as a share of the font's size
_WORDS_ON_A_BACKGROUND = 30
_MOST_PICTURES = 200  # Beyond these, a page is one drawing.


def rows_of_words(drawing: Drawing) -> list[list[Text]]:
    if drawing.is_ocr:
        return list(map(_scanned_words, _rows(drawing.letters)))
    letters = with_fractions(drawing.letters, drawing.rules, _text_of)
    words = list(map(_set_row, _interleaved(_rows(letters))))
    for picture in _apart(drawing.pictures):
        _mark(picture, words)
    return words


def _rows(drawn: list[Letters]) -> list[list[Letters]]:
    rows: list[list[Letters]] = []
    for letters in drawn:
        if rows and _continues(rows[-1][-1].place, letters.place):
            rows[-1].append(letters)
        else:
            rows.append([letters])
    return rows


def _interleaved(rows: list[list[Letters]]) -> list[list[Letters]]:
    """Signs from another font, such as a form's boxes, may be drawn before the words between them."""
    merged: list[list[Letters]] = []
    for row in rows:
        first = row[0].place
        above = [letters.place for letters in merged[-1]] if merged else [first]
        is_within = above[0].left < first.left < above[-1].left and above[0].baseline == first.baseline
        if is_within and not any(
            place.left < (first.left + first.right) / 2 < place.right for place in above
        ):
            merged[-1] = sorted(merged[-1] + row, key=lambda letters: letters.place.left)
        else:
            merged.append(row)
    return merged


def _text_of(letters: list[Letters]) -> str:
    return " ".join(word.text for word in _set_words(letters))


def _set_row(row: list[Letters]) -> list[Text]:
    """Each cell of a table has a baseline of its own."""
    cells = [[row[0]]]
    for before, letters in pairwise(row):
        if letters.place.left - before.place.right > before.place.size:
            cells.append([])
        cells[-1].append(letters)
    return [word for cell in cells for word in _set_words(cell)]


def _continues(before: Text, after: Text) -> bool:
    small, large = sorted((before.size, after.size))
    # From a lowered figure to a raised one is most of a line, and the two may stand above each other.
    return (
        abs(before.baseline - after.baseline) < min(0.7 * large, small) and after.left > before.left - large
    )


def _scanned_words(row: list[Letters]) -> list[Text]:
    """OCR sizes each word to fit the scan, so there a change of size parts words, and raises no figure."""
    words: list[Text] = []
    for place, spaced in row:
        last = words[-1] if words else None
        if last and place.left - last.right < place.size and _is_one_word(last, place, spaced):
            last.text, last.right = last.text + place.text, place.right
        else:
            words.append(place)
    return words


def _is_one_word(before: Text, after: Text, spaced: bool) -> bool:
    if before.text in "([" or after.text in ".,:;)]":  # Some OCR sets each mark apart: "( 12 )".
        return True
    if before.text[-2:-1].isdecimal() and before.text.endswith(".") and after.text[0].isdecimal():
        return not spaced or after.left - before.right < _SPACE * after.size  # It also parts 33. and 4%.
    return not spaced and (before.size == after.size or min(len(before.text), len(after.text)) < 2)


def _set_words(row: list[Letters]) -> list[Text]:
    largest = max(place.size for place, _ in row)
    base = max((place for place, _ in row if place.size > 0.9 * largest), key=lambda place: len(place.text))
    groups: list[list[Text]] = []
    for place, spaced in row:
        gap = place.left - groups[-1][-1].right if groups else base.size
        # PDFium adds spaces of its own around a raised figure.
        if not groups or gap > _SPACE * base.size or (spaced and place.baseline == groups[-1][-1].baseline):
            groups.append([])
        groups[-1].append(place)
    return [_word(parts, base) for parts in groups]


def _word(parts: list[Text], base: Text) -> Text:
    if len(parts) == 1 and parts[0].baseline == base.baseline and notation.GAP not in parts[0].text:
        return parts[0]
    text = ""
    for height, same in groupby(parts, lambda part: _height(part, base)):
        letters = "".join(part.text for part in same)
        text += (
            notation.raised(letters, text) if height > 0 else notation.lowered(letters) if height else letters
        )
    word = joined(parts, notation.joined(notation.with_degrees(text)))
    word.baseline, word.size = base.baseline, base.size
    return word


def _height(part: Text, base: Text) -> int:
    """1 for raised and -1 for lowered. A whole word in a smaller font may just be set a little off."""
    rise = (base.baseline - part.baseline) / base.size
    if len(part.text) > 12 or (part.size > 0.9 * base.size and not part.text.strip("-−+").isdecimal()):
        return 0
    return 1 if rise > 0.2 else -1 if rise < -0.06 else 0


def _apart(pictures: list[Box]) -> list[Box]:
    """One box for pictures that touch, as the strokes of a drawing do."""
    boxes: list[Box] = []
    for box in pictures:
        near = [other for other in boxes if len(boxes) > _MOST_PICTURES or _touch(box, other)]
        lefts, tops, rights, bottoms = zip(box, *near, strict=True)
        boxes = [other for other in boxes if other not in near]
        boxes.append(Box(min(lefts), min(tops), max(rights), max(bottoms)))
    return boxes


def _touch(a: Box, b: Box) -> bool:
    return max(a.left - b.right, b.left - a.right, a.top - b.bottom, b.top - a.bottom) < 12


def _mark(picture: Box, rows: list[list[Text]]) -> None:
    """Put the mark in the row that the picture stands in, or else before the first row below it."""
    mark = Text(PICTURE, picture.left, picture.right, picture.bottom, 10)
    beside = [row for row in rows if picture.top < row[0].baseline < picture.bottom + row[0].size / 3]
    if (
        sum(picture.left < word.left < picture.right for row in beside for word in row)
        > _WORDS_ON_A_BACKGROUND
    ):
        return
    near = [r for r in beside if max(r[0].left - mark.right, mark.left - r[-1].right) < 1.5 * r[0].size]
    if len(near) == 1:
        mark.baseline, mark.size = near[0][0].baseline, near[0][0].size
        near[0].insert(sum(word.left < mark.left for word in near[0]), mark)
        return
    column = [(i, row[0].baseline) for i, row in enumerate(rows) if joined(row, "").overlaps(mark)]
    column = column or [(i, row[0].baseline) for i, row in enumerate(rows)]
    above = [(baseline, i + 1) for i, baseline in column if baseline <= picture.top]
    below = [(baseline, i) for i, baseline in column if baseline > picture.top]
    # A short last line of a paragraph may end left of the picture, so the row below is the better guide.
    closest = min(below, default=None)
    if above and not (closest and closest[0] < picture.bottom + 50):
        closest = max(above)
    rows.insert(closest[1] if closest else 0, [mark])
