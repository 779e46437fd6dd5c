"""The steps from a PDF's bytes to its text. They run in a child process."""

from indexer.errors import ScanError
from indexer.readers.pdf import front_page
from indexer.readers.pdf.columns import lines_in_order
from indexer.readers.pdf.drawing import Drawing, drawings
from indexer.readers.pdf.line_numbers import LineNumbers
from indexer.readers.pdf.margins import remove_margins
from indexer.readers.pdf.page import Page
from indexer.readers.pdf.paragraphs import texts_of
from indexer.readers.pdf.printed_patent import read_patent
from indexer.readers.pdf.result import PdfText
from indexer.readers.pdf.sheets import likely_sheets
from indexer.readers.pdf.words import rows_of_words
from indexer.records.pictures import PICTURE

# A scan may bear a stamp, or the line of the site that it was downloaded from.
_CHARACTERS_ON_A_SCAN = 250
_COVER_PAGES = 2


def text_of_pdf(data: bytes, named: str) -> PdfText:
    pages, fronts = _pages(data)
    if all(page.is_picture or all(line.text == PICTURE for line in page.lines) for page in pages):
        raise ScanError("it is a scan, or a PDF with no text. Add the text by OCR first, as with ocrmypdf.")
    pictures = [page.number for page in pages if page.is_picture]
    is_ocr = any(page.is_ocr and not page.is_picture for page in pages)
    if len(fronts) == 1 and fronts[0].number <= 1 + _COVER_PAGES:
        patent, texts = read_patent(pages, fronts[0], named)
        unread = [number for number in pictures if number not in patent.sheets]
        return PdfText(texts, unread, is_ocr, patent, sheets=patent.sheets or unread)
    sheets = likely_sheets(pages)
    left_out = remove_margins(pages)
    texts = texts_of(pages)
    others = [
        n for n, text in enumerate(texts[: 1 + _COVER_PAGES], 1) if front_page.is_other_front_page(text)
    ]
    sheets = [number for number in sheets if number not in others]
    return PdfText(texts, pictures, is_ocr, None, left_out, bool(fronts or others), sheets)


def _pages(data: bytes) -> tuple[list[Page], list[Page]]:
    """All of them, and those that are the front page of a US patent."""
    pages: list[Page] = []
    fronts: list[Page] = []
    line_numbers = LineNumbers()
    for number, drawing in enumerate(drawings(data), 1):
        is_picture = _is_only_a_picture(drawing)
        if is_picture or drawing.is_ocr:
            drawing.pictures = []
        rows = line_numbers.without(rows_of_words(drawing), drawing.height, is_ocr=drawing.is_ocr)
        is_front = front_page.is_us_front_page(rows, drawing.height)
        lines = lines_in_order(
            rows, drawing.width, by_place=drawing.has_fields, is_patent=is_front or bool(fronts)
        )
        pages.append(
            Page(number, drawing.width, drawing.height, lines, drawing.sideways, is_picture, drawing.is_ocr)
        )
        fronts += pages[-1:] * is_front
    return pages, fronts


def _is_only_a_picture(drawing: Drawing) -> bool:
    if not drawing.covered:
        return False
    words = [letters.place.text for letters in drawing.letters]
    if drawing.is_ocr and sum(word.isalpha() and word.islower() and len(word) > 2 for word in words) >= 5:
        return False  # a last page, with just a line or two
    return len(" ".join(words + drawing.sideways)) < _CHARACTERS_ON_A_SCAN
