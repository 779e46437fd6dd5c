"""The text of a PDF, page by page. Its metadata is not read: a file's date is no publication date."""

from collections.abc import Callable

from indexer.readers import limits
from indexer.readers.documents.child import in_child
from indexer.readers.pdf.result import PdfText


def is_pdf(head: bytes) -> bool:
    return head.lstrip()[:5] == b"%PDF-"


def read_pdf(
    data: bytes,
    *,
    named: str = "",
    check: Callable[[], None] = lambda: None,
    seconds: float = limits.PARSING_SECONDS,
) -> PdfText:
    """`named` is the patent number in the file's name, if it has one."""
    return in_child(_text, data, named, check=check, seconds=seconds)


def pictures_warning(pages: list[int]) -> str:
    listed = ", ".join(map(str, pages[:20])) + "…" * (len(pages) > 20)
    return f"pages that are a picture or a scan were not read: {listed}"


def _text(data: bytes, named: str) -> PdfText:
    from indexer.readers.pdf.reading import text_of_pdf  # Only the child needs PDFium.

    return text_of_pdf(data, named)
