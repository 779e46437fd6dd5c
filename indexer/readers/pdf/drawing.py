"""What PDFium finds drawn on a page: letters, rules and pictures. Only a child process imports this."""

import ctypes
import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from indexer.errors import ReadError
from indexer.readers import limits, notation
from indexer.readers.pdf.page import Box, Text
from indexer.readers.wordml.symbols import shown

# PDFium puts a mark of its own for a hyphen at the end of a line.
_PLAIN = str.maketrans(
    dict.fromkeys(map(chr, range(32)), "")
    | dict.fromkeys("\x02\ufffe\u00ad\u2010\u2011", "-")
    | dict(zip("ﬀﬁﬂﬃﬄ", ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
)
_WORD = re.compile(r"\S+")
_LETTER = re.compile("[\ud800-\udbff]?.")  # PDFium counts a letter of mathematics as two.
_LATER_FIGURE = re.compile(r"(?<=.)[0-9]")
_SYMBOL_FONT = re.compile(rb"(?:\w{6}\+)?(?:(?:Open)?Symbol(?:MT)?|StandardSym\w+)(?:[,-]\w+)?")
_THICKEST_RULE = 2.5
_SMALLEST_PICTURE = 8  # A smaller one is a bullet or a tick.


class Letters(NamedTuple):
    """Letters that are set alike, with no space among them."""

    place: Text
    spaced: bool
    """A space stands before them."""


@dataclass
class Drawing:
    """A page, turned so that most of its text is upright."""

    width: float
    height: float
    letters: list[Letters] = field(default_factory=list)
    sideways: list[str] = field(default_factory=list)
    pictures: list[Box] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)
    """Thin lines that run across."""
    covered: bool = False
    """Images cover most of it."""
    is_ocr: bool = False
    has_fields: bool = False
    """It is a form to fill in, whose answers are drawn after all its labels."""


class _Style(NamedTuple):
    turn: int | None
    """In quarters, to the left. None for slanting text, which is a watermark."""
    size: float
    origin: tuple[float, float]
    symbols: str
    """The font, if it is one of symbols."""


def drawings(data: bytes) -> Iterator[Drawing]:
    with opened(data) as document:
        document.init_forms()
        for index in range(len(document)):
            yield _drawing(document, index)


@contextmanager
def opened(data: bytes | Path) -> Iterator[Any]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > limits.PDF_PAGES:
                raise ReadError(f"it has more than the limit of {limits.PDF_PAGES:,} pages for one PDF.")
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise ReadError("it is an encrypted PDF. Save a copy without the password.") from None
        raise ReadError("it is a damaged PDF. Download or save it again.") from None


def _drawing(document: Any, index: int) -> Drawing:
    page = document[index]
    # What is typed into a form or onto a page lies above the page, until the two are made one.
    has_fields = bool(raw.FPDFPage_GetAnnotCount(page)) and _flatten(page)
    if has_fields:
        page.close()
        page = document[index]
    with closing(page):
        reader = _PageReader(page)
        reader.drawing.has_fields = has_fields
        return reader.drawing


def _flatten(page: Any) -> bool:
    kinds = set()
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation))
        raw.FPDFPage_CloseAnnot(annotation)
    typed = bool(kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT})
    return typed and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS


