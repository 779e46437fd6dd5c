"""Dates as people and offices write them. Day and month are never guessed."""

import re
import unicodedata
from calendar import monthrange
from datetime import date
from typing import Literal

from indexer.errors import InputError

DateOrder = Literal["dmy", "mdy", "ymd"]

# English, German and French names, by the letters that tell them apart.
_MONTHS = [
    "jan|jän", "feb|fév", "mar|mär|mrz", "apr|avr", "may|mai", "jun|juin",
    "jul|juil", "aug|aoû", "sep", "oct|okt", "nov", "dec|dez|déc",
]  # fmt: skip
_TIME = re.compile(r"(?:t|,? )\d\d?:\d\d[\d:.,]*(?: ?[ap]m)?(?: ?(?:z|utc|gmt|[+-]\d\d:?\d\d))?$")
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ")


def parse_date(text: str, order: DateOrder | None = None) -> date:
    """One day. `order` settles a form like 04/05/13, which is otherwise refused."""
    days = readings(text)
    if order is None and "dmy" in days and text.count(".") >= 2:
        order = "dmy"  # the countries that write dots put the day first
    found = {day for reading, day in days.items() if order in (None, reading)}
    if len(found) > 1:
        raise InputError(f"{text!r} can be read as more than one date; write it as YYYY-MM-DD.")
    if not found:
        raise InputError(
            f"{text[:40]!r} is no date{f' in the order {order}' if days else ''}; write it as YYYY-MM-DD."
        )
    return found.pop()


def readings(text: str) -> dict[DateOrder, date]:
    """The day that the text names under each order in which it is a date at all."""
    parts = _parts(text)
    if len(parts) != 3:
        return {}
    a, b, c = parts
    orders: dict[DateOrder, tuple[str, str, str]] = {"dmy": (c, b, a), "mdy": (c, a, b), "ymd": (a, b, c)}
    if len(a) == 4:
        day = _day(*orders["ymd"])
    elif a.isalpha():
        day = _day(*orders["mdy"])
    elif b.isalpha():
        day = _day(*orders["dmy"])
    else:
        return {order: day for order, ymd in orders.items() if (day := _day(*ymd))}
    return dict.fromkeys(orders, day) if day else {}


def partial_date(text: str) -> str | None:
    """`YYYY` or `YYYY-MM` for a date that lacks its day: 2012, March 2012, or an office's 20120300."""
    parts = _parts(text)
    while len(parts) > 1 and parts[-1] == "00":
        parts.pop()
    year, *rest = sorted(parts, key=lambda part: not re.fullmatch(r"(?:1[6-9]|20)\d\d", part)) or [""]
    if not re.fullmatch(r"(?:1[6-9]|20)\d\d", year) or len(rest) > 1:
        return None
    if not rest:
        return year
    return f"{year}-{month:02}" if 1 <= (month := _month(rest[0])) <= 12 else None


def period(partial: str) -> tuple[date, date]:
    """The first and last day of `YYYY` or `YYYY-MM`."""
    year, month = int(partial[:4]), int(partial[5:] or 12)
    return date(year, int(partial[5:] or 1), 1), date(year, month, monthrange(year, month)[1])


def earliest_day(text: str) -> date:
    """Like `parse_date`, but a year or a month stands for its first day."""
    return period(part)[0] if (part := partial_date(text)) else parse_date(text)


def _parts(text: str) -> list[str]:
    if len(text) > 60:
        return []
    text = _WEEKDAY.sub("", _TIME.sub("", unicodedata.normalize("NFKC", text).strip().lower()))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th)\b|\bof\b|[年月日년월일]", " ", text)
    parts = re.findall(r"[0-9]+|[^\W\d_]+", text)
    if len(parts) == 1 and len(parts[0]) == 8:
        return [parts[0][:4], parts[0][4:6], parts[0][6:]]
    return parts


def _month(part: str) -> int:
    if part.isdecimal():
        return int(part)
    return next((i for i, names in enumerate(_MONTHS, 1) if part.startswith(tuple(names.split("|")))), 0)


def _day(year: str, month: str, day: str) -> date | None:
    if not (year.isdecimal() and day.isdecimal() and len(year) in (2, 4) and len(day) <= 2):
        return None
    full = int(year)
    if len(year) == 2:  # patent dates lie in the past
        full += 2000 if full <= date.today().year % 100 else 1900
    try:
        return date(full, _month(month), int(day)) if 1678 <= full <= 2200 else None
    except (ValueError, OverflowError):
        return None
