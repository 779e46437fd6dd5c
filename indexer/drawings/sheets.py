"""A publication's drawing sheets, taken from its PDF or from an office's pictures."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from indexer.readers import limits
from indexer.readers.documents.child import in_child

Size = Literal["full", "thumbnail"]


class Sheets(NamedTuple):
    pdf: bytes
    """A page for each sheet."""
    figures: list[list[str]]
    """For each sheet, the figures that are known to be on it, such as "2A"."""


def sheets_of_pdf(data: bytes, pages: Sequence[int] | None = None) -> Sheets:
    """These pages, counted from 1, or else all of them."""
    return in_child(_of_pdf, data, pages, seconds=limits.PDF_LOADING_SECONDS)


def sheets_of_pictures(pictures: Sequence[bytes]) -> Sheets:
    """Each is a TIFF, a PNG or a PDF."""
    return in_child(_of_pictures, list(pictures))


def _of_pdf(data: bytes, pages: Sequence[int] | None) -> Sheets:
    from indexer.drawings.cutting import cut  # Only the child needs PDFium.

    return cut([data], pages)


def _of_pictures(pictures: list[bytes]) -> Sheets:
    from indexer.drawings.cutting import as_pdf, cut

    return cut(map(as_pdf, pictures), None)
