"""Publication and application numbers: every usual spelling of one number gives the same string."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

# WIPO ST.3 codes of the offices that publish, former ones included.
OFFICES = frozenset(
    re.findall(
        r"\w\w",
        "AM AP AR AT AU BA BE BG BR BY CA CH CL CN CO CR CS CU CY CZ DD DE DK DO DZ EA EC EE EG EM EP ES FI "
        "FR GB GC GE GR GT HK HN HR HU ID IE IL IN IS IT JO JP KE KG KR KZ LT LU LV MA MC MD ME MN MO MT MW "
        "MX MY NI NL NO NZ OA PA PE PH PL PT RO RS RU SA SE SG SI SK SM SU SV TH TJ TN TR TT TW UA US UY UZ "
        "VN WO YU ZA ZM ZW",
    )
)
_NEVER_ZERO_LED = frozenset(("AT", "AU", "BE", "CA", "CH", "CN", "DE", "ES", "FR", "RU", "SU"))
_LONGEST = 80
_DASHES = dict.fromkeys(map(ord, "‐‑‒–—−ー_"), "-") | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff"))
_WORDS = re.compile(r"\b(?:PATENT|PAT|PUBLICATION|PUB|APPLICATION|APPL?|SERIAL|SER|(?<=.)NO|NO(?=\.))\b\.?|#")
_PUBLICATION = re.compile(
    r"(?P<office>[A-Z]{2})[ ,/-]?(?:(?P<early>[ABCUT]\d?)-)?(?:0+(?=[A-Z]+\d{3}))?"
    r"(?P<series>[A-Z]{0,3})\.?[ -]?"
    r"(?P<digits>\d(?:\.\d{3}\.\d{3})?(?:[ ,/-]{0,3}\d|[A-Z]{2}\d{4})*)"
    r"[ ,.-]{0,3}(?:NW)?\(?(?P<kind>[A-Z]\d?)?\)?"
)
_US_SERIES = {"": "", "D": "D", "DES": "D", "RE": "RE", "PP": "PP", "H": "H", "T": "T", "X": "X"}
_US_SERIES_OF_KIND = {"E": "RE", "S": "D", "P": "PP", "H": "H"}
# Spellings that only the US uses, and that its searchers write without the country.
_ONLY_US = re.compile(
    r"(?:\d\d?,\d{3},\d{3}|(?:RE|PP|DES|D)\.? ?\d{1,3},\d{3}|RE ?\d{5}|20\d\d/\d{7})(?![\d,/])"
)
_US_APPLICATION = re.compile(r"\d\d/\d{3},?\d{3}")
_JAPANESE_KINDS = {
    "特開": "A", "特表": "A", "特公": "B", "特許": "B", "実開": "U", "実表": "U", "登録実用新案": "U",
    "実登": "U", "実公": "Y",
}  # fmt: skip
_JAPANESE = re.compile(
    rf"(?:JP ?)?({'|'.join(_JAPANESE_KINDS)}) ?第? ?([平昭HS]?)[成和]? ?([\d ,-]+)号?(?:公報)?"
)
# The longer spellings of some search sites, each with the usual one.
_LONG_SPELLINGS = {
    r"USPN?(\d\d?,\d{3},\d{3})": r"US\1",
    r"JP0{3}(\d{7})([A-Z]\d?)?": r"JP\1\2",
    r"KR(?!19[89]\d001)(\d{7})0000([BY]\d?)": r"KR\1\2",  # but not number 10000 of a year
    r"再公?表(?:特許)?(?:WO)?(?:19)?([7-9]\d)[/-](\d{5,6})号?": r"JP WO19\1/\2 A1",
    r"再公?表(?:特許)?(?:WO)?(?:20)?([0-6]\d)[/-](\d{5,6})号?": r"JP WO20\1/\2 A1",
    r"国際公開第?(?:WO)?(\d\d(?:\d\d)?/\d{5,6})号?": r"WO\1",
    r"実全([平昭]\d\d?-\d{1,6})": r"実開\1",
    r"([特実][開表公許][^(]+)\([PU]\d[\d-]*[A-Z]?\)": r"\1",
}
_US_SERIES_STARTS = ("1935", "1948", "1960", "1970", "1979", "1987", "1993", "1998", "2001-12")  # of 02 to 10
_PCT = re.compile(r"(?:[A-Z]{2} ?)??PCT[ /-]?([A-Z]{2})[ /-]?(\d{4}(?=[ /-]?\d{5})|\d\d)[ /-]?(\d{1,6})")


class Number(NamedTuple):
    office: str
    serial: str
    kind: str


@lru_cache(maxsize=1 << 16)
def parse_id(text: str) -> Number | None:
    """The parts of a publication number, or None for an id that is not one."""
    if len(text) > _LONGEST or not (found := _PUBLICATION.fullmatch(_with_office(_tidy(text)))):
        return None
    office, series, kind = found["office"], found["series"], found["kind"] or found["early"] or ""
    if office == "US" and _US_APPLICATION.fullmatch(found["digits"]):
        return None  # Its digits are also those of an unrelated patent.
    groups = re.findall(r"[\dA-Z]+", re.sub(r"[,.]", "", found["digits"]))
    if len(padded := "".join(groups)) == 12 and padded[0] == "0":  # as the German office writes every number
        groups = [padded.lstrip("0") or "0"]
    if office == "JP" and series in ("A", "B", "U"):  # JPA2003213001
        series, kind = "", kind or series
    serial = _serial(office, series, groups, kind[:1]) if office in OFFICES else None
    return Number(office, serial, kind) if serial else None


def canonical_id(text: str) -> str:
    """Country, number and kind without spaces. An id that is no patent number is kept as given."""
    number = parse_id(text)
    return "".join(number) if number else text.strip()


def usual_id(text: str) -> str:
    """Like `canonical_id`, but also for the longer spellings, such as JP0004555002B2 or 再表2019/900002.

    A store may hold a record under one of those, so `canonical_id` has to leave them as they are.
    """
    id = canonical_id(text)
    packed = unicodedata.normalize("NFKC", id[:_LONGEST]).translate(_DASHES).replace(" ", "")
    for spelling, usual in _LONG_SPELLINGS.items():
        if found := re.fullmatch(spelling, packed):
            return canonical_id(found.expand(usual))
    return id


def without_kind(id: str) -> str:
    number = parse_id(id)
    return number.office + number.serial if number else id.strip()


def is_row_number(id: str) -> bool:
    """Whether an id is of the kind with which a list counts its entries: 7, D1, doc-007, B."""
    return bool(re.fullmatch(r"\d{1,6}|\D{1,8}0*\d{1,3}|[A-Za-z]{1,2}", id)) and not parse_id(id)


def lookup_numbers(typed: str) -> list[str]:
    """The numbers, without kind code, under which to look for what a user typed."""
    return [without_kind(id) for id in _meanings(typed)]


def matching_ids(typed: str, stored: Sequence[str]) -> list[str]:
    """The stored ids that a typed number means. Without a kind code, it means every kind."""
    for id in _meanings(typed):
        number = without_kind(id)
        kinds = [other for other in stored if without_kind(other) == number]
        if id != number and id in kinds:
            return [id]
        alike = [other for other in kinds if other.startswith(id) or id.startswith(other)]
        # A US number is given to one patent only, so a wrong kind code can mean no other.
        if found := alike or (kinds if id.startswith("US") else []):
            return found
    return []


def publication_number(typed: str) -> Number | None:
    """What to ask an office for, or None if that is no publication number. Bare digits are a US number."""
    if re.fullmatch(r"\d{1,4}[./-]\d\d?[./-]\d{1,4}|(?:19|20)\d{6}", typed.strip()):
        return None  # a date, as a list may have beside each number
    number = parse_id(_meanings(typed)[-1])
    return number if number and number.serial.isascii() and len(number.serial) <= 15 else None


def _meanings(typed: str) -> list[str]:
    """Bare digits may be a paper's id. Where they are not, they are a US number."""
    id = canonical_id(typed)
    bare = len(id) <= _LONGEST and re.fullmatch(
        r"(?:\d[ ./-]?){7,11}(?:[A-Z]\d?)?|(?:D|PP)\d{4,7}", _tidy(id)
    )
    return [id, canonical_id(f"US {_tidy(id)}")] if bare else list(dict.fromkeys([id, usual_id(id)]))


