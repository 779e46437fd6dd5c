"""Numbers as DOCDB spells them, which Google's rows do too, in the spelling of the offices' own files."""

import re

from indexer.records.numbers import application_key, parse_id, usual_id

# An office may count its utility models and designs apart, with the same numbers as its patent applications.
_OWN_SERIES = {"U": "UM", "F": "DES"}
_ONE_SERIES = ("CN", "DE")


def publication(office: str, number: str, kind: str) -> str:
    if not number:
        return ""
    spaced = f"{office} {number} {kind}"
    return usual_id(spaced if parse_id(spaced) else office + number + kind)


def as_filed(key: str) -> str:
    """How an application is cited, so that its number is not taken for a publication's."""
    return key and f"{key}, as filed"


def application(office: str, number: str, kind: str, filed: str, original: str = "") -> str:
    """Two applications must never get one key, since that would join two families.

    `filed` is YYYYMMDD or empty, and `original` is the number as its office wrote it, where that is known.
    """
    if not number or number.endswith("X"):  # made up by the EPO, for a priority that was printed without one
        return ""
    if kind == "W":
        return application_key(f"{office}{number}W")
    if office == "US" and number.isdigit() and len(number) <= 8:
        # Before 2010, DOCDB wrote the serial and then the year, which reads like another series and serial.
        century = filed[:2] if filed.strip("0") else "20" if number[-2:] <= "12" else "19"
        number = f"{century}{number[-2:]}{number[:-2].zfill(7)}"
    if office == "US" and number.isdigit() and len(number) == 11:
        with_series = re.fullmatch(r"(?:US)?(\d\d)/?(\d{3}),?(\d{3})", original.replace(" ", ""))
        if with_series and number.endswith(with_series[2] + with_series[3]):
            return "US" + "".join(with_series.groups())
        return f"US{number}{'P' * (kind == 'P')}"
    if kind in ("", "A", "P") or office == "US" or (kind == "U" and office in _ONE_SERIES):
        return application_key(number, office)
    return application_key(number, office) + _OWN_SERIES.get(kind, kind)


def epodoc_application(text: str, original: str = "") -> str:
    """From the spelling with the year in front, which alone the Open Patent Services give for a priority."""
    if not (found := re.fullmatch(r"(?!WO)([A-Z]{2})(X?)(\w+?)([A-Z]?)", text)):
        return application_key(text)
    office, made_up, number, kind = found.groups()
    if office == "EP" and len(number) == 11:
        number = number[2:4] + number[5:]
    elif office == "JP" and len(number) == 11:
        number = number[:4] + number[5:]
    return application(office, number + made_up, kind, "", original)
