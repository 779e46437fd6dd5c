"""The front page of a printed US patent or application.

OCR misreads any part of it, and a wrong number or date is far worse than none. So a fact is taken only if
it has exactly the printed form, and passes what checks there are.
The codes in brackets, such as (54) for the title, are those of WIPO ST.9.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from itertools import takewhile

from indexer.claims.hyphens import with_whole_words
from indexer.readers.pdf.page import Page, Text
from indexer.records.numbers import parse_id

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_DATE = re.compile(r"([A-Z][a-z]{2})(?:t?[.,]|[a-z]{0,6}) ?([1-3]?\d) ?[.,] ?([12] ?[09] ?\d ?\d)(?!\d)")
_ANY_DATE = re.compile(r"\b[A-Z]\w{2,3}[.,]? \w{1,2} ?[.,] ?\d\w{3}\b|\s\d\d? ?[.,] ?(?:19|20)\d\d\b")
_CODE = re.compile(r"^[(\[1]?(4[35]|5[124678]|7[1-6])[)\]]?(?= |$)", re.MULTILINE)
_US_LABELS = re.compile(
    r"United\s*States|Patent\s*Application\s*Publication|Date\s*of\s*(?:Reissued\s*)?Patent|Pub\W{0,3}Date"
    r"|Patent\s*N(?:o|umber)|Pub\W{0,3}No|\[(?:11|45)\]|US ?\d{9}"
)
_KIND = r"(?P<kind>[ABP] ?[1-9lI]\b|[AES]\b)?"
_PRINTED = re.compile(
    r"(?<![\d,/])(?P<digits>(?:RE|D|PP|Re\.|Des\.) ?\d{1,3}[,.] ?\d{3}|\d\d?(?:[,.] ?\d{3}){2}"
    rf"|20\d\d ?/ ?\d{{7}})(?!\d) ?{_KIND}"
)
_UNDER_BARCODE = re.compile(rf"US ?(?P<digits>20\d{{9}}|0\d{{8}}|0*(?:RE|D|PP)\d{{5,7}}) ?{_KIND}")
_PRIOR_PUBLICATION = re.compile(
    r"Prior\s*Publication\s*Data\s+US ?(?P<year>20\d\d) ?/ ?(?P<serial>\d{7}) ?A ?[1lI]\s+(?P<date>.{10,18})"
)
_EARLIER_FILINGS = re.compile(r"Priority\s*Data|Application\s*Data|[(\[](?:30|6[023])[)\]]")
_AFTER_THE_FILINGS = re.compile(r"Int\W{0,3}C[lLI1]|^\W?51\W|Publication\s*Class|ABSTRACT", re.MULTILINE)
_ABSTRACT = re.compile(r"ABSTRACT\W*$|^\W?57\W\s+[A-Z]+\S*$")
_PEOPLE = re.compile(r"Inventor|Applicant")


def is_us_front_page(rows: list[list[Text]], height: float) -> bool:
    """A letter or a search report may use the masthead's words, but not the codes as well."""
    top = " ".join(word.text for row in rows for word in row if row[0].baseline < height / 4)
    if len(set(_US_LABELS.findall(top))) < 2 or is_certificate(top):
        return False
    codes = {word.text for row in rows for word in row if _CODE.fullmatch(word.text)}
    return len(codes) >= 4 and not all(map(str.isdecimal, codes))  # OCR drops some brackets, but not all


def is_certificate(head: str) -> bool:
    return bool(re.search(r"CERTIFICATE\s*OF\s*CORRECTION|(?:REEXAMINATION|REVIEW)\s*CERTIFICATE", head))


def is_other_front_page(text: str) -> bool:
    """That of another office, or of a US patent too old or too blurred to show its codes."""
    if re.search(r"(?im)^\W*\w{0,3}\W*United States Patent(?: Office)?\W*\w{0,3}\W*$", text[:300]):
        return True
    return len(set(re.findall(r"\((?:1[0-29]|2[12]|4[35]|5[147]|7[1-4])\)", text))) >= 5 and "(54)" in text


def number(front: Page, heads: list[str], named: str) -> str | None:
    """It stands under the barcode, in the masthead and atop each page, and often in the file's name too."""
    top = _masthead(front)
    sources = [
        _numbers(_UNDER_BARCODE, [top]),
        _numbers(_PRINTED, [top]),
        _numbers(_PRINTED, heads),
        _numbers(re.compile(rf"US(?P<digits>[A-Z]*\d+){_KIND}"), [named] * front.is_ocr),
    ]
    readings = [source.most_common(1)[0][0] for source in sources if source]
    digits = _agreed([digits for digits, _ in readings], 2 if front.is_ocr else 1)
    kind = _agreed([kind for other, kind in readings if other == digits and kind], 1)
    return digits and f"US{digits}{kind or ''}"


def _numbers(pattern: re.Pattern[str], texts: Iterable[str]) -> Counter[tuple[str, str]]:
    """The first in each text, as its digits and its kind."""
    numbers = Counter[tuple[str, str]]()
    for found in filter(None, map(pattern.search, texts)):
        if parsed := parse_id("US" + re.sub(r"\W", "", found["digits"])):
            numbers[parsed.serial, re.sub("[lI]", "1", found["kind"] or "").replace(" ", "")] += 1
    return numbers


