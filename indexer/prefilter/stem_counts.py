"""A record's stems and their counts, kept beside it so that ranking does not depend on the engine.

A stem is known by its CRC-32, which lets hundreds of records be scored as arrays. Two stems that collide
count as one for ranking; keyword search works on the words themselves.
"""

import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from indexer.prefilter.terms import STOP_WORDS, stem

OPENING_WORDS = 400

_ENTRY = np.dtype([("stem", "<u4"), ("count", "<u2")])

Counts = NDArray[np.void]
"""An array with the fields `stem` and `count`, ordered by stem."""


class Vector(NamedTuple):
    whole: Counts
    summary: Counts
    """The title and the abstract."""
    opening: Counts
    """The first words of the description."""

    @classmethod
    def of(cls, summary: str, claims: str, description: str) -> "Vector":
        """From texts that `indexer.words.fold` gave."""
        stems = _stems(f"{summary} {claims} {description}")
        summary_end = len(summary.split())
        start = summary_end + len(claims.split())
        return cls(*map(_counted, (stems, stems[:summary_end], stems[start : start + OPENING_WORDS])))

    def pack(self) -> bytes:
        return np.array([len(zone) for zone in self], "<u4").tobytes() + b"".join(map(bytes, self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Vector":
        whole, summary, _ = np.frombuffer(packed, "<u4", 3).tolist()
        entries = np.frombuffer(packed, _ENTRY, offset=12)
        return cls(entries[:whole], entries[whole : whole + summary], entries[whole + summary :])


def count_stems(folded: str) -> Counts:
    """Count the words of a text from `indexer.words.fold` by their stems, leaving out function words."""
    return _counted(_stems(folded))


def _counted(found: NDArray[np.uint32]) -> Counts:
    stems, occurrences = np.unique(found, return_counts=True)
    counts = np.empty(len(stems), _ENTRY)
    counts["stem"], counts["count"] = stems, np.minimum(occurrences, 0xFFFF)
    return counts.compress(stems != 0)


def as_text(stems: Sequence[int] | NDArray[np.uint32]) -> str:
    """The stems as the engines index them."""
    return np.array(stems, ">u4").tobytes().hex(" ", 4)


def _stems(folded: str) -> NDArray[np.uint32]:
    return np.fromiter(map(_checksum, folded.split()), np.uint32)


@lru_cache(maxsize=1 << 18)
def _checksum(word: str) -> int:
    return 0 if word in STOP_WORDS else zlib.crc32(stem(word).encode())
