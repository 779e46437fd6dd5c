"""Drawing sheets, as far as the text on them tells: which pages they are, and which figures they show."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

from indexer.readers.pdf.page import Page, rows_of
from indexer.records.pictures import PICTURE

_SHEET = re.compile(r"Sheet ?(\d{1,3}) ?o[ft] ?(\d{1,3})\b")
_ONLY_ON_A_SHEET = re.compile(r"Sheet ?\S{1,3} ?o[ft]|U\W{0,2}S\W{0,2}Patent\b|Application ?Publication")
# An I, L or O after the number is as likely a misread digit.
_LABEL = re.compile(r"(?:fig(?:ure?|ura)?|[図图圖도])[.,]? ?([1-9]\d{0,2}) ?([a-hjkmnp-z]?)\b", re.IGNORECASE)
_PRIOR_ART = re.compile(r"\(?prior art\)?", re.IGNORECASE)
_SMALL_WORD = re.compile(r"\b[a-zà-ÿа-я]{3,}\b|[\u3040-\u9fff\uac00-\ud7af]{3}")


def figures_on(lines: Iterable[str]) -> list[str]:
    """A label stands alone on its line. "To FIG. 4" in a flow chart tells of another sheet."""
    plain = (_PRIOR_ART.sub("", unicodedata.normalize("NFKC", line)) for line in lines)
    alone = (line for line in plain if not _LABEL.sub("", line).strip(" .:[]【】"))
    labels = {(int(number), letter.upper()) for line in alone for number, letter in _LABEL.findall(line)}
    return [f"{number}{letter}" for number, letter in sorted(labels)]


def headed_sheets(pages: list[Page]) -> list[int]:
    """Each "Sheet 3 of 30" tells where all the sheets lie, those that OCR found nothing on included."""
    found, runs = set(), Counter[range]()
    for page in pages:
        head = _head(page)
        if _ONLY_ON_A_SHEET.search(head) and not any(re.search(r"\bclaim", line.text) for line in page.lines):
            found.add(page.number)
        # In an excerpt, sheet 12 may be the fifth page, and then tells nothing of the others.
        if (sheet := _SHEET.search(head)) and (first := page.number - int(sheet[1]) + 1) > 0:
            runs[range(first, first + int(sheet[2]))] += 1
    run = max(runs, key=runs.__getitem__, default=range(0))
    # The file may lack some sheets, so a page full of words is never taken for one.
    return [p.number for p in pages if p.number in found or (p.number in run and not _is_prose(p))]


def likely_sheets(pages: list[Page]) -> list[int]:
    """Of a print whose front page was not read. Only US prints tell their sheets by a head."""
    if any(_SHEET.search(_head(page)) for page in pages):
        return headed_sheets(pages)
    return [page.number for page in pages if _may_be_a_sheet(page)]


def _head(page: Page) -> str:
    top = [line.text for row in rows_of(page.lines)[:1] for line in row]
    return " ".join([*top, *page.sideways[:3]])


def _is_prose(page: Page) -> bool:
    return _lines_of_prose(page) > 8


def _lines_of_prose(page: Page) -> int:
    return sum(len(_SMALL_WORD.findall(line.text)) > 3 for line in page.lines)


def _may_be_a_sheet(page: Page) -> bool:
    """A page of tables or formulas may pass too."""
    lines = [*(line.text for line in page.lines), *page.sideways]
    has_picture = page.is_picture or page.is_ocr or any(PICTURE in line for line in lines)
    labels = [line.replace(PICTURE, "") for line in lines if not line.endswith(".")]
    return bool(figures_on(labels)) or not _lines_of_prose(page) or (has_picture and not _is_prose(page))
