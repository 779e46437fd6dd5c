"""The small files that searchers write themselves: a claim, or a list of numbers."""

import re

from indexer.errors import InputError
from indexer.numbers import canonical_id, parse_id

MAX_BYTES = 20 << 20
# A comma before three digits is inside a number: US 7,654,321.
_BETWEEN = re.compile(r"[\n\r\t;|]|,(?!\d{3}(?!\d))")
_BEFORE_OFFICE = re.compile(
    r"(?<=[\dA-Z)]) +(?:OR +)?(?=(?!RE|PP|OR)[A-Z]{2}[ -]?[A-Z]{0,2}\d)", re.IGNORECASE
)


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    if len(data) > MAX_BYTES:
        raise InputError(f"{name} is over the limit of {MAX_BYTES >> 20} MB.")
    text = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if text is None or data.startswith((b"PK\x03\x04", b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is not plain text. Save it as a .txt file.")
    return str(text)


def split_numbers(text: str) -> list[str]:
    """The ids in a typed list. One that is no patent number, such as a paper's, is kept whole."""
    ids = []
    for entry in filter(None, (part.strip(" \"'\ufeff\xa0") for part in _BETWEEN.split(text))):
        parts = _BEFORE_OFFICE.split(" ".join(entry.split()))
        ids += parts if not parse_id(entry) and all(map(parse_id, parts)) else [entry]
    return list(dict.fromkeys(map(canonical_id, ids)))


def numbers_in(data: bytes, name: str) -> list[str]:
    return split_numbers(decode(data, name))
