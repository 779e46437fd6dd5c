"""What the child process hands back."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple


@dataclass
class PrintedPatent:
    """What could not be read is empty."""

    id: str | None
    title: str
    abstract: str
    published: date | None
    filed: date | None
    priority: date | None
    sheets: list[int]
    """The numbers of the pages that are drawing sheets."""
    also_published: list[dict[str, object]] = field(default_factory=list)
    """A grant's earlier publication as an application, with its `id` and `date`."""
    claims: str = ""
    claim_pages: tuple[int, int] = (0, 0)
    """The first and the last."""
    warnings: list[str] = field(default_factory=list)
    """About the claims."""


class PdfText(NamedTuple):
    pages: list[str]
    """A blank line ends a paragraph. Of a printed patent, they hold what its other fields do not."""
    pictures: list[int]
    """The numbers of the pages that are only a picture, other than a patent's drawing sheets."""
    is_ocr: bool
    patent: PrintedPatent | None = None
    left_out: Sequence[str] = ()
    """The lines that were taken for a header or footer only because of where they stand."""
    has_unread_front: bool = False
    """It has a patent's front page all the same: another office's, or several."""
    sheets: Sequence[int] = ()
    """The numbers of the pages to show as drawing sheets, if it is a patent. There may be too many."""