def _agreed(readings: list[str], least: int) -> str | None:
    """The reading that most have, if enough do."""
    most = max(least, len(readings) // 2 + 1)
    return next((reading for reading in readings if readings.count(reading) >= most), None)


def published(front: Page, heads: list[str], id: str | None) -> date | None:
    """Grants come out on Tuesdays. Applications come out on Thursdays, in the year of their number."""
    top = _masthead(front)
    year = re.match(r"US(20\d\d)\d{7}", id or "")
    weekday = 3 if year or re.search(r"Pub\W{0,3}(?:Date|No)", top) else 1

    def possible(texts: Iterable[str]) -> Counter[date]:
        days = (day for text in texts for day in _dates(text))
        fitting = (day for day in days if day.weekday() == weekday or not front.is_ocr)
        return Counter(day for day in fitting if not year or day.year == int(year[1]))

    in_masthead, in_heads = possible([top]), possible(heads)
    days = {*in_masthead, *(day for day, _ in in_heads.most_common(1))}
    return days.pop() if len(days) == 1 and (in_masthead or in_heads.total() > 1) else None


def filed_and_priority(front: Page, before: date | None) -> tuple[date | None, date | None]:
    """The priority is the earliest date from (22) down to the classes, if every one there can be read."""
    text = "\n".join(line.text for line in front.lines)
    if not (start := re.search(r"\bFiled\b\W{0,4}", text)):
        return None, None
    end = _AFTER_THE_FILINGS.search(text, start.end())
    part = " ".join(text[start.end() : end.start() if end else None].split())
    days = _dates(part)
    filed = days[0] if days and _DATE.match(part) else None
    if not filed or not all(0 <= ((before or date.today()) - day).days < 30 * 365 for day in days):
        return None, None
    # Each "filed on" promises a date, and so does each foreign office, as in "(EP) ....".
    promised = 1 + len(re.findall(r"\b[fF]iled\b|\([A-Z]{2}\) ?\.{2}", part))
    is_whole = end and "Continued" not in part and len(days) >= max(promised, len(_ANY_DATE.findall(part)))
    is_whole = is_whole and len(_EARLIER_FILINGS.findall(part)) == len(_EARLIER_FILINGS.findall(text))
    return filed, min(days) if is_whole else None


def prior_publication(front: Page, filed: date | None, granted: date | None) -> list[dict[str, object]]:
    """The application under (65) may be art where the grant is too late. Its date is checked as any other."""
    found = _PRIOR_PUBLICATION.search(" ".join(line.text for line in front.lines))
    days = _dates(found["date"]) if found else []
    if not (found and days and (filed or date.min) < days[0] < (granted or date.max)):
        return []
    is_possible = days[0].weekday() == 3 and days[0].year == int(found["year"])
    return [{"id": f"US{found['year']}{found['serial']}A1", "date": days[0]}] if is_possible else []


def _dates(text: str) -> list[date]:
    days = []
    for month, day, year in _DATE.findall(text):
        with suppress(ValueError):
            # OCR often takes an e for a c. Months that look more alike, as Jan and Jun do, are never mended.
            month = month[0] + "e" + month[2] if month[:2] in ("Fc", "Sc", "Dc") else month
            days.append(date(int(year.replace(" ", "")), _MONTHS.index(month) + 1, int(day)))
    return days


def _masthead(front: Page) -> str:
    """What stands above the title."""
    title = next((line for line in front.lines if _is_title(line.text)), None)
    bottom = title.baseline - title.size if title else 0.17 * front.height
    return "\n".join(line.text for line in front.lines if line.baseline < min(bottom, 0.25 * front.height))


def _is_title(line: str) -> bool:
    return bool(re.match(r"\S?[5S]4\S?\s+[A-Z\d(]", line))


def title(front: Page) -> str:
    """The capitals that follow (54), or else those right above the applicants or inventors."""
    lines = [line.text for line in front.lines]
    start = next((i for i, line in enumerate(lines) if _is_title(line)), None)
    if start is None:
        people = next((i for i, line in enumerate(lines) if _PEOPLE.search(line)), 0)
        found = capitals(reversed(lines[:people]))[::-1]
    else:
        found = capitals([lines[start], *takewhile(lambda line: not _CODE.match(line), lines[start + 1 :])])
    joined = with_whole_words("\n".join(found)).replace("-\n", "-")
    return re.sub(r"^(?:\S?\w\w[)\]]|\W?54)\s+", "", " ".join(joined.split()))


def capitals(lines: Iterable[str]) -> list[str]:
    """The first lines, as far as they are mostly in capitals."""
    return list(takewhile(lambda line: sum(map(str.isupper, line)) > 2 * sum(map(str.islower, line)), lines))


def abstract(front: Page) -> list[Text]:
    """It ends at the count of the claims, or at the gap above the drawing."""
    start = next((i for i, line in enumerate(front.lines) if _ABSTRACT.search(line.text)), None)
    if start is None:
        return []
    lines = front.lines[start + 1 : start + 2]
    for line in front.lines[start + 2 :]:
        if not 0 < line.baseline - lines[-1].baseline < 2.2 * line.size or claim_count(line.text):
            break
        lines.append(line)
    return lines


def claim_count(text: str) -> int | None:
    found = re.search(r"(?<!\S)(\d{1,3}) ?Claims?[,.] ?(?:No|\w{1,3}) ?Drawing", text)
    return int(found[1]) if found else None
