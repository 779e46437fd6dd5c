"""Spreadsheet files: xls, xlsx and their like, every sheet."""

import re
import zipfile
from collections.abc import Iterator
from datetime import date
from typing import IO

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.containers.streams import CHUNK
from indexer.readers.documents.word import refuse_old_or_encrypted
from indexer.readers.entry import FileEntry
from indexer.readers.options import ReadOptions
from indexer.readers.tables.table import NO_HEADER, TableRow, find_header, read_table


def check_size(archive: zipfile.ZipFile) -> None:
    """Before a sheet is laid out in memory, from its first cell to its farthest."""
    size = sum(member.file_size for member in archive.infolist())
    packed = sum(member.compress_size for member in archive.infolist())
    if size > (allowed := min(limits.IN_MEMORY, limits.unpacked(packed))):
        raise ReadError(
            f"the workbook unpacks to more than the limit of {allowed // limits.MB} MB. Save it as CSV."
        )
    for member in archive.infolist():
        rows = columns = 0
        with archive.open(member) as part:
            while chunk := part.read(CHUNK):
                if cells := re.findall(rb'c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>', chunk):
                    rows = max(rows, int(cells[-1][1]))
                    columns = max(columns, *map(_column, {letters for letters, _ in cells}))
        if rows * columns > limits.WORKBOOK_CELLS:
            raise ReadError(
                f"a sheet spans more than the limit of {limits.WORKBOOK_CELLS:,} cells. Save it as CSV."
            )


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def read_workbook(file: IO[bytes], name: str, options: ReadOptions) -> Iterator[FileEntry]:
    if file.seek(0, 2) > limits.IN_MEMORY:
        raise ReadError(f"the workbook is larger than the limit of {limits.IN_MEMORY // limits.MB} MB.")
    file.seek(0)
    if file.read(2) != b"PK":
        refuse_old_or_encrypted(file.read())
    file.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(file)
        sheets = [
            workbook.get_sheet_by_name(sheet, load_merged_cells=False) for sheet in workbook.sheet_names
        ]
    except CalamineError as error:
        raise ReadError(f"it cannot be read as a workbook ({error}). Save it as xlsx or CSV.") from None
    sheets = [sheet for sheet in sheets if sheet.height]
    tables = [sheet for sheet in sheets if find_header(_rows(sheet), options)]
    if not tables:
        raise ReadError(NO_HEADER)
    for sheet in sheets:
        place = f"{name}, sheet {sheet.name!r}"
        if sheet not in tables:
            yield FileEntry(place, reason="a sheet with no column of publication numbers", skipped=True)
            continue
        try:
            yield from read_table(lambda sheet=sheet: _rows(sheet), place, options)  # type: ignore[misc]
        except ReadError as error:
            yield FileEntry(place, reason=str(error))


def _rows(sheet: CalamineSheet) -> Iterator[TableRow]:
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_cell(value) for value in row]
        if any(map(str.strip, cells)):
            yield f"row {number}", cells


def _cell(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value).replace("\r\n", "\n")
