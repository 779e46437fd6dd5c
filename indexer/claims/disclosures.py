"""An invention disclosure in plain words: the rows of its chart, and the parts in which it is searched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.claims.layout import without_layout
from indexer.claims.outline import BACKGROUND, FORM_FIELD, TOPIC, Block, outline
from indexer.claims.sentences import sentences
from indexer.words import words

PART_WORDS = 150
"""About as many as the embedder reads of a text, and as a long claim has."""

_OWN_WORK = re.compile(
    r"\b(?:invention|solution|idea|propos|describe|(?:we|our|my|I)\b)|lösung|erfindung|发明|方案|発明|解決|발명|해결",
    re.IGNORECASE,
)
_TELLS_HOW = re.compile(rf"{TOPIC}|\b(?:how|new)\b|beschreibung", re.IGNORECASE)
_BETWEEN_CELLS = re.compile(r"(?<=[^\W\d]{3})([?:)]?) *\t+(?=[A-Z])")


@dataclass(frozen=True)
class Statement:
    """A heading, a point or a sentence."""

    text: str
    is_feature: bool


def own_list(text: str) -> list[str]:
    """The lines, if each has a dash in front. The user has chosen these features, so none is left out."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [line[2:].strip() for line in lines] if all(line.startswith("- ") for line in lines) else []


def as_searched(disclosure: str) -> str:
    """A form's label gets a line of its own. A date or a lone figure stays, though it looks like a header."""
    return without_layout(_BETWEEN_CELLS.sub(r"\1\n", disclosure), headers=False)


def statements(disclosure: str) -> list[Statement]:
    """All of the text, in order. Only headings, a form's names and dates, and background are no features."""
    if own := own_list(disclosure):
        return [Statement(line, True) for line in own]
    found = list(dict.fromkeys(_statements(disclosure)))
    if any(one.is_feature for one in found):
        return found
    return [Statement(one.text, True) for one in found]


def parts(disclosure: str, most: int) -> list[str]:
    """Stretches that the models can read whole, unless that takes over `most`.

    A text of up to twice that length is also one of them, so that its features are looked for together.
    """
    if (length := len(words(disclosure))) <= PART_WORDS:
        return [disclosure]
    whole = [disclosure] if length <= 2 * PART_WORDS else []
    blocks, size = outline(disclosure), max(PART_WORDS, length // most)
    while len(packed := _packed(blocks, size)) > most - len(whole):
        size += size // 4
    return whole + packed


def has_features(part: str, said: list[Statement]) -> bool:
    """False for a part that has only background, headings, names and dates."""
    flat = " ".join(part.split())
    return any(one.is_feature and (one.text in flat or flat in one.text) for one in said)


def _statements(disclosure: str) -> Iterator[Statement]:
    blocks = outline(disclosure)
    # With no heading of its own further down, the invention stands under "Background" or "Problem".
    last = max((i for i, block in enumerate(blocks) if _heads_the_invention(block)), default=0)
    in_background = in_field = is_label = False
    for index, block in enumerate(blocks):
        if block.is_heading:
            in_background = index < last and bool(re.fullmatch(BACKGROUND, block.text, re.IGNORECASE))
            in_field, is_label = bool(re.fullmatch(FORM_FIELD, block.text, re.I)), block.kind == "label"
            yield Statement(block.text, False)
            continue
        for text in [block.text] if block.kind == "point" else sentences(block.text):
            in_background = in_background and not _OWN_WORK.search(text)
            yield Statement(text, not (in_background or (in_field and not text.endswith("."))))
        in_background, in_field = in_background and not is_label, False


def _heads_the_invention(block: Block) -> bool:
    is_other = re.fullmatch(rf"{BACKGROUND}|{FORM_FIELD}|advantages", block.text, re.IGNORECASE)
    return (
        block.is_heading
        and not is_other
        and bool(_OWN_WORK.search(block.text) or _TELLS_HOW.search(block.text))
    )


def _packed(blocks: list[Block], size: int) -> list[str]:
    """A part ends at a heading, or before a paragraph or sentence that would take it over `size` words."""
    packed: list[list[str]] = [[]]
    filled = 0
    for block in blocks:
        for index, sentence in enumerate(sentences(block.text)):
            coming = len(words(sentence if index else block.text))
            if filled > size / 10 and (block.is_heading or filled + coming > size):
                packed.append([])
                filled = 0
            packed[-1].append(sentence)
            filled += len(words(sentence))
    return ["\n".join(part) for part in packed]
