"""The text of a Word file as it reads with all changes accepted, with the numbers that Word adds to lists."""

import re
import warnings
import zipfile
import zlib
from copy import deepcopy
from io import BytesIO
from typing import IO, Any

from indexer.errors import ReadError
from indexer.readers import limits

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_BODY = re.compile(r"word/document\d*\.xml")
_RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
# What docx2python writes for a picture, a note's mark and a formula's ends.
_MARKS = re.compile(r"----(?:media/|footnote|endnote)\S*?----|----Image alt text---->[^<]*<|</?latex>")


def is_word(archive: zipfile.ZipFile) -> bool:
    return any(map(_BODY.fullmatch, archive.namelist()))


def refuse_old_or_encrypted(data: bytes) -> None:
    """Both are compound files, as old workbooks are, and are told apart by the names of their parts."""
    if "EncryptedPackage\0".encode("utf-16-le") in data:
        raise ReadError("it is an encrypted Word or Excel file. Save a copy without the password.")
    if "WordDocument\0".encode("utf-16-le") in data and "Workbook\0".encode("utf-16-le") not in data:
        raise ReadError("it is in Word's old .doc format. Save it as .docx.")


def read_word(file: IO[bytes]) -> list[str]:
    """The paragraphs of the body and the notes. Page headers, comments and the file's dates are left out."""
    from docx2python import docx2python
    from docx2python.iterators import iter_paragraphs

    try:
        # The library warns of a list in a format that it does not know, and gives it bullets.
        with (
            warnings.catch_warnings(action="ignore"),
            docx2python(_as_shown(file), duplicate_merged_cells=False) as word,
        ):
            texts = [
                text for part in (word.body, word.footnotes, word.endnotes) for text in iter_paragraphs(part)
            ]
    except (zipfile.BadZipFile, zlib.error, SyntaxError, LookupError, ValueError, RuntimeError, EOFError):
        raise ReadError("it is a damaged Word file. Save it again.") from None
    texts = [re.sub(r"^(\d+)\)\t", r"\1. ", _MARKS.sub("", text).strip("\t")) for text in texts]
    paragraphs = [
        text.removeprefix("--\t").strip()
        for text in texts
        if re.search(r"\w", re.sub(r"^\w+[.)]\s", "", text))
    ]
    if not paragraphs:
        raise ReadError("it is a Word file with no text. If it holds a scan, add the text by OCR first.")
    return paragraphs


def _as_shown(file: IO[bytes]) -> BytesIO:
    """A copy of the file's markup without what a reader does not see, such as deleted or moved text."""
    from lxml import etree

    with zipfile.ZipFile(file) as archive:
        members = [member for member in archive.infolist() if member.filename.endswith((".xml", ".rels"))]
        if sum(member.file_size for member in members) > limits.WORD_MARKUP:
            raise ReadError(
                f"it unpacks to more than the limit of {limits.WORD_MARKUP // limits.MB} MB for Word."
            )
        parts = {member.filename: archive.read(member) for member in members}
    for name in filter(_BODY.fullmatch, list(parts)):
        body = etree.fromstring(parts[name])
        etree.strip_elements(body, f"{_W}del", f"{_W}moveFrom", _FALLBACK, with_tail=False)
        etree.strip_tags(body, f"{_W}hyperlink")
        _number_by_style(body, etree.fromstring(parts.get("word/styles.xml", b"<none/>")))
        # The library needs this prefix, which not every program that writes Word files declares.
        etree.cleanup_namespaces(body, {"r": _RELATIONSHIPS}, ["r", *filter(None, body.nsmap)])
        parts[name] = etree.tostring(body)
    with zipfile.ZipFile(copy := BytesIO(), "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return copy


def _number_by_style(body: Any, styles: Any) -> None:
    """Claims are often numbered through their style, where the library sees only a paragraph's own list."""
    lists = {
        style.get(f"{_W}styleId"): style.find(f"{_W}pPr/{_W}numPr") for style in styles.iter(f"{_W}style")
    }
    for properties in body.iter(f"{_W}pPr"):
        style = properties.find(f"{_W}pStyle")
        listed = None if style is None else lists.get(style.get(f"{_W}val"))
        if listed is not None and properties.find(f"{_W}numPr") is None:
            properties.append(listed := deepcopy(listed))
            if listed.find(f"{_W}ilvl") is None:
                listed.append(listed.makeelement(f"{_W}ilvl", {f"{_W}val": "0"}))
