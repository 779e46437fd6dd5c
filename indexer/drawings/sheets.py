"""A publication's drawing sheets, taken from its PDF or from an office's pictures.

PDFium is not thread-safe, and a file may be hostile, so only a child process imports what uses it.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from indexer.readers import limits
from indexer.readers.documents.child import in_child

Size = Literal["full", "thumbnail"]


class Sheets(NamedTuple):
    pdf: bytes
    """A page for each sheet."""
    figures: list[list[str]]
    """For each sheet, the figures that are known to be on it, such as "2A"."""
    all_pages: bool = False
    """They are every page of a scan, which has no text to tell its sheets by."""


def sheets_of_pdf(data: bytes, pages: Sequence[int] = ()) -> Sheets:
    """These pages, counted from 1, or else all of them."""
    return in_child(_of_pdf, data, pages, seconds=limits.PDF_LOADING_SECONDS)


def sheets_of_scan(data: bytes) -> Sheets:
    return sheets_of_pdf(data)._replace(all_pages=True)


def sheets_of_pictures(pictures: Sequence[bytes]) -> Sheets:
    """Each is a TIFF, a PNG or a PDF."""
    return in_child(_of_pictures, list(pictures))


def rendered(pdf: Path, page: int, size: Size) -> bytes:
    """As a PNG."""
    return in_child(_rendered, pdf, page, size, seconds=limits.RENDERING_SECONDS)


def _of_pdf(data: bytes, pages: Sequence[int]) -> Sheets:
    from indexer.drawings.cutting import cut

    return cut([data], pages)


def _of_pictures(pictures: list[bytes]) -> Sheets:
    from indexer.drawings.cutting import as_pdf, cut

    return cut(map(as_pdf, pictures))


def _rendered(pdf: Path, page: int, size: Size) -> bytes:
    from indexer.drawings.rendering import render

    return render(pdf, page, size)
