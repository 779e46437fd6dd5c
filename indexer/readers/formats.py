"""Telling a file's format from its content."""

import json
import re
import shutil
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import PurePosixPath
from tempfile import TemporaryFile
from typing import IO

from indexer.errors import ReadError
from indexer.readers.containers.streams import as_text, detect_encoding, whole_lines
from indexer.readers.documents.literature import read_literature
from indexer.readers.documents.native import is_json, read_json
from indexer.readers.entry import Entry
from indexer.readers.office.aps import is_aps, read_aps
from indexer.readers.office.ep_text import is_ep_text, read_ep_text
from indexer.readers.office.xml_stream import is_xml, read_xml
from indexer.readers.tables.columns import TableOptions
from indexer.readers.tables.delimited import (
    NO_HEADER,
    delimited_rows,
    find_delimiter,
    looks_tabular,
    read_table,
)


def read_content(
    head: bytes, stream: IO[bytes], name: str, options: TableOptions, *, named: bool
) -> Iterator[Entry]:
    """`named` is whether `name` is that of a file."""
    encoding = options.encoding or json.detect_encoding(head)
    opening, text = as_text(BytesIO(head), encoding).read(), as_text(stream, encoding)
    if not opening.strip():
        raise ReadError("it is empty.")
    if head.startswith(b"%PDF"):
        raise ReadError("it is a PDF. Save its text as a .txt file, for example with pdftotext.")
    if is_json(opening):
        yield from read_json(text, name, opening)
    elif is_ep_text(opening):
        yield from read_ep_text(text, name)
    elif is_xml(opening):
        yield from read_xml(text, name)
    elif is_aps(opening):
        yield from read_aps(text, name)
    elif len(re.findall(r"[\x00-\x08\x0e-\x19\ue000-\uf8ff\ufffd]", opening)) > 3 + len(
        opening
    ) / 200 or opening.startswith(r"{\rtf"):
        raise ReadError("it is neither text nor a known archive or workbook.")
    else:
        with TemporaryFile() as copy:
            shutil.copyfileobj(stream, copy)
            copy.seek(0)
            encoding = options.encoding or detect_encoding(copy.read(32 << 20))
            lines = partial(whole_lines, as_text(copy, encoding))
            if delimiter := find_delimiter(lines, options):
                entries = read_table(lambda: delimited_rows(lines(), delimiter), name, options)
            else:
                _check_prose(opening, PurePosixPath(name).suffixes[-2:])
                entries = iter([read_literature(lines(), name, named=named)])
            for entry in entries:
                entry.encoding = None if encoding.lower().startswith("utf") else encoding
                yield entry


def _check_prose(opening: str, suffixes: list[str]) -> None:
    """A table or a damaged file, taken for prose, would go into the store as one nonsensical record."""
    named = {suffix.lower() for suffix in suffixes}
    if named & {".csv", ".tsv", ".xls", ".xlsx"} or looks_tabular(opening):
        raise ReadError(NO_HEADER)
    if named & {".json", ".jsonl", ".ndjson", ".xml", ".zip", ".tar"}:
        raise ReadError("its content is not what its name says, nor any other known format.")
    if len(opening.split()) < (1 if named & {".txt", ".text", ".md"} else 20):
        raise ReadError("it is in no known format.")
