"""The way in: a stream, or the files under some paths."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO

from indexer.readers.containers.archives import Unpacker, attachment
from indexer.readers.entry import FileEntry
from indexer.readers.options import ReadOptions

_DEFAULTS = ReadOptions()


def read_stream(stream: IO[bytes], name: str, options: ReadOptions = _DEFAULTS) -> Iterator[FileEntry]:
    """Needs only `stream.read`. Whatever is wrong with the content comes as an entry, never as an error."""
    return Unpacker(options).read(stream, name)


class InputFiles:
    """The files under some paths, in an order that is the same on every run. `-` is standard input."""

    def __init__(self, paths: Iterable[Path | str], *, outside: Path | None = None) -> None:
        """Folders are walked without entering `outside`, where the store may lie."""
        self._items: list[Path | FileEntry | None] = []
        for given in paths:
            path = Path(given).expanduser()
            if str(given) == "-":
                self._items.append(None)
            elif path.is_dir():
                self._items += list(_walk(path, outside)) or [
                    FileEntry(str(path), reason="the folder is empty.")
                ]
            elif path.exists():
                self._items.append(path)
            else:
                self._items.append(FileEntry(str(path), reason="there is no such file or folder."))

    @property
    def size(self) -> int | None:
        """In bytes; None with standard input."""
        files = [item for item in self._items if isinstance(item, Path)]
        return None if None in self._items else sum(path.stat().st_size for path in files)

    def take_out(self, wanted: Callable[[Path], bool]) -> list[Path]:
        """The files that are to be read by something else."""
        taken = [item for item in self._items if isinstance(item, Path) and wanted(item)]
        self._items = [item for item in self._items if item not in taken]
        return taken

    def __len__(self) -> int:
        return len(self._items)

    def read(
        self, options: ReadOptions = _DEFAULTS, progress: Callable[[int], None] = lambda _: None
    ) -> Iterator[FileEntry]:
        """`progress` is told how many of the `size` bytes have been read."""
        done = 0
        for item in self._items:
            if item is None:
                yield from read_stream(sys.stdin.buffer, "-", options)
            elif isinstance(item, FileEntry):
                yield item
            else:
                try:
                    size, file = item.stat().st_size, item.open("rb")
                except OSError as error:
                    yield FileEntry(str(item), reason=f"it cannot be opened: {error.strerror}.")
                    continue
                with file:
                    for entry in Unpacker(options, size).read(file, item.as_posix()):
                        progress(done + (file.tell() if size else 0))
                        yield entry
                done += size


def _walk(folder: Path, outside: Path | None) -> Iterator[Path | FileEntry]:
    unreadable: list[OSError] = []
    seen = {outside.resolve()} if outside else set()
    for parent, folders, names in os.walk(folder, onerror=unreadable.append, followlinks=True):
        real = Path(parent).resolve()
        if real in seen:
            folders.clear()
            continue
        seen.add(real)
        hidden = [name for name in folders if name.startswith(".")]
        folders[:] = sorted(set(folders).difference(hidden))
        # A correction such as ipg260414_r1.zip sorts after its original, and so replaces it.
        for path in (Path(parent, name) for name in sorted(names + hidden)):
            if skipped := attachment(path.as_posix()):
                yield skipped
            elif path.is_file():
                yield path
            else:
                yield FileEntry(str(path), reason="it is a broken link, or no ordinary file.")
    yield from (
        FileEntry(error.filename, reason=f"it cannot be opened: {error.strerror}.") for error in unreadable
    )
