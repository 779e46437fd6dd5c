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

OPENING_WORDS = 400

_FUNCTION_WORDS = frozenset(
    b"a an and are as at be been being but by can for from has have if in into is it its may not of on or "
    b"such than that the their then there these they this those to was were when which will with".split()
)
_ENTRY = np.dtype([("stem", "<u4"), ("count", "<u2")])
_LOW_BYTES = np.array([256**n - 1 for n in range(9)], np.uint64)
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_STRETCH = 1 << 18
_HASHED_BYTES = 24
_UPPER_HALF = np.uint64(0xFFFFFFFF << 32)
_REMEMBERED = np.zeros(1 << 20, np.uint64)
"""A word's hash chooses the slot, which holds the hash's upper half and the stem. So threads need no lock."""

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
    """Each word's stem, or 0. A stretch at a time, since the arrays take twenty times the text's size."""
    stretches, start = [], 0
    while (end := folded.find(" ", start + _STRETCH)) > 0:
        stretches.append(_look_up(folded[start:end]))
        start = end
    return np.concatenate([*stretches, _look_up(folded[start:])])


def _look_up(folded: str) -> NDArray[np.uint32]:
    """Only a word that is not remembered becomes a string, which is the slow part."""
    text = f" {folded}        ".encode()
    is_letter = np.frombuffer(text, np.uint8) != ord(" ")
    edges = np.flatnonzero(is_letter[1:] != is_letter[:-1]) + 1
    starts, lengths = edges[::2], edges[1::2] - edges[::2]
    hashes = _hashes(text, starts, lengths)
    slots = (hashes & np.uint64(len(_REMEMBERED) - 1)).astype(np.intp)
    entries = _REMEMBERED.take(slots)
    stems = entries.astype(np.uint32)
    if len(new := np.flatnonzero(((entries ^ hashes) & _UPPER_HALF != 0) | (lengths > _HASHED_BYTES))):
        # A stemmer is cheap to make and cannot be shared between threads.
        stem = Stemmer.Stemmer("english", 0).stemWord
        spans = zip(starts[new].tolist(), lengths[new].tolist(), strict=True)
        found = [text[start : start + length] for start, length in spans]
        known = {word: 0 if word in _FUNCTION_WORDS else zlib.crc32(stem(word)) for word in set(found)}
        stems[new] = [known[word] for word in found]
        _REMEMBERED[slots[new]] = (hashes[new] & _UPPER_HALF) | stems[new]
    return stems


def _hashes(text: bytes, starts: NDArray[np.intp], lengths: NDArray[np.intp]) -> NDArray[np.uint64]:
    """Of each word's length and its first, middle and last eight bytes."""

    def mixed(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
        for _ in range(2):
            values *= _MIXER
            values ^= values >> np.uint64(32)
        return values

    eight_bytes = np.ndarray(len(text) - 7, "<u8", text, strides=(1,))
    hashes = mixed(eight_bytes[starts] & _LOW_BYTES.take(lengths, mode="clip"))
    long = np.flatnonzero(lengths > 8)
    first, spare = starts[long], lengths[long] - 8
    middle = mixed(hashes[long] + spare.astype(np.uint64) * _MIXER + eight_bytes[first + spare // 2])
    hashes[long] = mixed(middle + eight_bytes[first + spare])
    return hashes
