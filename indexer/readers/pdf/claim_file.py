"""A PDF as the claims or the disclosure to search for."""

import re
from collections.abc import Callable

from indexer.errors import ReadError
from indexer.readers.documents.pdf import pictures_warning, read_pdf
from indexer.readers.pdf.columns import CELL
from indexer.readers.pdf.result import PdfText

_CLAIM_NUMBER = re.compile(r"^(?:Claim )?(\d{1,3})[.):]\s+[A-Z(]", re.MULTILINE)


def pdf_as_claim_file(data: bytes, check: Callable[[], None] = lambda: None) -> tuple[str, list[str]]:
    """The text, and warnings. Of a printed patent it is the claims."""
    pdf = read_pdf(data, check=check)
    text, warnings = "\n".join(pdf.pages), []
    if patent := pdf.patent:
        if not patent.claims:
            raise ReadError("it is a printed patent whose claims were not found. Paste them in its place.")
        text, warnings = patent.claims, patent.warnings
        if patent.sheets:
            warnings.append(
                f"its drawing sheets were not read: pages {patent.sheets[0]} to {patent.sheets[-1]}"
            )
    if page := next((page for page in pdf.pictures if _breaks_the_claims(pdf, page)), None):
        raise ReadError(f"page {page} is only a picture, and the claims run over it. Add its text by OCR.")
    if pdf.pictures:
        warnings.append(pictures_warning(pdf.pictures))
    if pdf.is_ocr:
        warnings.append("its text comes from OCR, so check the claim's words and figures against the page")
    if pdf.left_out:
        warnings.append(f"left out as a header or footer: {'; '.join(pdf.left_out[:4]).replace(CELL, ' ')}")
    return "\n".join(map(_with_cells, filter(None, text.split("\n")))).strip(), warnings


def _with_cells(row: str) -> str:
    """A form's label gets a line of its own. A figure does not, or it would pass for a page number."""
    cells = row.split(CELL)
    has_figure = any(not re.search(r"[^\W\d]", cell) for cell in cells[1:])
    return (" | " if has_figure else "\n").join(cells)


def _breaks_the_claims(pdf: PdfText, picture: int) -> bool:
    """Whether the text on either side of a page that is only a picture shows that claims stand on it."""
    pages = {number: text for number, text in enumerate(pdf.pages, 1) if number not in pdf.pictures}
    if patent := pdf.patent:
        first, last = patent.claim_pages
        return first < picture and (picture < last or not patent.claims.endswith("."))
    before = "\n".join(text for number, text in pages.items() if number < picture).strip()
    after = "\n".join(text for number, text in pages.items() if number > picture).strip()
    earlier, later = ([int(number) for number in _CLAIM_NUMBER.findall(text)] for text in (before, after))
    if later[:1] == [1]:
        return False
    if not earlier:
        return bool(later)
    return not before.endswith(".") or after[:1].islower() or later[:1] not in ([], [earlier[-1] + 1])
