"""The abbreviations of a phrase, and what it stands for if it is one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence

from indexer.prefilter.terms import STOP_WORDS, stem
from indexer.words import words

_IN_BRACKETS = re.compile(r"\(([^(),;\n]{2,80})[),;]")
_SHORT = re.compile(r"\b(?=\w*[A-Z]\w*[A-Z])[A-Za-z0-9]{2,10}\b")
_MOST = 3


def counterparts(phrases: Sequence[str], texts: Sequence[str]) -> list[str]:
    """The commonest first. Initials count wherever they stand in capitals, and others where explained."""
    asked = {_stems(phrase) for phrase in phrases}
    initials = {letters for phrase in phrases for letters in _initials(phrase)}
    found: Counter[str] = Counter()
    for written in texts:
        text = unicodedata.normalize("NFKC", written)
        for short, long in _explained(text):
            if _stems(long) in asked:
                found[short] += 1
            elif _stems(short.removesuffix("s")) in asked or _stems(short) in asked:
                found[long] += 1
        found.update(sorted({short for short in _SHORT.findall(text) if short.lower() in initials}))
    return [text for text, _ in found.most_common(_MOST)]


def _explained(text: str) -> Iterator[tuple[str, str]]:
    """From "state of charge (SOC)" and "SOC (state of charge)", as in Schwartz and Hearst (2003)."""
    for bracket in _IN_BRACKETS.finditer(text):
        inside = bracket[1].strip()
        before = re.split(r"[.,;:()\n]", text[max(bracket.start() - 120, 0) : bracket.start()])[-1].strip()
        short, long = (inside, before) if _is_short(inside) else (before.rpartition(" ")[2], inside)
        start = _start_of(short, long) if _is_short(short) else None
        if start is not None and re.fullmatch(r"[\w '/-]+", long[start:]):
            yield short, long[start:]


def _is_short(text: str) -> bool:
    return bool(_SHORT.fullmatch(text.replace("-", "")))


def _start_of(short: str, long: str) -> int | None:
    """The shortest end of `long` that has the letters of `short` in order, and begins a word with them."""
    first, *rest = filter(str.isalnum, short.lower())
    lower, place = long.lower(), len(long)
    for letter in reversed(rest):
        if (place := lower.rfind(letter, 0, place)) < 0:
            return None
    starts = [found.start() for found in re.finditer(rf"\b{first}", lower[:place])]
    return starts[-1] if starts and len(long[starts[-1] :].split()) <= len(short) + 2 else None


def _initials(phrase: str) -> set[str]:
    every = words(phrase)
    telling = [word for word in every if word not in STOP_WORDS]
    return {"".join(word[0] for word in some) for some in (every, telling) if len(some) > 1}


def _stems(text: str) -> tuple[str, ...]:
    return tuple(map(stem, words(text)))
