"""A bounded memory of the models' outputs. It holds digests, never text."""

import hashlib
import threading
from typing import Generic, Protocol, TypeVar

from cachetools import LRUCache

V = TypeVar("V")


class Memo(Protocol[V]):
    def get(self, key: bytes) -> V | None: ...

    def put(self, key: bytes, value: V) -> None: ...


class Recent(Generic[V]):
    """Forgets what was used longest ago. Safe to share between threads."""

    def __init__(self, size: int) -> None:
        self._values: LRUCache[bytes, V] = LRUCache(size)
        self._lock = threading.Lock()

    def get(self, key: bytes) -> V | None:
        with self._lock:
            return self._values.get(key)

    def put(self, key: bytes, value: V) -> None:
        with self._lock:
            self._values[key] = value


def digest(text: str, prefix: bytes = b"") -> bytes:
    return hashlib.blake2b(prefix + text.encode(errors="surrogatepass"), digest_size=16).digest()
