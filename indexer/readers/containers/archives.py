"""Unpacking as a stream: gzip, xz, bzip2, zip and tar, in any nesting."""

import bz2
import gzip
import io
import lzma
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from tempfile import TemporaryFile
from typing import IO, Any, cast

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.containers.streams import Relay
from indexer.readers.documents.literature import read_word_file
from indexer.readers.documents.word import is_word
from indexer.readers.entry import FileEntry
from indexer.readers.formats import read_content
from indexer.readers.options import ReadOptions
from indexer.readers.tables.workbooks import check_size, read_workbook

_HEAD_BYTES = 1 << 18  # by which a format is recognised
_COMPRESSIONS: dict[bytes, Callable[[IO[bytes]], object]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ\0": lzma.open,
    **{b"BZh%d1AY" % level: bz2.open for level in range(1, 10)},
}
_DAMAGE = (
    EOFError,
    zlib.error,
    lzma.LZMAError,
    OSError,
    zipfile.BadZipFile,
    tarfile.TarError,
    NotImplementedError,
    UnicodeDecodeError,
)
_ATTACHMENT = re.compile(
    r"\.(?:tiff?|png|jpe?g|gif|nb|cdx|mol|dtd|ent|xsd|xslt?)$"
    r"|(?:^|/)(?:\.[^/]*|~\$[^/]*|thumbs\.db|desktop\.ini|toc\.xml|(?:readme|license)(?:\.\w+)?)$|/__MACOSX/"
    r"|(?-i:(?:^|/)Root/(?:index\.xml|DOC/[^/]*\.csv)$)",  # the contents and statistics of a DOCDB delivery
    re.IGNORECASE,
)


class _TooLargeError(Exception):
    """Ends the whole file, where a ReadError ends only one member of it."""


class _Salvage(Relay):
    """Ends where the damage begins, so that no buffer drops what came before it."""

    error: Exception | None = None

    def readinto(self, buffer: Any) -> int:
        try:
            return 0 if self.error else super().readinto(memoryview(buffer)[:8192])
        except _DAMAGE as error:
            self.error = error
            return 0


def _damaged(error: Exception) -> str:
    if isinstance(error, OSError) and error.errno:
        return f"reading stopped here: {error.strerror}."
    return f"the file is damaged or cut off here ({error}). Download it again and rerun."


def attachment(name: str) -> FileEntry | None:
    """What lies beside the documents in an archive or folder: drawings, DTDs, a system's own files."""
    if _ATTACHMENT.search(name):
        return FileEntry(name, reason="a drawing or other side file", skipped=True)
    return None


