"""The one rule that splits text into words, for documents and queries, on every store.

A word is a run of letters and digits, without case or accents; each Chinese or Japanese character is a word.
A voiced kana is not its plain one: ガス is gas, and カス is dregs.
The engines get text that is already split, so their own rules never apply.
"""

import re
import string
import unicodedata
from functools import cache

# Longer runs are gene sequences and the like. Elasticsearch would split them at 255 characters.
MAX_LETTERS = 100

_NOT_ASCII = re.compile(r"[^\x00-\x7f][^\x00-\x7f]*")  # twice as quick as with +
_SEPARATORS = bytes(c for c in range(128) if not chr(c).isalnum())
_ASCII_RULE = bytes.maketrans(
    string.ascii_uppercase.encode() + _SEPARATORS, string.ascii_lowercase.encode() + b" " * len(_SEPARATORS)
)
SHAPE = b"x" * 32 + b" " + b"x" * 223
"""Turns all but spaces into x, so that words can be counted and measured without splitting the text."""
_TOO_LONG = re.compile(rf"(?<![^ ])([^ ]{{{MAX_LETTERS}}})[^ ]+")
# Unicode gives these letters no decomposition.
_PLAIN = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i"})
_INVISIBLE = "\u00ad\u200c\u200d\u2060\ufeff"
# They make another letter of a kana, and half-width text writes them apart from it.
_VOICED = re.compile("[\u3041-\u30ff\uff66-\uff9d][\u3099-\u309c\uff9e\uff9f]")


def fold(text: str) -> str:
    """The text in lower case and without accents, with a space for all that separates words."""
    return fold_to_bytes(text).decode()


def fold_to_bytes(text: str) -> bytes:
    """The same in UTF-8, whose words are quicker to split and to look up."""
    if not text.isascii():
        text = _NOT_ASCII.sub(_fold_stretch, text)
    folded = text.encode().translate(_ASCII_RULE)
    if b"x" * (MAX_LETTERS + 1) in folded.translate(SHAPE):  # far quicker than the pattern
        return _TOO_LONG.sub(r"\1", folded.decode()).encode()
    return folded


def words(text: str) -> list[str]:
    return fold(text).split()


def _fold_stretch(stretch: re.Match[str]) -> str:
    return "".join(map(_fold_character, unicodedata.normalize("NFC", _VOICED.sub(_voiced, stretch[0]))))


def _voiced(pair: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", unicodedata.normalize("NFKD", pair[0]).replace(" ", ""))


@cache
def _fold_character(character: str) -> str:
    if character in _INVISIBLE or unicodedata.category(character).startswith("M"):
        return ""
    if not character.isalnum():
        return " "
    if "HANGUL" in (name := unicodedata.name(character, "")):
        return character
    unspaced = name.startswith(("CJK", "HIRAGANA", "KATAKANA", "HALFWIDTH KATA"))
    parts = unicodedata.normalize("NFKC" if unspaced else "NFKD", character).casefold().translate(_PLAIN)
    plain = "".join(c if c.isalnum() else " " for c in parts if not unicodedata.category(c).startswith("M"))
    return f" {' '.join(plain)} " if unspaced else plain
