"""Embeddings on disk, so that a new process does not compute them again."""

import hashlib
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from reranker.runtime.session import Outputs

SLOTS = 131_072
CHECK_BYTES = 16


class VectorFile:
    """A fixed number of slots. A key has one slot, and takes it over from any other key.

    A slot holds a vector and a hash of the key with that vector. So another key's vector, a damaged one and
    one that another process is writing all read as absent, and the file needs no lock. It is only a cache:
    where it cannot be read or written, the vectors are computed.
    """

    def __init__(self, path: Path, width: int, slots: int = SLOTS) -> None:
        self._path = path
        self._slots = slots
        self._size = CHECK_BYTES + width * np.float32().nbytes

    def read(self, keys: Iterable[bytes]) -> dict[bytes, Outputs]:
        found = {}
        with suppress(OSError), self._path.open("rb", buffering=0) as file:
            for key in keys:
                file.seek(self._place(key))
                slot = file.read(self._size)
                if slot[:CHECK_BYTES] == _check(key, slot[CHECK_BYTES:]):
                    found[key] = np.frombuffer(slot[CHECK_BYTES:], np.float32)
        return found

    def write(self, vectors: Mapping[bytes, Outputs]) -> None:
        with suppress(OSError):
            self._path.parent.mkdir(parents=True, exist_ok=True)
            with open(self._path, "r+b", buffering=0, opener=_create_private) as file:
                for key, vector in vectors.items():
                    file.seek(self._place(key))
                    file.write(_check(key, vector.tobytes()) + vector.tobytes())

    def _place(self, key: bytes) -> int:
        return int.from_bytes(key) % self._slots * self._size


def _check(key: bytes, vector: bytes) -> bytes:
    return hashlib.blake2b(key + vector, digest_size=CHECK_BYTES).digest()


def _create_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_CREAT, 0o600)
