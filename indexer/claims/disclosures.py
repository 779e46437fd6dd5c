"""An invention disclosure in plain words: the rows of its chart, and the parts in which it is searched."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from indexer.claims.outline import BACKGROUND, FORM_FIELD, Block, outline
from indexer.claims.sentences import sentences
from indexer.words import words

PART_WORDS = 150
"""About as many as the embedder reads of a text, and as a long claim has."""

_NO_INVENTION = re.compile(rf"{BACKGROUND}|{FORM_FIELD}|advantages|benefits|results", re.IGNORECASE)
_OWN_WORK = re.compile(r"\b(?:invention|solution|idea|propos|describe)", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """A heading, a point or a sentence."""

    text: str
    is_feature: bool


def own_list(text: str) -> list[str]:
    """The lines, if each has a dash in front. The user has chosen these features, so none is left out."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return [line[2:].strip() for line in lines] if all(line.startswith("- ") for line in lines) else []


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
    last = max(
        (i for i, block in enumerate(blocks) if block.is_heading and not _NO_INVENTION.fullmatch(block.text)),
        default=0,
    )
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
