"""Counting the stems of a long text. Making an object of each word would take a third of an import's time."""

import threading
from collections.abc import Callable, Iterator

import numpy as np

from indexer.prefilter.terms import REMEMBERED_WORDS

_SLOT_BITS = 18
_KEY_BYTES = 16
# For each length of word, the bits of a key that its letters fill.
_MASKS = np.frombuffer(
    b"".join((b"\xff" * length).ljust(_KEY_BYTES, b"\0") for length in range(_KEY_BYTES + 1)), np.uint64
).reshape(-1, 2)
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Knuth's multiplicative hash


class StemCounter:
    """A cache with one word in each slot, in which all the words of a text are looked up at once.

    A word that is not in its slot, or is too long for a key, goes to `stem`. So the counts are exact.
    """

    def __init__(self, stem: Callable[[bytes], str]) -> None:
        self._stem, self._lock = stem, threading.Lock()
        self._forget()

    def counts(self, folded: bytes) -> Iterator[tuple[str, int]]:
        """Each stem of a folded text, and how often it stands there."""
        text = b" " + folded + b" " * _KEY_BYTES
        in_word = np.frombuffer(text, np.uint8) != ord(" ")
        edges = np.flatnonzero(in_word[1:] != in_word[:-1]) + 1
        starts, ends = edges[::2], edges[1::2]
        from_each_byte = np.ndarray(len(text) - _KEY_BYTES, f"V{_KEY_BYTES}", text, strides=(1,))
        keys = from_each_byte[starts].view(np.uint64).reshape(-1, 2)
        keys &= _MASKS.take(lengths := ends - starts, axis=0, mode="clip")
        slots = ((keys[:, 0] + 31 * keys[:, 1]) * _GOLDEN >> (64 - _SLOT_BITS)).view(np.int64)
        with self._lock:
            if len(self._stems) > REMEMBERED_WORDS:
                self._forget()
            numbers, differing = self._slot_numbers.take(slots), self._slot_keys.take(slots, axis=0) ^ keys
            missed = np.flatnonzero((differing[:, 0] | differing[:, 1] != 0) | (lengths >= _KEY_BYTES))
            places = zip(starts[missed].tolist(), ends[missed].tolist(), strict=True)
            numbers[missed] = [self._number(text[start:end]) for start, end in places]
            taken, first = np.unique(slots[missed], return_index=True)
            self._slot_keys[taken], self._slot_numbers[taken] = keys[missed[first]], numbers[missed[first]]
            stems = self._stems
        found, counts = np.unique(numbers, return_counts=True)
        return zip(map(stems.__getitem__, found.tolist()), counts.tolist(), strict=True)

    def _number(self, word: bytes) -> int:
        if (stem := self._stem(word)) not in self._numbers:
            self._numbers[stem] = len(self._stems)
            self._stems.append(stem)
        return self._numbers[stem]

    def _forget(self) -> None:
        self._stems: list[str] = []
        self._numbers: dict[str, int] = {}
        self._slot_keys = np.zeros((1 << _SLOT_BITS, 2), np.uint64)
        self._slot_numbers = np.zeros(1 << _SLOT_BITS, np.int32)