def publication_id(office: str, number: str, kind: str = "") -> str:
    """From the separate fields of an office's file, whose number may repeat the country or the kind."""
    if not number:
        return ""
    if not number.startswith(("WO", office or "WO")):
        number = f"{office} {number}"
    found = parse_id(f"{number} {kind}") or parse_id(number)
    return "".join(found) if found else f"{number} {kind}".strip()


def us_application(number: str, filed: str | None) -> str:
    """Older files leave out the series, without which a serial number recurs every few years."""
    if filed and re.fullmatch(r"[\d,]{1,7}", number) and len(number.replace(",", "")) <= 6:
        number = f"{bisect_right(_US_SERIES_STARTS, filed) + 1}/{number}"
    return application_key(number, "US")


def application_key(text: str, office: str = "") -> str:
    """An application number without separators or check digit; `office` is for one that names none.

    Application and publication numbers overlap (US12207575 is one of each), so never compare across them.
    """
    if len(text) > _LONGEST:
        return text.strip()
    text = _tidy(text)
    if found := _PCT.match(text):
        return f"PCT/{found[1]}{_year(found[2])}/{found[3].zfill(6)}"
    if found := re.fullmatch(r"WO ?(\d{4}) ?([A-Z]{2}) ?(\d{5,6})(?: ?[AW])?", text):
        return f"PCT/{found[2]}{found[1]}/{found[3].zfill(6)}"
    if found := re.fullmatch(r"(?:WO ?)?([A-Z]{2}) ?(\d{4}(?=\d{6})|\d\d)(\d{5,6}) ?W", text):
        return f"PCT/{found[1]}{_year(found[2])}/{found[3].zfill(6)}"
    text = re.sub(r"^特願 ?(?=(?:19|20)\d\d-)", "JP", text)
    if text[:2] in OFFICES:
        office, text = text[:2], text[2:].strip(" -")
    elif not office and _US_APPLICATION.fullmatch(text):
        office = "US"
    if office == "US" and re.fullmatch(r"\d{11}P", text):
        return office + text  # year and serial, which a provisional may share with another application
    text = re.sub(r"\.[\dX]$", "", re.sub(r"(?<=\d)[ -]?\(?[APUF]\)?$", "", text))
    if office == "US" and (found := re.fullmatch(r"(\d\d?)/([\d,]+)", text)):
        return f"US{found[1].zfill(2)}{found[2].replace(',', '').zfill(6)}"
    if office == "JP" and (found := re.fullmatch(r"P? ?((?:19|20)\d\d)[ /-](\d{1,6})", text)):
        return f"JP{found[1]}{found[2].zfill(6)}"
    serial = re.sub(r"\W", "", text)
    if office == "US" and serial.isdigit() and len(serial) in (7, 12):
        serial = serial.zfill(8)[-8:]  # twelve digits are the filing year, then series and serial
    return office + serial if serial else ""


