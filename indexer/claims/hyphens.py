"""Telling a word that a line's end parted, "sepa-rator", from one with its own hyphen, "lithium-ion"."""

import re
from collections.abc import Container
from functools import cache

_BROKEN_WORD = re.compile(r"\b([^\W\d_]{2,40}+)-\n(\f?)([^\W\d_A-Z]{2,40}+)([.,;:)]*+)")
_WORD_ENDING = re.compile(r"(?:ing|ed|er|ly|al|ous|ure|ity|ment|ance|ence|ble)s?")


def with_whole_words(text: str) -> str:
    """The text's own spelling of the word decides, or else a dictionary. A form feed moves behind it."""
    if not (breaks := [(head.lower(), tail) for head, _, tail, _ in _BROKEN_WORD.findall(text)]):
        return text
    rest = _BROKEN_WORD.sub(" ", text).lower()
    words = set(re.findall(r"\w+", rest))
    compounds = set(re.findall(r"\b(\w++)-(?=(\w+))", rest))

    def is_word(word: str) -> bool:
        return word in words or word in _dictionary()

    # Most word processors part no word unless they are told to.
    parts_words = any(head + tail in words or not is_word(tail) for head, tail in breaks)

    def is_parted(head: str, tail: str) -> bool:
        if (head, tail) in compounds:
            return False
        if head + tail in words or _WORD_ENDING.fullmatch(tail) or not is_word(tail):
            return True
        if is_word(head + tail):  # as "crosslinked" is, which may also be spelt with a hyphen
            return parts_words or min(len(head), len(tail)) < 4 or not is_word(head)
        return parts_words and len(tail) < 4 and not is_word(head)

    def join(broken: re.Match[str]) -> str:
        head, page_end, tail, marks = broken.groups()
        if is_parted(head.lower(), tail) and (
            tail not in ("and", "or", "to") or is_word(head.lower() + tail)
        ):
            return head + tail + marks + page_end
        return broken[0] if tail in ("and", "or", "to") else f"{head}-{tail}{marks}{page_end}"

    return _BROKEN_WORD.sub(join, text)


@cache
def _dictionary() -> Container[str]:
    from spellchecker import SpellChecker  # Loading it takes a third of a second.

    return SpellChecker().word_frequency.dictionary
