"""Drawing sheets, as far as the text on them tells: which pages they are, and which figures they show."""

import re
import unicodedata
from collections.abc import Iterable

from indexer.readers.pdf.page import Page
from indexer.records.pictures import PICTURE

# An I, L or O after the number is as likely a misread digit.
_LABEL = re.compile(r"(?:fig(?:ure?|ura)?|[図图圖도])[.,]? ?([1-9]\d{0,2}) ?([a-hjkmnp-z]?)\b", re.IGNORECASE)
_SMALL_WORD = re.compile(r"\b[a-zà-ÿа-я]{3,}\b|[\u3040-\u9fff\uac00-\ud7af]{3}")


def figures_on(lines: Iterable[str]) -> list[str]:
    """A label stands alone on its line. "To FIG. 4" in a flow chart tells of another sheet."""
    plain = (unicodedata.normalize("NFKC", line) for line in lines)
    alone = (line for line in plain if not _LABEL.sub("", line).strip(" .:[]【】"))
    labels = {(int(number), letter.upper()) for line in alone for number, letter in _LABEL.findall(line)}
    return [f"{number}{letter}" for number, letter in sorted(labels)]


def is_prose(page: Page) -> bool:
    return sum(len(_SMALL_WORD.findall(line.text)) > 3 for line in page.lines) > 8


def may_be_a_sheet(page: Page) -> bool:
    """For prints whose sheets have no head to tell them by. A page of tables or formulas may pass too."""
    lines = [*(line.text for line in page.lines), *page.sideways]
    has_picture = page.is_picture or page.is_ocr or any(PICTURE in line for line in lines)
    labels = [line.replace(PICTURE, "") for line in lines if not line.endswith(".")]
    return bool(figures_on(labels)) or (has_picture and not is_prose(page))
