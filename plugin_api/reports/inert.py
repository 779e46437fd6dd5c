"""Text without the characters that a terminal obeys, or that reverse what follows them."""

import re

_ABOVE_ASCII = "\x80-\x9f\u202a-\u202e\u2066-\u2069"
_CONTROL = re.compile(f"[\x00-\x1f\x7f{_ABOVE_ASCII}\ufffe\uffff]")  # XML forbids the last two.
_RAW_IN_JSON = re.compile(f"[{_ABOVE_ASCII}]")


def inert(text: str, keep: str = "") -> str:
    """Each becomes a space. Titles, ids and file names may hold any."""
    return _CONTROL.sub(lambda found: found[0] if found[0] in keep else " ", text)


def inert_lines(text: str) -> str:
    return inert(text, keep="\n\t")


def inert_json(text: str) -> str:
    """The same JSON value, with each of them escaped."""
    return text if text.isascii() else _RAW_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
