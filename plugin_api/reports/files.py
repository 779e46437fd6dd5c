"""A finished file, and writing it to the disk."""

import os
import tempfile
from pathlib import Path
from typing import NamedTuple

from indexer.errors import InputError

MEDIA_TYPES = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
}
"""By a file's extension."""


class File(NamedTuple):
    name: str
    content: bytes
    warnings: tuple[str, ...] = ()
    """For the user alone: what the file leaves out."""

    @property
    def media_type(self) -> str:
        return MEDIA_TYPES[self.name.rpartition(".")[2]]


def check_destination(path: Path) -> None:
    """A command calls this before its slow work, so that a mistyped path costs no wait."""
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path} is a folder or a device. Give the name of a file.")


def write_private(file: File, out: Path | None) -> Path:
    """Writes to `out`, or else to a new file of its own name, and gives the path.

    Only this user can read it, since it may hold a secret claim. A full disk does not cost the file that
    was there. A symbolic link is replaced and not followed, so that no one can lead the file elsewhere.
    """
    path = out or Path(file.name)
    if not out and path.exists():
        raise InputError(f"{path} exists. Give it as --out to replace it.")
    check_destination(path)
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with draft.open("wb") as stream:
                stream.write(file.content)
                stream.flush()
                os.fsync(stream)  # Some file systems say only now that they are full.
            draft.replace(path)
    except OSError as error:
        raise OSError(f"{path} was not written: {error.strerror}.") from None
    return path
