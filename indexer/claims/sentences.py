"""Where a sentence ends, in text that is full of abbreviations."""

import re
from itertools import pairwise

FINITE_VERB = re.compile(r"\b(?:is|are|has|can|will|[a-z]{2,}[^s\W]s (?:the|an?|it|its|each))\b")

_STOP = re.compile(r"[.!?][)\]”\"]?\s+(?=[A-ZÀ-ÖА-ЯÜ가-힣(\[“\"])|[。！？]\s*+(?=\w)")
_ABBREVIATION = re.compile(
    r"(?:(?<![\w°/%-])(?<![\d°] )[A-Za-z]"
    r"|\b(?i:figs?|nos?|pat|ser|appl?|pub|al|eqs?|refs?|approx|cf|vs|inc|corp|ltd|dr|st|spp?|var|wt|vol"
    r"|mol|seq|seq\. id))$"
)


def sentence_starts(text: str) -> list[int]:
    stops = _STOP.finditer(text)
    return [0, *(s.end() for s in stops if not _ABBREVIATION.search(text, max(0, s.start() - 7), s.start()))]


def sentences(text: str) -> list[str]:
    parts = (text[start:end].strip() for start, end in pairwise([*sentence_starts(text), len(text)]))
    return [part for part in parts if part]
