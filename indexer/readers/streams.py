"""Reading bytes and lines in bounded memory."""

import io
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, Any, TextIO

from indexer.errors import ReadError
from indexer.readers import limits

CHUNK = 1 << 20
HEAD = 1 << 18
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949", "mac_roman"]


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


def look_ahead(stream: IO[bytes]) -> tuple[bytes, IO[bytes]]:
    """A stream's first bytes, and a stream that still has them."""
    head, relay = b"", Relay(stream)
    while len(head) < HEAD and (more := relay.read(HEAD - len(head))):
        head += more
    return head, io.BufferedReader(Relay(stream, head))


def as_text(stream: IO[bytes], head: bytes) -> TextIO:
    """Bytes that are not Unicode are carried along, to fail their own document and no other."""
    return io.TextIOWrapper(stream, json.detect_encoding(head), "surrogateescape")


@contextmanager
def rereadable(text: TextIO) -> Iterator[Callable[[], Iterator[str]]]:
    """The lines of a table or a prose text, in the code page that it was saved in, as often as needed."""
    from charset_normalizer import from_bytes

    with TemporaryFile() as copy:
        legacy = bytearray()  # most of a patent table is ASCII, which says nothing about its code page
        while line := text.readline(limits.DOCUMENT + 1):
            if len(line) > limits.DOCUMENT:
                raise ReadError(limits.too_large())
            copy.write(raw := line.encode("utf-8", "surrogateescape"))
            if len(legacy) < HEAD and not line.isascii() and re.search("[\udc80-\udcff]", line):
                legacy += raw
        if (match := from_bytes(bytes(legacy), cp_isolation=_CODE_PAGES, threshold=1).best()) is None:
            raise ReadError("its character encoding is unknown. Save it as UTF-8.")

        def again() -> Iterator[str]:
            copy.seek(0)
            return (raw.decode(match.encoding, "replace") for raw in copy)

        yield again


def lines(text: TextIO) -> Iterator[tuple[int, str | None]]:
    """Numbered lines that are not blank; None stands for one over the limit."""
    number = 0
    while line := text.readline(limits.DOCUMENT + 1):
        number += 1
        if len(line) > limits.DOCUMENT:
            yield number, None
            while line and not line.endswith("\n"):
                line = text.readline(CHUNK)
        elif not line.isspace():
            yield number, line.removesuffix("\n").removeprefix("\ufeff")
