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
_CODE_PAGES = ["utf-8", "cp1252", "cp1251", "cp932", "gb18030", "cp949"]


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
    encoding = json.detect_encoding(head)
    return io.TextIOWrapper(
        stream, encoding, "surrogateescape" if encoding.startswith("utf-8") else "replace"
    )


@contextmanager
def rereadable(text: TextIO) -> Iterator[Callable[[], Iterator[str]]]:
    """The lines of a table or a prose text, in the code page that it was saved in, as often as needed."""
    import chardet

    with TemporaryFile() as copy:
        legacy = bytearray()  # most of a patent table is ASCII, which says nothing about its code page
        for block in _blocks(text):
            if block is None:
                raise ReadError(limits.too_large())
            copy.write(block.encode("utf-8", "surrogateescape"))
            if len(legacy) < HEAD and not block.isascii():
                found = (line for line in block.split("\n") if re.search("[\udc80-\udcff]", line))
                legacy += "\n".join([*found, ""]).encode("utf-8", "surrogateescape")
        # Windows' curly quotes are letters in Mac Roman, which is written only with the old Mac's line ends.
        pages = [*_CODE_PAGES, "mac_roman"] if text.newlines == "\r" else _CODE_PAGES
        encoding = chardet.detect(legacy, include_encodings=pages)["encoding"] or "utf-8"

        def again() -> Iterator[str]:
            copy.seek(0)
            return (raw.decode(encoding, "replace") for raw in copy)

        yield again


def lines(text: TextIO) -> Iterator[tuple[int, str | None]]:
    """Numbered lines that are not blank; None stands for one over the limit."""
    number = 1
    for block in _blocks(text):
        if block is None:
            yield number, None
        elif not block.isspace():
            for offset, line in enumerate(block.split("\n")):
                if line and not line.isspace():
                    yield number + offset, line.removeprefix("\ufeff")
        number += 1 if block is None else block.count("\n")


def _blocks(text: TextIO) -> Iterator[str | None]:
    """Whole lines, many at a time; None stands for one over the limit."""
    while block := text.read(1 << 16):
        whole, newline, last = block.rpartition("\n")
        yield whole + newline
        if last:
            last += text.readline(max(0, limits.DOCUMENT + 1 - len(last)))
            yield last if len(last) <= limits.DOCUMENT else None
            while last and not last.endswith("\n"):
                last = text.readline(CHUNK)
