"""What people and programs write where they have no value."""

import re

_BLANK = (
    r"|-+|[–—?]|\.{1,3}|#?n/?a|n\.[ad]\.|nan|nat|null|none|unknown|\\n|tbd|not (?:available|applicable)\.?"
)
_NO_VALUE = re.compile(_BLANK, re.IGNORECASE)
# A column called "Full Text" may only say whether there is one, or where, and "Claims" how many.
_NO_TEXT = re.compile(
    rf"{_BLANK}|yes|no|true|false|ja|nein|oui|non|[yn]|\d{{1,4}}|https?://\S+|(?:un)?available"
    r"|\W?(?:no )?(?:title|abstract|claims|description|(?:full )?text)(?: is)?(?: not)? (?:un)?available\W*"
    r"|\W?no (?:title|abstract|claims|description|(?:full )?text)\W*",
    re.IGNORECASE,
)


def is_blank(value: str) -> bool:
    return bool(_NO_VALUE.fullmatch(value.strip()))


def is_no_text(text: str) -> bool:
    return len(text) < 500 and bool(_NO_TEXT.fullmatch(text.strip()))
