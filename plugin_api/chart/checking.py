"""The entailment model reads each passage before it is found, and can only lower it."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from indexer.prefilter.terms import stem
from plugin_api.chart.matching import Match
from plugin_api.chart.phrases import ORDINAL
from plugin_api.chart.rule import Rule

if TYPE_CHECKING:
    from reranker.models.entailment import Entailment, Judgment

SUSPECT, LIKELY, SURE = 0.1, 0.5, 0.9
"""Probabilities."""
FEW_WORDS, SHORT_ELEMENT = 2, 4
"""In telling words."""
MOST = 0.67
OPPOSITE = "The passage may say the opposite."
UNCONFIRMED = "The passage does not clearly say it."

_LINKS = re.compile(r"^(?:(?:and|or|wherein|whereby)\b\W*)+|(?:\W+(?:comprising|and))?\W*$")


def check(candidates: Sequence[Sequence[Match]], rule: Rule, model: "Entailment") -> None:
    """Takes the matches of each element. Where the best one fails, the next is checked."""
    while waiting := [
        (best, matches)
        for matches in candidates
        if not (best := rule.best(matches)).checked and rule.status(best) == "found"
    ]:
        pairs = [(match.passage.text, _statement(_agreed(match))) for match, _ in waiting]
        for (match, matches), pair, judgment in zip(waiting, pairs, model.judge(pairs), strict=True):
            # A passage that is little more than the element is also read the other way round.
            if _says_little_else(match):
                both = judgment.contradicts, model.judge([pair[::-1]])[0].contradicts
                match.says_opposite = min(both) > SURE and not match.lacks
                judgment = judgment._replace(contradicts=max(both))
            match.doubts = _doubts(match, judgment, [other for other in matches if other.checked], model)
            match.checked = True


def _doubts(match: Match, judgment: "Judgment", failed: list[Match], model: "Entailment") -> list[str]:
    if judgment.contradicts > SUSPECT:
        return [OPPOSITE if judgment.contradicts > LIKELY else UNCONFIRMED]
    # Where all else agrees, the model overlooks that a technical term is another: anode for cathode.
    rare = (model.is_rare(word) and model.is_rare(stem(word.lower())) for word in match.lacks)
    if len(match.lacks) <= FEW_WORDS and any(rare):
        return [UNCONFIRMED]
    # Silence shows no absence, and it does not outweigh a passage that has failed.
    if (match.reading.is_negative or failed or _lacks_much(match)) and judgment.entails < LIKELY:
        return [UNCONFIRMED]
    return [UNCONFIRMED] if any(one.lacks and {*one.lacks} <= {*match.lacks} for one in failed) else []


def _lacks_much(match: Match) -> bool:
    """The one word that a short element adds, as in "the plate is copper", or most words of a long one."""
    wanted = len(match.reading.stems)
    return len(match.lacks) > (0 if wanted <= SHORT_ELEMENT else wanted * MOST)


def _says_little_else(match: Match) -> bool:
    return 2 * len(match.passage.stems & match.reading.stems) >= len(match.passage.stems)


def _agreed(match: Match) -> str:
    """The element with the passage's values. They overlap its own, which the model would not see."""
    text = match.reading.text
    for value in match.values:
        text = re.sub(rf"(?<![\w.]){re.escape(value.claimed)}", value.disclosed or "", text, count=1)
    return text


def _statement(element: str) -> str:
    """As a sentence. A lone "first" is only the claim's label, and the model would take it for a count."""
    text = _LINKS.sub("", element).replace("said ", "the ")
    text = ORDINAL.sub("", text) if len(ORDINAL.findall(text)) == 1 else text
    return f"{text[:1].upper()}{text[1:]}."