def printed_application(key: str) -> str:
    """An application number as its office prints it, so that it cannot be taken for a patent's."""
    return re.sub(r"^US(\d\d)(\d{3})(\d{3})$", r"US \1/\2,\3", key)


def _with_office(text: str) -> str:
    """A national spelling that implies its office, in the usual order of office, number and kind."""
    if found := _JAPANESE.fullmatch(text):
        era = {"平": "H", "昭": "S"}.get(found[2], found[2])
        return f"JP {era}{found[3].strip()} {_JAPANESE_KINDS[found[1]]}"
    return f"US {text}" if _ONLY_US.match(text) else text


def _tidy(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).translate(_DASHES).upper().strip()
    return " ".join(_WORDS.sub(" ", re.sub(r"^U\. ?S\.?", "US ", text)).split())


def _year(digits: str) -> str:
    """The PCT began in 1978."""
    return digits if len(digits) == 4 else ("19" if digits >= "78" else "20") + digits


def _serial(office: str, series: str, groups: list[str], kind: str) -> str | None:
    digits = "".join(groups)
    if office == "US":
        is_one = digits.isdigit() and len(digits.lstrip("0")) <= 12 and series in _US_SERIES
        return _us_serial(series, groups, kind) if is_one else None
    if office == "EP":
        return digits.lstrip("0").zfill(7) if digits.isdigit() and not series else None
    if len(digits) < 5 and not (office in ("WO", "JP") and len(digits) > 2):
        return None
    if office == "WO" and not series:
        dated = len(groups) == 2 and len(groups[0]) in (2, 4)
        width = len(groups[0]) if dated else 4 if len(digits) > 8 else 2
        if dated or len(digits) > 6:
            return _year(digits[:width]) + digits[width:].lstrip("0").zfill(6)
    if office == "JP":
        return _japanese_serial(series, groups, kind)
    if office == "KR" and not series:
        return _korean_serial(digits, kind)
    if office == "EA" and not series:
        return digits.lstrip("0").zfill(6)
    # Up to seven digits, some offices' numbers begin with the year, as in BR0012345.
    if not series and (len(digits) > 7 or office in _NEVER_ZERO_LED):
        return digits.lstrip("0")
    return series + digits


