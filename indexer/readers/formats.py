"""Telling a file's format from its content."""

import json
import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.containers.streams import as_text, detect_encoding, whole_lines
from indexer.readers.documents.literature import read_pdf_file, read_plain_text
from indexer.readers.documents.native import is_json, read_json
from indexer.readers.documents.other_tools import refusal_of_text
from indexer.readers.documents.pdf import is_pdf
from indexer.readers.entry import FileEntry
from indexer.readers.office.aps import is_aps, read_aps
from indexer.readers.office.ep_text import is_ep_text, read_ep_text
from indexer.readers.office.xml_stream import is_xml, read_xml
from indexer.readers.options import ReadOptions
from indexer.readers.tables.delimited import delimited_rows, find_delimiter, looks_tabular
from indexer.readers.tables.table import NO_HEADER, read_table

_NO_LETTERS = re.compile(r"[\x00-\x08\x0e-\x19\ue000-\uf8ff\ufffd]")
_ENCODING_SAMPLE = 32 * limits.MB


def read_content(
    head: bytes, stream: IO[bytes], name: str, options: ReadOptions, *, named: bool
) -> Iterator[FileEntry]:
    """`named` is whether `name` is that of a file."""
    encoding = options.encoding or json.detect_encoding(head)
    opening, text = as_text(BytesIO(head), encoding).read(), as_text(stream, encoding)
    if not opening.strip():
        raise ReadError("it is empty.")
    if is_pdf(head):
        if len(data := stream.read(limits.DOCUMENT + 1)) > limits.DOCUMENT:
            raise ReadError(limits.too_large())
        yield read_pdf_file(data, name, named=named)
    elif is_json(opening):
        yield from read_json(text, name, opening, options)
    elif is_ep_text(opening):
        yield from read_ep_text(text, name)
    elif is_xml(opening):
        yield from read_xml(text, name, options)
    elif is_aps(opening):
        yield from read_aps(text, name)
    elif opening.startswith(r"{\rtf"):
        raise ReadError("it is RTF, which is not read. Save it as docx.")
    elif len(_NO_LETTERS.findall(opening)) > 3 + len(opening) / 200:
        raise ReadError("it is neither text nor a known archive or workbook.")
    else:
        with TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            encoding = options.encoding or detect_encoding(copy.read(_ENCODING_SAMPLE))
            lines = partial(whole_lines, as_text(copy, encoding))
            for entry in _table_or_prose(lines, opening, name, options, named):
                entry.encoding = None if encoding.lower().startswith("utf") else encoding
                yield entry


def _table_or_prose(
    lines: Callable[[], Iterator[str]], opening: str, name: str, options: ReadOptions, named: bool
) -> Iterator[FileEntry]:
    if delimiter := find_delimiter(lines, options):
        yield from read_table(lambda: delimited_rows(lines(), delimiter), name, options)
    else:
        _check_prose(opening, PurePosixPath(name).suffixes[-2:])
        yield read_plain_text(lines(), name, named=named)


def _check_prose(opening: str, suffixes: list[str]) -> None:
    """A table or a damaged file, taken for prose, would go into the store as one nonsensical record."""
    if refusal := refusal_of_text(opening):
        raise ReadError(refusal)
    named = {suffix.lower() for suffix in suffixes}
    if named & {".csv", ".tsv", ".xls", ".xlsx"} or looks_tabular(opening):
        raise ReadError(NO_HEADER)
    if named & {".json", ".jsonl", ".ndjson", ".xml", ".zip", ".tar", ".pdf", ".docx", ".ris", ".bib"}:
        raise ReadError("its content is not what its name says, nor any other known format.")
    if len(opening.split()) < (1 if named & {".txt", ".text", ".md"} else 20):
        raise ReadError("it is in no known format.")
