"""The small files that searchers write themselves: a claim, or a list of numbers."""

import os
import re
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile, is_zipfile

from indexer.errors import InputError, ReadError
from indexer.readers.containers.streams import detect_encoding
from indexer.readers.documents.pdf import is_pdf
from indexer.readers.documents.word import is_word, read_word, refuse_old_or_encrypted
from indexer.readers.pdf.claim_file import pdf_as_claim_file
from indexer.records.numbers import canonical_id, parse_id, usual_id
from plugin_api.context import check

MAX_BYTES = 50 << 20
_WORKBOOKS = _ZIP, _COMPOUND = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"  # Word's files start the same way
# A comma before three digits is inside a number: US 7,654,321.
_BETWEEN = re.compile(r"[\n\r\t;|、；]|,(?!\d{3}(?!\d))")
# J-PlatPat writes a number with commas: JP,11-088002,A.
_WITH_COMMAS = re.compile(r"\b([A-Z]{2}), ?((?:[HS]|WO)?\d[\d/-]{3,14})(?:, ?([A-Z]\d?)(?![\w-]| ?\d))?")
_BEFORE_NUMBER = re.compile(
    r" (?:OR |AND )?(?=(?!RE|PP|OR)[A-Z]{2}[ /-]?[A-Z]{0,2}\d)"
    r"|(?<=\d) (?:OR |AND )?(?=\d\d?,\d{3},\d{3}|20\d\d/\d{7})",
    re.IGNORECASE,
)


class ClaimFileText(NamedTuple):
    text: str
    warnings: list[str]


def decode(data: bytes, name: str) -> str:
    _check_size(data, name)
    if data.startswith((*_WORKBOOKS, b"%PDF", b"{\\rtf")):
        raise InputError(f"{name} is not plain text. Save it as a .txt file.")
    return TextIOWrapper(BytesIO(data), detect_encoding(data), "replace").read()


def claim_text(data: bytes, name: str) -> ClaimFileText:
    """The text of a plain text, PDF or Word file, with the lines that it has there."""
    _check_size(data, name)
    read = _text_in(data, name)
    if not read.text.strip():
        raise InputError(f"{name} is empty. Give a file with the text of a claim.")
    return read


def _text_in(data: bytes, name: str) -> ClaimFileText:
    try:
        if is_pdf(data[:1024]):
            return ClaimFileText(*pdf_as_claim_file(data, check))
        if data.startswith(_ZIP) and is_zipfile(file := BytesIO(data)) and is_word(ZipFile(file)):
            return ClaimFileText("\n".join(read_word(file, check)), [])
        if data.startswith(_COMPOUND):
            refuse_old_or_encrypted(data)
    except (ReadError, BadZipFile) as error:
        raise InputError(f"{name}: {error}") from None
    if data.startswith((_ZIP, _COMPOUND, b"{\\rtf")):
        raise InputError(f"{name} is not plain text, PDF or docx. Save it as one of these.")
    return ClaimFileText(decode(data, name), [])


def split_numbers(text: str) -> list[str]:
    """The ids in a typed list. One that is no patent number, such as a paper's, is kept whole."""
    ids, text = [], _WITH_COMMAS.sub(r"\1 \2 \3", text)
    for entry in filter(None, (part.strip().strip("\"'") for part in _BETWEEN.split(text))):
        parts = _BEFORE_NUMBER.split(" ".join(entry.split()))
        ids += parts if not parse_id(entry) and all(map(parse_id, parts)) else [entry]
    return list(dict.fromkeys(map(canonical_id, ids)))


def numbers_in(data: bytes, name: str) -> list[str]:
    """The ids in a typed list, or in the number column of another tool's export."""
    # The readers of every format are slow to import, and most searches name no list.
    from indexer.readers.files import read_stream
    from indexer.readers.options import ReadOptions

    _check_size(data, name)
    ids = [] if data.startswith(_WORKBOOKS) else split_numbers(decode(data, name))
    if not (ids and all(parse_id(usual_id(id)) for id in ids)):
        entries = list(read_stream(BytesIO(data), name, ReadOptions(ids_only=True)))
        rows = [entry for entry in entries if entry.place != name and not entry.skipped]
        if unread := next((row for row in rows if not row.id), None):
            raise InputError(f"{unread.place}: {unread.reason}")
        # What is no table, with rows or without, is a list that also names papers.
        if rows or any(entry.skipped for entry in entries):
            ids = [row.long_id or row.id for row in rows if row.id]
    if not ids:
        raise InputError(f"{name} has no numbers. Head their column “Publication number”.")
    return list(dict.fromkeys(ids))


def listed_numbers(entries: list[str]) -> list[str]:
    """Each of a command's entries is a list of numbers, or the name of a file of them."""
    ids = []
    for entry in entries:
        # Unlike Path.exists, this takes a list of numbers too long to be a file's name.
        if os.path.exists(entry) or entry.lower().endswith((".txt", ".csv", ".tsv", ".xls", ".xlsx")):  # noqa: PTH110
            with Path(entry).open("rb") as stream:
                ids += numbers_in(stream.read(MAX_BYTES + 1), entry)
        else:
            ids += split_numbers(entry)
    return ids


def _check_size(data: bytes, name: str) -> None:
    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 20} MB.")
