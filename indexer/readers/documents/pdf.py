"""The text of a PDF, page by page. Its metadata is not read: a file's date is no publication date."""

import re
import threading
import zlib
from contextlib import closing, suppress
from itertools import pairwise
from typing import Any, NamedTuple

from indexer.errors import ReadError
from indexer.readers import limits

# A scan may bear a stamp, or the line of the site that it was downloaded from.
_CHARACTERS_ON_A_SCAN = 250
_PDFIUM = threading.Lock()  # the library is not safe for two threads at once
_LIGATURES = dict(zip(range(0xFB00, 0xFB05), ("ff", "fi", "fl", "ffi", "ffl"), strict=True))
_STREAM = re.compile(rb">>\s*stream\r?\n")


class PdfText(NamedTuple):
    pages: list[str]
    scanned: list[int]
    """The numbers of the pages that are only a picture."""


def is_pdf(head: bytes) -> bool:
    return head.lstrip()[:5] == b"%PDF-"


def read_pdf(data: bytes) -> PdfText:
    import pypdfium2

    _check_unpacked_size(data)
    pages, scanned, size = [], [], 0
    try:
        with _PDFIUM, closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > limits.PDF_PAGES:
                raise ReadError(f"it has more than the limit of {limits.PDF_PAGES:,} pages for one PDF.")
            for number, page in enumerate(document, 1):
                with closing(page):
                    text = _tidy(page.get_textpage().get_text_range())
                    if len(text) < _CHARACTERS_ON_A_SCAN and _is_mostly_picture(page):
                        scanned.append(number)
                pages.append(text)
                if (size := size + len(text)) > limits.DOCUMENT:
                    raise ReadError(limits.too_large())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            raise ReadError("it is an encrypted PDF. Save a copy without the password.") from None
        raise ReadError("it is a damaged PDF. Download or save it again.") from None
    if all(number in scanned or not text for number, text in enumerate(pages, 1)):
        raise ReadError("it is a scan, or a PDF with no text. Add the text by OCR first, as with ocrmypdf.")
    return PdfText(pages, scanned)


def with_paragraphs(page: str) -> str:
    """A PDF knows only lines. A paragraph ends with one that is short, or before a printed number."""
    lines = page.split("\n")
    full = sorted(map(len, lines))[len(lines) * 3 // 4]

    def gap(line: str, following: str) -> str:
        ends = len(line) < (0.85 if line.endswith((".", ":", "!", "?")) else 0.5) * full
        opens = re.match(r"\[\d{4,5}\]", following) and not line[-1:].islower()
        return "\n\n" if opens or (ends and not following[:1].islower()) else " "

    return "".join(line + gap(line, following) for line, following in pairwise([*lines, ""])).strip()


def _is_mostly_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def _tidy(text: str) -> str:
    """PDFium puts a mark of its own where a hyphen parts a word at the end of a line."""
    text = re.sub("[\x02\ufffe]\r?\n?|[\x00\x0c]", "", text).translate(_LIGATURES)
    return "\n".join(filter(None, map(str.strip, text.splitlines())))


def _check_unpacked_size(data: bytes) -> None:
    """PDFium unpacks a page's stream whole, however large it grows. It leaves pictures packed."""
    room, view = min(limits.unpacked(len(data)), limits.IN_MEMORY), memoryview(data)
    starts = [found.end() for found in _STREAM.finditer(data)]
    for start, end in pairwise([*starts, len(data)]):
        if b"/Image" in data[max(0, start - 400) : start].rpartition(b"obj")[2]:
            continue
        stream = zlib.decompressobj()
        with suppress(zlib.error):
            for at in range(start, end, 1 << 14):
                if (room := room - len(stream.decompress(view[at : min(at + (1 << 14), end)]))) < 0:
                    raise ReadError(limits.unpacks_too_far())
                if stream.eof:
                    break