class Unpacker:
    """Reads one file, and counts what it grows to."""

    def __init__(self, options: ReadOptions, size: int = 0) -> None:
        self._options, self._packed, self._unpacked = options, size, 0
        self._size_known = bool(size)

    def read(self, stream: IO[bytes], name: str) -> Iterator[FileEntry]:
        try:
            source = (
                stream if self._size_known else io.BufferedReader(Relay(stream, count=self._count_packed))
            )
            yield from self._read(source, name, 0)
        except _TooLargeError:
            yield FileEntry(name, reason=limits.unpacks_too_far())

    def _count_packed(self, size: int) -> None:
        self._packed += size

    def _count_unpacked(self, size: int) -> None:
        self._unpacked += size
        if self._unpacked > limits.unpacked(self._packed):
            raise _TooLargeError

    def _inner(self, stream: object, name: str, depth: int) -> Iterator[FileEntry]:
        """Everything before a damaged spot is read. The last document may be cut short, so it fails."""
        salvage, last = _Salvage(cast(IO[bytes], stream), count=self._count_unpacked), None
        try:
            for entry in self._read(io.BufferedReader(salvage), name, depth + 1):
                if last:
                    yield last
                last = entry
        except _TooLargeError:
            yield from [last] if last else []
            raise
        if salvage.error:
            yield FileEntry(
                last.place if last else name, last.id if last else None, reason=_damaged(salvage.error)
            )
        elif last:
            yield last

    def _read(self, source: IO[bytes], name: str, depth: int) -> Iterator[FileEntry]:
        try:
            yield from self._entries(source, name, depth)
        except ReadError as error:
            yield FileEntry(name, reason=str(error))
        except _DAMAGE as error:
            yield FileEntry(name, reason=_damaged(error))

    def _entries(self, source: IO[bytes], name: str, depth: int) -> Iterator[FileEntry]:
        if depth > limits.NESTING:
            raise ReadError(f"it is packed more than {limits.NESTING} layers deep, which is the limit.")
        head = source.read(_HEAD_BYTES)
        stream = io.BufferedReader(Relay(source, head))
        if unpack := next(
            (opener for magic, opener in _COMPRESSIONS.items() if head.startswith(magic)), None
        ):
            yield from self._inner(unpack(stream), name, depth)
        elif head[257:263] in (b"ustar\0", b"ustar "):
            yield from self._tar(stream, name, depth)
        elif head.startswith((b"PK\3\4", b"PK\5\6", b"\xd0\xcf\x11\xe0")):
            with ExitStack() as stack:
                if not source.seekable():  # the directory of a zip stands at its end
                    source = stack.enter_context(TemporaryFile())
                    shutil.copyfileobj(stream, source)
                if head.startswith(b"PK"):
                    yield from self._zip(source, name, depth)
                else:
                    yield from read_workbook(source, name, self._options)
        else:
            yield from read_content(head, stream, name, self._options, named=self._is_named(name))

    def _is_named(self, name: str) -> bool:
        """Standard input and a request's body have no name, but the members of their archives do."""
        return self._size_known or "/" in name

    def _tar(self, stream: IO[bytes], name: str, depth: int) -> Iterator[FileEntry]:
        with tarfile.open(fileobj=stream, mode="r|", tarinfo=_CheckedMember) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it would keep one for each file
                place = f"{name}/{member.name.removeprefix('./')}"
                if member.isdir():
                    continue
                if not member.isfile():
                    yield FileEntry(place, reason="a link", skipped=True)
                elif skipped := attachment(place):
                    yield skipped
                else:
                    yield from self._inner(archive.extractfile(member), place, depth)

    def _zip(self, file: IO[bytes], name: str, depth: int) -> Iterator[FileEntry]:
        with zipfile.ZipFile(file) as archive:
            names = set(archive.namelist())
            if names & {"xl/workbook.xml", "xl/workbook.bin"}:
                check_size(archive)
                yield from read_workbook(file, name, self._options)
                return
            if is_word(archive):
                yield read_word_file(file, name, named=self._is_named(name))
                return
            if names & {"[Content_Types].xml", "mimetype"}:
                raise ReadError("it is an office file of another kind. Save it as docx, PDF, xlsx or CSV.")
            if not names:
                raise ReadError("it is an empty archive.")
            if sum(member.file_size for member in archive.infolist()) > limits.unpacked(self._packed):
                raise _TooLargeError
            for member in archive.infolist():
                place = f"{name}/{member.filename}"
                if member.filename.endswith("/"):
                    continue
                if skipped := attachment(place):
                    yield skipped
                    continue
                try:
                    opened = archive.open(member)
                except (RuntimeError, zipfile.BadZipFile) as error:
                    cause = "it needs a password" if member.flag_bits & 1 else error
                    yield FileEntry(
                        place, reason=f"it cannot be unpacked ({cause}). Unpack the archive first."
                    )
                    continue
                with opened:
                    yield from self._inner(opened, place, depth)


class _CheckedMember(tarfile.TarInfo):
    """Left alone, tarfile takes a cut or damaged header for the archive's end, and says nothing."""

    @classmethod
    def fromtarfile(cls, tarfile_: tarfile.TarFile) -> "_CheckedMember":
        try:
            return super().fromtarfile(tarfile_)
        except tarfile.HeaderError as error:
            if type(error).__name__ == "EOFHeaderError":
                raise
            raise EOFError(error) from None