def _korean_serial(digits: str, kind: str) -> str:
    """An application's publication is its year and seven digits. A registration opens with 10 or 20."""
    if len(digits) in (12, 13) and digits[:2] in ("10", "20"):
        digits = digits[2:]
    if len(digits) == 10 and digits[:2] in ("19", "20"):
        return digits[:4] + digits[4:].zfill(7)
    if len(digits) in (6, 7) and kind in ("B", "Y"):
        return ("10" if kind == "B" else "20") + digits.zfill(7)
    return digits


def _us_serial(series: str, groups: list[str], kind: str) -> str:
    digits = "".join(groups).lstrip("0")
    with_year = len(digits) in (10, 11) or (len(groups) == 2 and len(groups[0]) == 4)
    if not series and with_year and digits.startswith("20"):
        return digits[:4] + digits[4:].zfill(7)
    return (_US_SERIES[series] or _US_SERIES_OF_KIND.get(kind, "")) + (digits or "0")


def _japanese_serial(series: str, groups: list[str], kind: str) -> str:
    """Before 2000 the year is that of the Shōwa or Heisei era, whose letter is often left out."""
    digits = "".join(groups)
    if len(groups) > 1 and len(groups[0]) not in (1, 2, 4):  # its first group is no year
        digits = digits.lstrip("0") or "0"
        groups = [digits]
    # A short number of kind A has a year of one digit. No examined publication has so high a serial.
    if not series and len(groups) == 1 and len(digits) == 7 and kind == "A":
        digits = "0" + digits
    elif not series and kind == "B" and re.fullmatch(r"0\d[2-9]\d{5}", digits):
        return digits.lstrip("0")
    width = len(groups[0]) if len(groups) == 2 else 4 if len(digits) > 8 else 2
    if not series and width == 4 and digits.isdigit() and 1926 <= (western := int(digits[:4])) < 2000:
        era = f"H{western - 1988:02}" if western > 1988 else f"S{western - 1925:02}"
        return era + digits[4:].lstrip("0")
    if not series and width == 4:
        return digits[:4] + digits[4:].zfill(6)
    dated = len(groups) == 2 or len(digits) == 8
    if series in ("H", "S", "HEI", "SHO") or (not series and dated):
        year = digits[:width].zfill(2)
        if width <= 2:
            return (series[:1] or ("H" if year <= "12" else "S")) + year + digits[width:].lstrip("0")
    return series + digits if series else digits.lstrip("0")
