"""Mending what OCR makes of a claim's number or reference. Either mistake would change what is searched."""

import re
from difflib import SequenceMatcher

from indexer.claims.hyphens import dictionary

_NUMBER = re.compile(r"^[lI]\.(?= An? (?s:.{0,5000}?)\n2\. )|(?<=\.\n)(\d{1,3}),(?= (?:An?|The) )", re.M)
_BEFORE_A_NUMBER = re.compile(r"(?<=\b(?:of|to|in|ol|lo)\s)[cde]\w{3,5}(?=\s\d{1,3}\b)")


def without_misreadings(claims: str) -> str:
    """Such as "l." for "1.", "3," for "3.", and "of clairn 2"."""
    return _BEFORE_A_NUMBER.sub(_as_the_word_claim, _NUMBER.sub(lambda found: f"{found[1] or 1}.", claims))


def _as_the_word_claim(found: re.Match[str]) -> str:
    word = found[0]
    is_alike = not word.startswith("claim") and SequenceMatcher(None, word, "claim").ratio() > 0.5
    return "claim" if is_alike and word not in dictionary() else word
