"""A bounded memory of the models' outputs. It holds digests, never text."""

import hashlib
import threading
from collections import OrderedDict
from typing import Generic, Protocol, TypeVar

V = TypeVar("V")


class Memo(Protocol[V]):
    def get(self, key: bytes) -> V | None: ...

    def put(self, key: bytes, value: V) -> None: ...


class Recent(Generic[V]):
    """Forgets what was used longest ago."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._values: OrderedDict[bytes, V] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: bytes) -> V | None:
        with self._lock:
            if key in self._values:
                self._values.move_to_end(key)
            return self._values.get(key)

    def put(self, key: bytes, value: V) -> None:
        with self._lock:
            self._values[key] = value
            if len(self._values) > self._size:
                self._values.popitem(last=False)


def digest(text: str, prefix: bytes = b"") -> bytes:
    return hashlib.blake2b(prefix + text.encode(errors="surrogatepass"), digest_size=16).digest()
