"""Cutting texts into the words and short phrases that could be another wording of something."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from indexer.prefilter.terms import STOP_WORDS
from indexer.records.language import is_plainly_english

MOST_WORDS = 3
MOST_CHARACTERS = 6
"""In Chinese and Japanese, where a run of katakana counts as one."""

_HAN, _KATAKANA = "\u3400-\u9fff", "\u30a1-\u30fa\u30fc"
# Hiragana and these characters are the function words of Japanese and Chinese.
_GRAMMAR = re.compile("[\u3041-\u309f的和与及或在将为是了该]|所述|一种|包括|前記")
_UNSPACED = re.compile(f"[{_HAN}{_KATAKANA}]+")
_UNSPACED_UNIT = re.compile(f"[{_HAN}]|[{_KATAKANA}]+")
_WORD_OR_MARK = re.compile(r"[^\W_]+(?:[-‐][^\W_]+){0,3}|\S|\n")
_ARTICLES = frozenset({"a", "an", "the", "said"})


@dataclass(slots=True)
class Wording:
    parts: tuple[str, ...]
    """Its telling words in lower case, or its pairs of characters. A word is its own only part."""
    spellings: list[str] = field(default_factory=list)
    """One for each time that it occurs."""
    texts: set[int] = field(default_factory=set)
    """The numbers of the texts that have it."""
    foreign: bool = False
    """Whether only foreign texts with spaces have it."""
    as_a_name: int = 0
    """How often it stands as the whole name of a thing, and not as a piece of one."""
    frames: set[tuple[str, int]] = field(default_factory=set)
    """What it stands in, such as "_ of battery", with the number of each text where it does."""

    @property
    def text(self) -> str:
        """Its usual spelling. Capitals are kept only where it never does without."""
        usual = Counter(self.spellings).most_common(1)[0][0]
        return usual.lower() if usual.lower() in self.spellings else usual


class Wordings(dict[str, Wording]):
    """By their text in lower case."""

    def __init__(self, texts: Sequence[str]) -> None:
        runs: list[tuple[int, str]] = []
        for number, written in enumerate(texts):
            text = _GRAMMAR.sub(",", unicodedata.normalize("NFKC", written).replace("\u00ad", ""))
            self._add_spaced(_UNSPACED.sub(",", text), number)
            runs += [(number, run) for run in _UNSPACED.findall(text)]
        self._add_unspaced(runs)

    def _add_spaced(self, text: str, number: int) -> None:
        """No wording runs over a punctuation mark, or over any function word but "of"."""
        written = [".", *_WORD_OR_MARK.findall(text), "."]
        lower = [word.lower() for word in written]
        joining, articles = frozenset({"of"}), _ARTICLES
        if is_foreign := len(lower) > 25 and not is_plainly_english(text):
            # In other languages, the short words in lower case are taken for the function words.
            short = (word for word in written if 1 < len(word) < 4 and word.isascii() and word.islower())
            joining = articles = frozenset(short)
        dull = STOP_WORDS | joining
        telling = [1 < len(word) <= 40 and word not in dull and not word.isdigit() for word in lower]
        for start in filter(telling.__getitem__, range(len(lower))):
            parts: tuple[str, ...] = ()
            for end in range(start + 1, min(start + MOST_WORDS + 1, len(lower))):
                if telling[end - 1]:
                    parts += (lower[end - 1],)
                    wording = self._add(" ".join(written[start:end]), parts, number)
                    wording.foreign = is_foreign and (wording.foreign or len(wording.spellings) == 1)
                    wording.as_a_name += lower[start - 1] in articles and (is_foreign or not telling[end])
                    if not (telling[start - 1] or telling[end]):
                        wording.frames.update((one, number) for one in _frames(lower, telling, start, end))
                elif lower[end - 1] not in joining:
                    break

    def _add_unspaced(self, runs: Sequence[tuple[int, str]]) -> None:
        """Every stretch is tried. It is a name if no one character always stands before it, or after it."""
        before, after = defaultdict[str, set[str]](set), defaultdict[str, set[str]](set)
        for number, run in runs:
            units = ["", *_UNSPACED_UNIT.findall(run), ""]
            for start in range(1, len(units) - 1):
                parts: tuple[str, ...] = ()
                for end in range(start + 1, min(start + MOST_CHARACTERS + 1, len(units))):
                    last, pair = units[end - 1], "".join(units[max(end - 2, start) : end])
                    parts += (last,) if len(last) > 1 else (pair,) if len(pair) == 2 else ()
                    if parts:
                        self._add(text := "".join(units[start:end]), parts, number)
                        before[text].add(units[start - 1])
                        after[text].add(units[end])
        for text in before:
            self[text].as_a_name = min(len(side) - 1 + ("" in side) for side in (before[text], after[text]))

    def _add(self, text: str, parts: tuple[str, ...], number: int) -> Wording:
        if not (wording := self.get(text.lower())):
            wording = self[text.lower()] = Wording(parts)
        wording.spellings.append(text)
        wording.texts.add(number)
        return wording


def _frames(words: list[str], telling: list[bool], start: int, end: int) -> Iterator[str]:
    """On each side, the words up to the nearest telling one, unless a punctuation mark comes first."""
    for places, frame in ((range(end, len(words)), "_ {}"), (range(start - 1, -1, -1), "{} _")):
        passed = ""
        for place in places[:3]:
            if telling[place]:
                yield frame.format(passed + words[place])
            if telling[place] or not words[place].isalpha():
                break
            passed += "" if words[place] in _ARTICLES else f"{words[place]} "
