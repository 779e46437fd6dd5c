"""What one cell says, as search sites and spreadsheets write it."""

import re
import unicodedata
from datetime import date, timedelta
from itertools import pairwise

from indexer.errors import InputError
from indexer.readers import notation
from indexer.readers.tables.columns import Site
from indexer.records.dates import parse_date
from indexer.records.numbers import OFFICES, application_key, parse_id
from indexer.records.placeholders import is_blank

_LIST = re.compile(r"[;|\n]")
_COMMA = re.compile(
    r", (?!(?:inc|ltd|llc|l\.?l\.?c|l\.?p|co|corp|limited|incorporated|jr|sr|ii+|s\.?a|n\.?v)\b)", re.I
)
# A date behind a number, in the spellings of Lens, Espacenet, Derwent and PATENTSCOPE.
_DATED = re.compile(
    r"(?P<number>(?:[A-Z]{2}\D*\d|.*?\d{3}).*?)(?<=\d|[A-Z])[\s·,(\[]+(?P<date>(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d"
    r"|(?:19|20)\d\d-\d\d-\d\d|\d\d\.\d\d\.\d{4}|\d\d? [A-Za-z]{3} \d{4})(?!\d)[)\]]?\s*(?P<rest>.*)"
)
_BREAK = re.compile(r"<br ?/?>", re.IGNORECASE)
_BREAK_IN_JAPANESE = re.compile(r"(?<=[^\0-\u2fff])<br ?/?>(?!【)|<br ?/?>(?=[^\0-\u2fff【])", re.IGNORECASE)
_SCRIPT = re.compile(r"<(su[bp])>([^<]{1,40})</\1>", re.IGNORECASE)


def without_tags(cell: str) -> str:
    """J-PlatPat ends each printed line with <BR>, even inside a word, and keeps the tags of a formula."""

    def script(found: re.Match[str]) -> str:
        before = found.string[max(0, found.start() - 4) : found.start()]
        return notation.raised(found[2], before) if found[1].lower() == "sup" else notation.lowered(found[2])

    if "<" not in cell:
        return cell
    return notation.joined(_SCRIPT.sub(script, _BREAK.sub("\n", _BREAK_IN_JAPANESE.sub("", cell))))


def items(cell: str) -> list[str]:
    return [item.strip() for item in _LIST.split(cell) if not is_blank(item)]


def joined(parts: list[str]) -> str:
    """A text that was split by length goes on mid-word; any other, at a word or a paragraph."""
    glue = [
        "" if len(part) >= 32_000 or len(part) % 1000 == 0 else "\n\n" if part.rstrip()[-1] in ".:" else " "
        for part, _ in pairwise(parts)
    ]
    return "".join(part + gap for part, gap in zip(parts, [*glue, ""], strict=False)).strip()


def cell_dates(cell: str) -> list[tuple[str, str]]:
    """The dates in a cell as written, each with the numbers that stand before it, if any do."""
    texts = items(cell)
    if len(texts) == 1 and re.fullmatch(r"(?:[\d./-]{8,10},? +)+[\d./-]{8,10}", texts[0]):
        texts = texts[0].replace(",", " ").split()
    return [
        (found["number"], found["date"]) if (found := _DATED.fullmatch(text[:300])) else ("", _date(text))
        for text in texts
    ]


def _date(text: str) -> str:
    if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text):  # a spreadsheet's count of days
        return str(date(1899, 12, 30) + timedelta(int(text[:5])))
    return re.sub(r"^(\d{4}|\d{8})\.0$", r"\1", text)


def cell_ids(cell: str) -> list[str]:
    """The publication numbers in a cell, or else its whole text."""
    if link := re.fullmatch(r'=HYPERLINK\(".*"[,;] ?"(.*)"\)|="(.*)"', cell[:2000], re.IGNORECASE):
        cell = link[1] or link[2] or ""
    if not cell:
        raise InputError("it has no publication number.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise InputError(f"a spreadsheet has rounded its number to {cell}. Export the column as text.")
    parts = re.split(r"[;|\n]|,? (?=[A-Z]{2}[ -]?[A-Z]?\d{3})", cell)
    # Espacenet follows a number with its date.
    numbers = [
        found["number"] if (found := _DATED.fullmatch(part[:300])) else part
        for part in map(str.strip, parts)
        if part
    ]
    if 0 < len(numbers) <= 500 and all(map(parse_id, numbers)):
        return list(dict.fromkeys(numbers))
    return [re.sub(r"^(\d+)\.0$", r"\1", cell)]


def cell_names(cell: str, site: Site | None) -> list[str]:
    if site == "Google Patents":
        return _COMMA.split(cell)
    if found := re.fullmatch(r"([^;]+); ([^;]+?)(?: et al\.)", cell) or (
        site == "Patent Public Search" and re.fullmatch(r"([^;,]+); ([^;,]+)", cell)
    ):
        return [f"{found[2]} {found[1]}"]
    # Espacenet adds the country, Derwent a code of its own, and Lens the day of an assignment.
    return [
        re.sub(r"\[[A-Z]{2}\]$|\([A-Z-]{4}-[A-Za-z-]+\)$|\(\d{4}-\d\d-\d\d\)$| et al\.$", "", name)
        for name in items(cell)
    ]


def whole_number(cell: str) -> str:
    """A family number as a spreadsheet may print it. One that it has rounded would join strangers."""
    cell = unicodedata.normalize("NFKC", cell[:200])
    if re.fullmatch(r"\d{1,3}(?:[,. ']\d{3})+", cell):
        return re.sub(r"\D", "", cell)
    if found := re.fullmatch(r"(\d)[.,](\d+)E\+?(\d\d?)", cell, re.IGNORECASE):
        return (found[1] + found[2])[: int(found[3]) + 1] if len(found[2]) >= int(found[3]) else ""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def cell_applications(cell: str, site: Site | None) -> list[tuple[str, date | None]]:
    """Application numbers, each with its date where one follows it."""
    applications = []
    for item in items(cell):
        number, day, office = item, None, ""
        if found := _DATED.fullmatch(item[:300]):
            number, day = found["number"], parse_date(found["date"])
            office = found["rest"] if found["rest"] in OFFICES else ""
        applications.append((application(number, day if site == "Derwent" else None, office), day))
    return applications


def application(number: str, year_of: date | None = None, office: str = "") -> str:
    """Lens and Derwent write an older number without the series or year that makes it unique.

    Such a number gets its year in front, as in Espacenet. `year_of` is for one that does not hold its year.
    """
    if found := re.fullmatch(r"US[ -](\d{1,6})(\d\d)[ -]([AP])", number):
        year = int(found[2]) + (2000 if found[2] < "30" else 1900)
        return application_key(f"US{year}{found[1].zfill(7)}{found[3]}")
    if year_of and (found := re.fullmatch(r"([A-Z]{2})([A-Z]{2})?(\d{5,8})(P?)", number)):
        serial = found[3].zfill(7 if found[1] == "US" else 0)
        return application_key(f"{found[1]}{year_of.year}{found[2] or ''}{serial}{found[4]}")
    return application_key(number, office)
