"""Telling a word that a line's end parted, "sepa-rator", from one with its own hyphen, "lithium-ion"."""

import re
from collections.abc import Container
from functools import cache

_BROKEN_WORD = re.compile(r"\b([^\W\d_]{2,40}+)-\n(\f?)([^\W\d_]{2,40}+)([.,;:)]*+)")
_WORD_ENDING = re.compile(r"(?:ing|ed|er|ly|al|ous|ure|ity|ment|ance|ence|ble)s?")
_AFTER_A_HANGING_HYPHEN = ("and", "or", "to")  # heat- and light-resistant


def with_whole_words(text: str) -> str:
    """The text's own spelling of the word decides, or else a dictionary. A form feed moves behind it."""
    if not (breaks := [(head.lower(), tail.lower()) for head, _, tail, _ in _BROKEN_WORD.findall(text)]):
        return text
    rest = _BROKEN_WORD.sub(" ", text).lower()
    words = set(re.findall(r"\w+", rest))
    compounds = set(re.findall(r"\b(\w++)-(?=(\w+))", rest))

    def is_word(word: str) -> bool:
        return word in words or word in dictionary()

    # Most word processors part no word unless they are told to.
    parts_words = any(is_word(head + tail) and not is_word(tail) for head, tail in breaks)

    def is_parted(head: str, tail: str) -> bool:
        whole = head + tail.lower()
        if (head, tail.lower()) in compounds:
            return False
        if not tail.islower() or tail in _AFTER_A_HANGING_HYPHEN:
            return not tail.istitle() and len(whole) > 4 and is_word(whole)
        if whole in words or _WORD_ENDING.fullmatch(tail):
            return True
        if is_word(whole):  # as "crosslinked" is, which may also be spelt with a hyphen
            return parts_words or not all(len(half) > 3 and is_word(half) for half in (head, tail))
        if len(tail) < 4:
            return not (is_word(head) and is_word(tail))
        # No dictionary has all the words of a patent, but "sealable" starts with one.
        return not any(is_word(tail[:end]) for end in range(4, len(tail) + 1))

    def join(broken: re.Match[str]) -> str:
        head, page_end, tail, marks = broken.groups()
        if is_parted(head.lower(), tail):
            return head + tail + marks + page_end
        return broken[0] if tail in _AFTER_A_HANGING_HYPHEN else f"{head}-{tail}{marks}{page_end}"

    return _BROKEN_WORD.sub(join, text)


@cache
def dictionary() -> Container[str]:
    from spellchecker import SpellChecker  # Loading it takes a third of a second.

    return SpellChecker().word_frequency.dictionary
