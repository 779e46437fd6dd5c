"""Reading bytes and lines in bounded memory."""

import codecs
import io
from collections.abc import Callable, Iterator
from typing import IO, Any, TextIO

from indexer.errors import ReadError
from indexer.readers import limits

CHUNK = 1 << 20
# Among all encodings, a few letters such as "Müller" would fit the wrong one as well as the right one.
_ENCODINGS = "utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 cp1251 cp932 gb18030 cp949"


class Relay(io.RawIOBase):
    """Gives `head`, then the rest of a stream, and tells `count` how much came from the stream."""

    def __init__(self, stream: IO[bytes], head: bytes = b"", count: Callable[[int], None] = lambda _: None):
        self._stream, self._head, self._count = stream, io.BytesIO(head), count

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self._head.readinto(buffer):
            return size
        # read1 hands over what a damaged archive still yields; read would drop it with the error.
        data = getattr(self._stream, "read1", self._stream.read)(len(buffer))
        self._count(len(data))
        buffer[: len(data)] = data
        return len(data)


def detect_encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS.split())
    return found["encoding"] or "utf-8"


def as_text(stream: IO[bytes], encoding: str) -> TextIO:
    """Bytes that the encoding lacks are carried along, to fail their own document and no other."""
    wide = codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))
    return io.TextIOWrapper(stream, encoding, "replace" if wide else "surrogateescape")


def whole_lines(text: TextIO) -> Iterator[str]:
    """From the start of a file, as often as it is called."""
    text.seek(0)
    while line := text.readline(limits.DOCUMENT + 1):
        if len(line) > limits.DOCUMENT:
            raise ReadError(limits.too_large())
        yield line.removeprefix("\ufeff")


def lines(text: TextIO) -> Iterator[tuple[int, str | None]]:
    """Numbered lines that are not blank; None stands for one over the limit."""
    for number, line in enumerate(iter(lambda: text.readline(limits.DOCUMENT + 1), ""), 1):
        if len(line) > limits.DOCUMENT:
            yield number, None
            while line and not line.endswith("\n"):
                line = text.readline(CHUNK)
        elif not line.isspace():
            yield number, line.removesuffix("\n").removeprefix("\ufeff")
