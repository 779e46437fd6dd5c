"""A record's stems and their counts, kept beside it so that ranking does not depend on the engine.

A stem is known by its CRC-32, which lets hundreds of records be scored as arrays. Two stems that collide
count as one for ranking; keyword search works on the words themselves.
"""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import Stemmer
from numpy.typing import NDArray

from indexer.words import words

OPENING_WORDS = 400

_FUNCTION_WORDS = frozenset(
    words(
        "a an and are as at be been being but by can for from has have if in into is it its may not of on or "
        "such than that the their then there these they this those to was were when which will with"
    )
)
_ENTRY = np.dtype([("stem", "<u4"), ("count", "<u2")])
_LOW_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)

Counts = NDArray[np.void]
"""An array with the fields `stem` and `count`, ordered by stem."""


class Vector(NamedTuple):
    whole: Counts
    summary: Counts
    """The title and the abstract."""
    opening: Counts
    """The first words of the description."""

    def pack(self) -> bytes:
        return np.array([len(zone) for zone in self], "<u4").tobytes() + b"".join(map(bytes, self))

    @classmethod
    def unpack(cls, packed: bytes) -> "Vector":
        whole, summary, _ = np.frombuffer(packed, "<u4", 3).tolist()
        entries = np.frombuffer(packed, _ENTRY, offset=12)
        return cls(entries[:whole], entries[whole : whole + summary], entries[whole + summary :])


def count_stems(folded: str) -> Counts:
    """Count the words of a text from `indexer.words.fold` by their stems, leaving out function words."""
    found, occurrences = _count_words(folded)
    stems, places = np.unique(np.fromiter(map(_STEMS.__getitem__, found), np.uint32), return_inverse=True)
    counts = np.empty(len(stems), _ENTRY)
    counts["stem"], counts["count"] = stems, np.bincount(places, occurrences).clip(max=0xFFFF)
    return counts.compress(stems != 0)


def as_text(stems: Sequence[int] | NDArray[np.uint32]) -> str:
    """The stems as the engines index them."""
    return np.array(stems, ">u4").tobytes().hex(" ", 4)


def _count_words(folded: str) -> tuple[list[bytes], NDArray[np.intp]]:
    """`Counter(folded.split())` without a string for every word, which would take twice as long."""
    text = f" {folded}        ".encode()
    is_letter = np.frombuffer(text, np.uint8) != ord(" ")
    starts, ends = (np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1).reshape(-1, 2).T
    eight_bytes = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    lengths = ends - starts
    spare, mask = (lengths - 8).clip(min=0), _LOW_BYTES[lengths.clip(max=8)]
    # A word is told by its length and its first, middle and last eight bytes.
    keys = lengths.astype(np.uint64) * _MIXER
    for place in (starts, starts + spare // 2, starts + spare):
        keys = (keys + (eight_bytes[place] & mask)) * _MIXER
        keys ^= keys >> np.uint64(32)
    order = keys.argsort()
    firsts = np.flatnonzero(np.diff(keys[order], prepend=~keys[order[:1]]))
    spans = zip(starts[order[firsts]].tolist(), ends[order[firsts]].tolist(), strict=True)
    return [text[start:end] for start, end in spans], np.diff(firsts, append=len(keys))


class _Stems(dict[bytes, int]):
    """Twice as fast as an `lru_cache`, whose bookkeeping misses the processor's cache."""

    def __missing__(self, word: bytes) -> int:
        if len(self) > 200_000:
            self.clear()
        # A stemmer is cheap to make and cannot be shared between threads.
        stem = Stemmer.Stemmer("english", 0).stemWord(word.decode())
        self[word] = key = 0 if word.decode() in _FUNCTION_WORDS else zlib.crc32(stem.encode())
        return key


_STEMS = _Stems()