class _PageReader:
    def __init__(self, page: Any) -> None:
        self._textpage = page.get_textpage()  # which must outlive its handle
        self._handle = self._textpage.raw
        self._text = self._characters()
        self._lefts, self._tops, self._rights, self._bottoms = self._boxes()
        runs = list(self._runs())
        turns = Counter[int]()
        for start, end, style in runs:
            turns[style.turn or 0] += end - start
        self._turn = max(turns, key=turns.__getitem__, default=0)
        self._corner = (0.0, 0.0)
        left, top, right, bottom = self._upright(*page.get_bbox())
        self._corner = (left, top)
        self.drawing = Drawing(right - left, bottom - top)
        self._crossed = defaultdict[Box, list[Text]](list)
        self._read_shapes(page)
        for turn, group in groupby(runs, lambda run: run[2].turn):
            if turn == self._turn:
                for run in group:
                    self._read_run(*run)
            elif turn is not None:
                spans = list(group)
                lines = self._text[spans[0][0] : spans[-1][1]].splitlines()
                self.drawing.sideways += [_readable(line, "") for line in lines]
        self._erase_struck()

    def _characters(self) -> str:
        """One for each of PDFium's indexes. Its quick way leaves control characters out."""
        count = raw.FPDFText_CountChars(self._handle)
        text: str = self._textpage.get_text_range()
        if len(text) == count:
            return text
        return "".join(chr(raw.FPDFText_GetUnicode(self._handle, index)) for index in range(count))

    def _boxes(self) -> list[list[float]]:
        """These boxes are as high as the font, so only where the height changes may the style."""
        boxes = (raw.FS_RECTF * len(self._text))()
        for index, box in enumerate(boxes):
            raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        sides = memoryview(bytes(boxes)).cast("f")
        return [list(sides[side::4]) for side in range(4)]

    def _runs(self) -> Iterator[tuple[int, int, _Style]]:
        """The stretches of text in one style. One command draws in one style, even if heights differ."""
        starts, end, last_command = [], 0, b""
        for _, same in groupby(zip(self._tops, self._bottoms, strict=True)):
            start, end = end, end + len(list(same))
            if first := _WORD.search(self._text, start, end):
                command = bytes(raw.FPDFText_GetTextObject(self._handle, first.start()))
                if command != last_command:
                    starts.append(first.start())
                last_command = command
        return ((start, end, self._style(start)) for start, end in pairwise([*starts, len(self._text)]))

    def _style(self, index: int) -> _Style:
        matrix, x, y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        font = ctypes.create_string_buffer(128)
        raw.FPDFText_GetMatrix(self._handle, index, matrix)
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
        quarters = math.atan2(matrix.b, matrix.a) / (math.pi / 2)
        return _Style(
            round(quarters) % 4 if abs(quarters - round(quarters)) < 0.2 else None,
            abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(matrix.c, matrix.d) or 1,
            (x.value, y.value),
            "symbol" if _SYMBOL_FONT.fullmatch(font.value) else "wingdings" * (b"Wingdings" in font.value),
        )

    def _upright(self, x0: float, y0: float, x1: float, y1: float) -> Box:
        """A box in the file's own measures, whose y counts upwards, as it lies on the turned page."""
        x0, y0, x1, y1 = ((x0, -y0, x1, -y1), (y0, x0, y1, x1), (-x0, y0, -x1, y1), (-y0, -x0, -y1, -x1))[
            self._turn
        ]
        left, top = self._corner
        return Box(min(x0, x1) - left, min(y0, y1) - top, max(x0, x1) - left, max(y0, y1) - top)

    def _box(self, first: int, last: int) -> Box:
        if not self._turn:
            left, top = self._corner
            return Box(self._lefts[first] - left, -top, self._rights[last] - left, -top)
        return self._upright(self._lefts[first], self._bottoms[first], self._rights[last], self._tops[last])

    def _read_run(self, start: int, end: int, style: _Style) -> None:
        baseline = self._upright(*style.origin, *style.origin).top
        rules = self.drawing.rules
        strikes = [r for r in rules if 0.12 < (baseline - (r.top + r.bottom) / 2) / style.size < 0.5]
        furniture = not 0.15 < baseline / self.drawing.height < 0.85 and self._is_artifact(start)
        for word in _WORD.finditer(self._text, start, end):
            # A rule may end within a word, so there each letter is taken by itself.
            spans = (
                [one.span() for one in _LETTER.finditer(self._text, *word.span())]
                if strikes
                else [word.span()]
            )
            for first, stop in spans:
                box, text = self._box(first, stop - 1), self._with_raised_glyphs(first, stop, style)
                if style.symbols or not (text.isascii() and text.isprintable()):
                    text = _readable(text, style.symbols)
                place = Text(text, box.left, box.right, baseline, style.size, furniture)
                self.drawing.letters.append(Letters(place, self._text[first - 1] == " "))
                for rule in strikes:
                    if rule.left < (box.left + box.right) / 2 < rule.right:
                        self._crossed[rule].append(place)

    def _with_raised_glyphs(self, first: int, stop: int, style: _Style) -> str:
        """A font may have raised figures that are named as plain ones. Only the place of their ink tells."""
        text = self._text[first:stop]
        if self._turn or self.drawing.is_ocr or not _LATER_FIGURE.search(text):
            return text
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))

        def is_raised(index: int) -> bool:
            raw.FPDFText_GetCharBox(self._handle, first + index, left, right, bottom, top)
            return bottom.value - style.origin[1] > 0.25 * style.size

        raised = [found.start() for found in _LATER_FIGURE.finditer(text) if is_raised(found.start())]
        if not raised:
            return text
        start, end = len(text[: raised[0]].rstrip("−-")) or raised[0], raised[-1] + 1
        return notation.joined(text[:start] + notation.raised(text[start:end], text[:start]) + text[end:])

    def _erase_struck(self) -> None:
        """A rule that runs on beyond the letters is a line of a form or table, and strikes nothing."""
        for rule, letters in self._crossed.items():
            if (rule.right - rule.left) - (letters[-1].right - letters[0].left) < 2 * letters[0].size:
                for letter in letters:
                    letter.text = ""

    def _is_artifact(self, index: int) -> bool:
        text = raw.FPDFText_GetTextObject(self._handle, index)
        name, length = (ctypes.c_ushort * 16)(), ctypes.c_ulong()
        return any(
            raw.FPDFPageObjMark_GetName(raw.FPDFPageObj_GetMark(text, mark), name, 32, length)
            and bytes(name).startswith("Artifact".encode("utf-16-le"))
            for mark in range(raw.FPDFPageObj_CountMarks(text))
        )

    def _read_shapes(self, page: Any) -> None:
        drawing, area = self.drawing, 0.0
        for shape, kind, bounds in _shapes(page.raw, pypdfium2.PdfMatrix(), in_form=False):
            box = self._upright(*bounds)
            width, height = box.right - box.left, box.bottom - box.top
            if kind == raw.FPDF_PAGEOBJ_IMAGE:
                area += width * height
            if kind == raw.FPDF_PAGEOBJ_PATH and height <= _THICKEST_RULE:
                drawing.rules.append(box)
            elif min(width, height) >= _SMALLEST_PICTURE and (
                kind == raw.FPDF_PAGEOBJ_IMAGE or _slants(shape)
            ):
                drawing.pictures.append(box)
        drawing.covered = area > drawing.width * drawing.height / 2
        drawing.is_ocr = drawing.covered and self._is_hidden(page)

    def _is_hidden(self, page: Any) -> bool:
        """OCR software draws its text with no ink, or draws the scan over it."""
        middle = _WORD.search(self._text, len(self._text) // 2)
        text = raw.FPDFText_GetTextObject(self._handle, middle.start() if middle else 0)
        last = raw.FPDFPage_GetObject(page, raw.FPDFPage_CountObjects(page) - 1)
        return bool(middle) and (
            raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            or raw.FPDFPageObj_GetType(last) == raw.FPDF_PAGEOBJ_IMAGE
        )


def _readable(text: str, symbols: str) -> str:
    text = text.translate(_PLAIN).encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    text = re.sub("[\U0001d400-\U0001d7ff]+", lambda italic: unicodedata.normalize("NFKC", italic[0]), text)
    # A file may name a symbol by its meaning, by the letter whose place it has, or by a private code.
    return re.sub("[A-Za-z\uf020-\uf0ff]+", lambda codes: shown(codes[0], symbols), text)


def _shapes(parent: Any, matrix: Any, *, in_form: bool) -> Iterator[tuple[Any, int, tuple[float, ...]]]:
    """The paths and images, each with its kind and its bounds on the page."""
    count = raw.FPDFFormObj_CountObjects if in_form else raw.FPDFPage_CountObjects
    get = raw.FPDFFormObj_GetObject if in_form else raw.FPDFPage_GetObject
    for index in range(count(parent)):
        kind = raw.FPDFPageObj_GetType(shape := get(parent, index))
        if kind == raw.FPDF_PAGEOBJ_FORM:
            raw.FPDFPageObj_GetMatrix(shape, inner := raw.FS_MATRIX())
            yield from _shapes(shape, pypdfium2.PdfMatrix.from_raw(inner).multiply(matrix), in_form=True)
        elif kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            sides = [ctypes.c_float() for _ in range(4)]
            raw.FPDFPageObj_GetBounds(shape, *sides)
            yield shape, kind, matrix.on_rect(*(side.value for side in sides))


def _slants(path: Any) -> bool:
    """Whether it has a slanting line, as a chemical structure or a graph has and a table has not."""
    x, y, before = ctypes.c_float(), ctypes.c_float(), (0.0, 0.0)
    for index in range(min(raw.FPDFPath_CountSegments(path), 20)):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        across, down = sorted((abs(x.value - before[0]), abs(y.value - before[1])))
        if raw.FPDFPathSegment_GetType(segment) == raw.FPDF_SEGMENT_LINETO and 3 < across > down / 5:
            return True
        before = (x.value, y.value)
    return False
