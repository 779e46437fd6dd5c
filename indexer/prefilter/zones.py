"""The parts of a record that BM25 scores, each by itself. docs/prefilter.md says how they were chosen."""

from collections.abc import Iterable
from typing import NamedTuple

from indexer.prefilter.terms import STOP_WORDS
from indexer.words import words

OPENING_WORDS = 400


class Zone(NamedTuple):
    name: str
    weight: float
    k1: float
    b: float


# A patent repeats what it is about hundreds of times, so its counts must saturate late.
WHOLE_TEXT = Zone("text", 1.0, k1=6.0, b=0.9)
"""The only zone in which feedback words count."""
SUMMARY = Zone("summary", 0.22, k1=1.2, b=0.75)
"""The title and the abstract."""
OPENING = Zone("opening", 0.15, k1=2.0, b=0.75)
"""The first words of the description."""
ZONES = (WHOLE_TEXT, SUMMARY, OPENING)


def opening(paragraphs: Iterable[str]) -> str:
    """The telling words among the first of a description, in alphabetical order."""
    first: list[str] = []
    for paragraph in paragraphs:
        first += words(paragraph[: 20 * OPENING_WORDS])
        if len(first) >= OPENING_WORDS:
            break
    return " ".join(sorted(word for word in first[:OPENING_WORDS] if word not in STOP_WORDS))
