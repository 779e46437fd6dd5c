"""A record's stems and their counts, kept beside it so that ranking does not depend on the engine."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import repeat

import numpy as np
import Stemmer
from numpy.typing import NDArray

from indexer.stores.packing import compress, decompress

# Not indexed for ranking. Keyword search sees every word.
FUNCTION_WORDS = frozenset(
    ["a", "an", "and", "are", "as", "at", "be", "been", "being", "but", "by", "can", "for", "from", "has", "have", "if", "in", "into", "is", "it", "its", "may", "not", "of", "on", "or", "such", "than", "that", "the", "their", "then", "there", "these", "they", "this", "those", "to", "was", "were", "when", "which", "will", "with"]
)


@dataclass(frozen=True)
class Vector:
    stems: list[str]
    counts: NDArray[np.uint32]
    """A row for each zone of the record, the whole text first; a column for each stem."""

    @classmethod
    def of(cls, zones: Sequence[Mapping[str, int]]) -> "Vector":
        stems = list(zones[0])
        rows = [np.fromiter(map(zone.get, stems, repeat(0)), "<u4", len(stems)) for zone in zones]
        return cls(stems, np.array(rows))

    def pack(self) -> bytes:
        return compress(" ".join(self.stems).encode() + bytes([0, len(self.counts)]) + self.counts.tobytes())

    @classmethod
    def unpack(cls, packed: bytes) -> "Vector":
        text, _, rest = decompress(packed).partition(b"\0")
        stems = text.decode().split()
        return cls(stems, np.frombuffer(rest, "<u4", offset=1).reshape(rest[0], len(stems)))


def count_stems(words: Sequence[str]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for word, count in Counter(words).items():
        if root := stem(word):
            counts[root] = counts.get(root, 0) + count
    return counts


@lru_cache(maxsize=1 << 17)
def stem(word: str) -> str:
    """Snowball's English stem, or nothing for a function word."""
    # A stemmer is cheap to make and cannot be shared between threads.
    return "" if word in FUNCTION_WORDS else str(Stemmer.Stemmer("english", 0).stemWord(word))
