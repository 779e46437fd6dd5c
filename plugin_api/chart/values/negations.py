"""What a sentence says is absent, and whether a passage agrees with an element about it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice, takewhile
from typing import Literal

from indexer.prefilter.terms import stem
from plugin_api.api.chart import ValueComparison
from plugin_api.chart.phrases import HOLDS, Phrase, holder, phrases, stems_of, subject
from plugin_api.chart.values.quantities import quantities

MOST_NEGATIONS = 20
"""Read in one sentence."""

_COMPARES = (
    r"(?! (?:be )?(?:\w+er than|more|less|above|below|(?:to )?exceed|only|limited|shown|necessarily"
    r"|longer|\d))"
)
NEGATION = re.compile(
    r"\b(?:(?P<thing>free (?:of|from)|devoid of|without|(?:in (?:the )?)?absence of|lack(?:s|ing|ed| of)?"
    r"|exclud(?:es|ing)"
    rf"|neither|no(?= [a-z]|(?-i: [A-Z][a-z]?\b))|not (?:{HOLDS}|us(?:e|ing)|requir\w+|need)){_COMPARES}"
    r"|(?P<earlier>(?<=-)free\b(?! of| from)|(?:is|are|was|were|being) (?:\w+ly )?"
    r"(?:absent|omitted|excluded|not (?:present|used|added|included|contained|required|needed)))"
    rf"|(?P<verb>(?:can)?not|never){_COMPARES})\b"
    r"|\b(?P<quality>non(?:[- ]|(?=[a-z]{4})))(?!transitory|limiting|etheless|a[nd]|[eo]n|yl|sense)",
    re.IGNORECASE,
)
_BEFORE_THING = re.compile(r" ?(?:(?:an?|any|the|said|use|using|need|for|of|be|being|first|second|\w+ly) )*")
_NEXT_IN_LIST = re.compile(r", |(?P<last>,? (?:and/or|and|n?or) (?:(?:of|an?|any) )?)")
_CONDITION = re.compile(
    r"\b(?:if|when|whether|unless|until)\b[^,;]*$|\b(?:with|or) (?:(?:or|and) )?$", re.IGNORECASE
)
_HEDGE = re.compile(
    r"\b(?:optional\w*|may|might|if|whether|instead|rather than|unlike|replac\w+|avoid\w*|remov\w+"
    r"|eliminat\w+|traces?"
    r"|impurit\w+|compar\w+|controls?|conventional\w*|expensive|toxic|either|with (?:or|and) without)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Absence:
    text: str
    stems: tuple[str, ...]
    """Of what is absent."""
    kind: Literal["thing", "quality", "verb"]
    bearer: frozenset[str]
    """The stems of what lacks it."""
    objects: frozenset[str]
    """What a denied verb acts on: "pump" in "is not connected to the pump"."""
    start: int
    supposed: bool


@lru_cache(maxsize=4096)
def absences(sentence: str) -> tuple[Absence, ...]:
    cues = islice(NEGATION.finditer(sentence), MOST_NEGATIONS)
    return tuple(absence for cue in cues for absence in _absent_after(sentence, cue))


def compare_absence(
    claimed: Absence, element: str, sentences: Sequence[str], context: frozenset[str]
) -> ValueComparison:
    """`context` has the stems of the element and of its antecedents."""
    found = [one for sentence in sentences for one in _mentions(claimed, sentence, context)]
    # An element with "a porous layer and a non-porous layer" does not conflict with a porous layer.
    if any(set(claimed.stems) <= set(phrase.stems) for phrase in _affirmed(element)):
        found = [one for one in found if one.outcome != "conflicts"]
    order = ("overlaps", "conflicts", "unclear")
    missing = ValueComparison(claimed=claimed.text, outcome="missing")
    return min(found, key=lambda one: order.index(one.outcome), default=missing)


def denials(element: str, sentences: Sequence[str], context: frozenset[str]) -> Iterator[ValueComparison]:
    """Where the passage denies what the element asks for, and nowhere affirms it."""
    denied = [(sentence, absence) for sentence in sentences for absence in absences(sentence)]
    asked = _affirmed(element) if denied else []
    for sentence, absence in denied:
        stems = set(absence.stems)
        wanted = next((phrase for phrase in asked if stems <= set(phrase.stems)), None)
        if wanted and not any(stems <= set(p.stems) for other in sentences for p in _affirmed(other)):
            about_the_same = bool(absence.bearer & context) and absence.objects <= context
            sure = about_the_same and not absence.supposed and not _HEDGE.search(sentence)
            claimed = element[wanted.start : wanted.end]
            yield ValueComparison(
                claimed=claimed, disclosed=absence.text, outcome="conflicts" if sure else "unclear"
            )


def _absent_after(sentence: str, cue: re.Match[str]) -> Iterator[Absence]:
    supposed = bool(_CONDITION.search(sentence[max(0, cue.start() - 150) : cue.start()]))
    following = phrases(sentence, cue.end(), cue.end() + 300)
    adjoining = (
        following[:1]
        if following and _BEFORE_THING.fullmatch(sentence, cue.end(), following[0].start)
        else []
    )
    if cue["earlier"]:
        for last in phrases(sentence, max(0, cue.start() - 100), cue.start())[-1:]:
            suffix = cue["earlier"].lower() == "free"
            start = (
                last.start + len(re.sub(r"\w+$", "", sentence[last.start : last.end]))
                if suffix
                else last.start
            )
            bearer = stems_of(adjoining) or subject(sentence, start) if suffix else stems_of(following[:1])
            stems = last.stems[-1:] if suffix else last.stems
            yield Absence(sentence[start : cue.end()], stems, "thing", bearer, frozenset(), start, supposed)
        return
    bearer = subject(sentence, cue.start())
    if not adjoining:
        return
    first = adjoining[0]
    if cue["quality"]:
        word = re.split(r"\W", sentence[first.start : first.end])[0]
        text = sentence[cue.start() : first.start + len(word)]
        yield Absence(
            text,
            first.stems[:1],
            "quality",
            frozenset(first.stems[1:]) or bearer,
            frozenset(),
            first.start,
            supposed,
        )
    elif cue["verb"]:
        objects = [
            p for p in following[1:2] if not re.search(r"[,;]|\b(?:and|but)\b", sentence[first.end : p.start])
        ]
        text = sentence[cue.start() : [first, *objects][-1].end]
        yield Absence(text, first.stems, "verb", bearer, stems_of(objects), first.start, supposed)
    else:
        for member in _listed(sentence, following):
            text = f"{sentence[cue.start() : first.start]}{sentence[member.start : member.end]}"
            yield Absence(text, member.stems, "thing", bearer, frozenset(), member.start, supposed)


def _listed(sentence: str, following: list[Phrase]) -> list[Phrase]:
    """The members of "cobalt, nickel and iron". Without an "and" or an "or", there is only the first."""
    for count in range(1, len(following)):
        gap = _NEXT_IN_LIST.fullmatch(sentence, following[count - 1].end, following[count].start)
        if not gap or following[count].is_action != following[0].is_action:
            break
        if gap["last"]:
            new_clause = (
                re.match(r" (?:an?|the|is|has|said)\b", sentence[following[count].end :]) and "and" in gap[0]
            )
            return following[: 1 if new_clause else count + 1]
    return following[:1]


@lru_cache(maxsize=4096)
def _affirmed(sentence: str) -> list[Phrase]:
    denied = [absence.start for absence in absences(sentence)]
    return [p for p in phrases(sentence) if not any(p.start <= start < p.end for start in denied)]


def _mentions(claimed: Absence, sentence: str, context: frozenset[str]) -> Iterator[ValueComparison]:
    wanted = set(claimed.stems)
    for absence in absences(sentence):
        if claimed.stems[-1] in absence.stems:
            same = set(absence.stems) <= wanted and not _are_strangers(absence.bearer, claimed, context)
            yield ValueComparison(
                claimed=claimed.text, disclosed=absence.text, outcome="overlaps" if same else "unclear"
            )
    for word in re.findall(r"\b(?:(\w{3,})less|un(\w{3,}ed))\b", sentence):
        if (stem("".join(word).lower()),) == claimed.stems:
            yield ValueComparison(
                claimed=claimed.text,
                disclosed=f"{word[0]}less" if word[0] else f"un{word[1]}",
                outcome="overlaps",
            )
    for phrase in [phrase for phrase in _affirmed(sentence) if wanted <= set(phrase.stems)][:3]:
        yield _against_mention(claimed, phrase, sentence, context)


def _against_mention(
    claimed: Absence, phrase: Phrase, sentence: str, context: frozenset[str]
) -> ValueComparison:
    amounts = [q for q in quantities(sentence) if set(claimed.stems) <= q.thing]
    ranges = [one for amount in amounts for one in amount.value.ranges]
    start = min([phrase.start, *(q.value.start for q in amounts[:1])])
    end = max([phrase.end, *(q.value.end for q in amounts[:1])])
    comparison = ValueComparison(claimed=claimed.text, disclosed=sentence[start:end], outcome="unclear")
    if not _is_of_the_same(
        claimed, phrase, sentence, context, has_amount=any(one.unit.kind != "number" for one in ranges)
    ):
        return comparison
    if any(one.low == 0 and not one.low_open and one.unit.kind == "share" for one in ranges):
        comparison.outcome = "overlaps"
    elif not (
        _HEDGE.search(sentence) or any(one.low < 0 for one in ranges) or any(q.supposed for q in amounts)
    ):
        comparison.outcome = "conflicts"
    return comparison


def _is_of_the_same(
    claimed: Absence, phrase: Phrase, sentence: str, context: frozenset[str], *, has_amount: bool
) -> bool:
    """Whether the mention gives it to the very thing that the element denies it to."""
    # "Cobalt oxide" and "porous support" are other things than the cobalt and the porous membrane.
    following = phrase.stems[phrase.stems.index(claimed.stems[-1]) + 1 :]
    rest = list(takewhile(context.__contains__, following))
    if following and not rest:
        return False
    present = stems_of(phrases(sentence))
    if claimed.kind == "thing":
        owner = holder(sentence, phrase.start)
        held = re.search(rf"\b{HOLDS}", sentence[: phrase.start])
        stated = has_amount or held or (claimed.bearer & present and not absences(sentence))
        return bool(stated) and not _are_strangers(owner, claimed, context)
    if claimed.kind == "verb" and sentence.endswith(("ion", "ment"), 0, phrase.end):  # it is only named
        return False
    owner = frozenset(rest) if rest and claimed.kind == "quality" else subject(sentence, phrase.start)
    return (
        bool(owner)
        and (owner <= claimed.bearer or claimed.bearer <= owner)
        and bool(claimed.bearer)
        and claimed.objects <= present
    )


def _are_strangers(other: frozenset[str], claimed: Absence, context: frozenset[str]) -> bool:
    """Whether the passage speaks of something that the element does not name."""
    return bool(other and claimed.bearer) and not other & context
