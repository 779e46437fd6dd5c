"""The text of a Word file, as Word shows it with all changes accepted."""

import re
import zipfile
import zlib
from collections.abc import Callable
from io import SEEK_END, BytesIO
from typing import IO

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.documents.child import in_child
from indexer.records.pictures import PICTURE

_PART = re.compile(r"word/(document|styles|numbering|footnotes|endnotes)\d*\.xml")


def is_word(archive: zipfile.ZipFile) -> bool:
    return "document" in _parts(archive)


def refuse_old_or_encrypted(data: bytes) -> None:
    """Both are compound files, as old workbooks are, and are told apart by the names of their parts."""
    if "EncryptedPackage\0".encode("utf-16-le") in data:
        raise ReadError("it is an encrypted Word or Excel file. Save a copy without the password.")
    if "WordDocument\0".encode("utf-16-le") in data and "Workbook\0".encode("utf-16-le") not in data:
        raise ReadError("it is in Word's old .doc format. Save it as .docx.")


def read_word(file: IO[bytes], check: Callable[[], None] = lambda: None) -> list[str]:
    """The paragraphs of the body and the notes. Page headers, comments and the file's dates are left out."""
    if file.seek(0, SEEK_END) > limits.WORD_FILE:
        raise ReadError(f"it is larger than the limit of {limits.WORD_FILE // limits.MB} MB for Word.")
    file.seek(0)
    paragraphs = in_child(_paragraphs, file.read(), check=check)
    if not any(re.search(r"\w", text.replace(PICTURE, "")) for text in paragraphs):
        raise ReadError("it is a Word file with no text. If it holds a scan, add the text by OCR first.")
    return paragraphs


def _parts(archive: zipfile.ZipFile) -> dict[str, str]:
    return {found[1]: found[0] for found in map(_PART.fullmatch, archive.namelist()) if found}


def _paragraphs(data: bytes) -> list[str]:
    from indexer.readers.wordml.body import paragraphs  # Only the child needs it.

    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            markup = {part: archive.read(name) for part, name in _parts(archive).items()}
        return paragraphs(markup)
    except (zipfile.BadZipFile, zlib.error, SyntaxError, ValueError, RuntimeError, EOFError):
        raise ReadError("it is a damaged Word file. Save it again.") from None
