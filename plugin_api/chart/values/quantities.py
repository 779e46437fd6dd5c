"""Which thing each value of a sentence belongs to, and how a passage's values compare with a claim's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Literal

from indexer.prefilter.terms import stem
from indexer.words import words
from plugin_api.api.chart import ValueComparison
from plugin_api.chart.phrases import MEASURES, ORDINAL, Phrase, holder, phrases, stems_of
from plugin_api.chart.values.ranges import Range, Value, find_values

Tie = Literal["same", "implied", "perhaps"]
"""Implied: one text leaves the thing unnamed. That is enough for an overlap, and not for a conflict."""

_SEPARATOR = re.compile(r"[,;]|\b(?:and|or|while|whereas|but|then)\b")
_SUPPOSED = re.compile(
    r"\b(?:if|when|unless|should)\b(?![^,;]*\bbe\b)[^,;]*$"
    r"|(?:not|n['’]t|\bnever|instead of|rather than|unlike) (?:\w+ ){0,3}$",
    re.I,
)
_CHANGES = r"(?:differen|reduc|[di][en]creas|improv|chang|deviat|drop|ris[ei]|rais|lower[esi]|gain)"
_CHANGE_BEFORE = re.compile(rf"(?:\b{_CHANGES}|Δ)[^;]*(?<! to )(?<! at )$| by $", re.I)
_CHANGE_AFTER = re.compile(rf"\.? (?:{_CHANGES}|(?:above|below|more|less|\w+er than|higher|lower)\b)")
_OWNER = re.compile(r"(?: \w+)? of (?:the|said|each) ")
_AMOUNT_UNIT = re.compile(r"(?:g|[lLM]|mol|grams?|molar)$")
_DESCRIBED = re.compile(r" (?:with|having|whose|that|which) ")
_FOLLOWS = re.compile(r"\.? (?:of (?:an? )?)?")


@dataclass(frozen=True)
class Quantity:
    value: Value
    text: str
    thing: frozenset[str]
    """The stems of the phrase that it belongs to: nickel, or oxide layer."""
    measure: str | None
    """Thickness, width and the like."""
    action: frozenset[str]
    """The step that it is a condition of: heating."""
    ordinal: str | None
    holder: frozenset[str]
    around: frozenset[str]
    """All the stems of its part of the sentence."""
    supposed: bool
    """It is not stated as a fact: "if it exceeds 5 %"."""
    is_change: bool
    """It is a difference, and not a level: "reduced by 30 %"."""
    listed_apart: bool
    """The sentence lists its things and then their values, "respectively"."""


@lru_cache(maxsize=4096)  # A sentence is compared with each claimed value.
def quantities(sentence: str) -> tuple[Quantity, ...]:
    values = find_values(sentence)
    found: list[Quantity] = []
    start = 0
    for index, value in enumerate(values):
        limit = values[index + 1].start if index + 1 < len(values) else len(sentence)
        separator = _SEPARATOR.search(sentence, value.end, limit)
        quantity, own_end = _read(sentence, value, start, separator.start() if separator else limit)
        found.append(_completed(quantity, found[-1]) if found else quantity)
        start = separator.end() if separator else own_end
    return tuple(found)


def claimed_quantities(element: str) -> list[Quantity]:
    """A text shows "two" or "at least two" in many ways that are no numbers, so these are not compared."""
    return [
        quantity
        for quantity in quantities(element)
        for first in quantity.value.ranges[:1]
        if not (first.unit.kind == "count" and first.low <= 2 and first.high in (first.low, inf))
    ]


def compare_quantity(claimed: Quantity, sentences: Sequence[str], context: frozenset[str]) -> ValueComparison:
    """`context` has the stems of the element and of its antecedents."""
    stated = [disclosed for sentence in sentences for disclosed in quantities(sentence)]
    tied = [(disclosed, tie) for disclosed in stated if (tie := _tie(claimed, disclosed, context))]
    # Once the anode's thickness is given, the cathode's is beside the point.
    if any(tie == "same" for _, tie in tied):
        tied = [
            (one, tie) for one, tie in tied if tie != "perhaps" or one.thing & claimed.thing or not one.thing
        ]
    comparisons = [
        comparison for disclosed, tie in tied for comparison in _comparisons(claimed, disclosed, tie)
    ]
    if overlapping := [one for one in comparisons if one.outcome == "overlaps"]:
        return overlapping[0]
    # A value that overlaps and may belong to the same thing forbids calling another one a conflict.
    doubts = [one for one in comparisons if one.outcome == "unclear" and one.overlap]
    conflicts = [one for one in comparisons if one.outcome == "conflicts"]
    missing = ValueComparison(claimed=claimed.text, outcome="missing")
    return next(iter(doubts or conflicts or comparisons), missing)


def _read(sentence: str, value: Value, start: int, end: int) -> tuple[Quantity, int]:
    """Reads the words from `start` to `end`. Also returns where those that name its thing end."""
    before, after = phrases(sentence, start, value.start), phrases(sentence, value.end, end)
    unit = value.ranges[0].unit
    of_substance = unit.kind in ("share", "parts", "count") or bool(_AMOUNT_UNIT.search(unit.name))
    named = _named_after(sentence, value, before, after, of_substance)
    thing = named or _named_before(sentence, before, of_substance)
    ordinals = ORDINAL.findall(sentence, max(start, thing.start - 25), thing.start) if thing else []
    actions = [phrase for phrase in before if phrase.is_action and not of_substance]
    symbol = frozenset(map(stem, words(value.symbol or "")))
    leading = sentence[max(start, value.start - 80) : value.start]
    quantity = Quantity(
        value=value,
        text=sentence[value.start : value.end],
        thing=symbol or frozenset(thing.stems if thing else ()),
        measure=_measure(leading, sentence[value.end : end]),
        action=stems_of(actions[-1:]),
        ordinal=ordinals[-1] if ordinals else None,
        holder=holder(sentence, value.start) if of_substance else frozenset(),
        around=stems_of([*before, *after]) | symbol,
        supposed=bool(_SUPPOSED.search(sentence[max(0, value.start - 120) : value.start])),
        is_change=bool(_CHANGE_BEFORE.search(leading) or _CHANGE_AFTER.match(sentence, value.end)),
        listed_apart="respectively" in sentence,
    )
    return quantity, named.end if named else value.end


def _measure(before: str, after: str) -> str | None:
    """That of "5 nm thick", or else the nearest before the value. There, "high" is only an adjective."""
    earlier = [word for word in re.findall(r"[a-z]+", before.lower()) if word != "high"]
    near = [*re.findall(r"[a-z]+", after[:14].lower())[:2], *reversed(earlier)]
    return next((MEASURES[word] for word in near if word in MEASURES), None)


def _named_before(sentence: str, before: list[Phrase], of_substance: bool) -> Phrase | None:
    things = [phrase for phrase in before if not phrase.is_action]
    if not things:
        return None
    # In "the charge of the battery is 80 %", the battery only owns the thing.
    if things[1:] and _OWNER.fullmatch(sentence, things[-2].end, things[-1].start):
        things.pop()
    # In "a coating of carbon with a thickness of 5 nm", the thing is the carbon coating.
    if not of_substance and things[1:] and sentence[things[-2].end : things[-1].start] == " of ":
        head, material = things[-2:]
        things[-2:] = [replace(head, stems=head.stems + material.stems, end=material.end)]
    # "The layer on the base is 5 nm thick" is about the layer, but "on a base with a width of 5 nm" is not.
    if of_substance or _DESCRIBED.match(sentence, things[-1].end):
        return things[-1]
    return ([phrase for phrase in things if not phrase.is_place] or things)[-1]


def _named_after(
    sentence: str, value: Value, before: list[Phrase], after: list[Phrase], of_substance: bool
) -> Phrase | None:
    """The thing, where it follows the value: "24 % cobalt", "a 5 nm oxide layer"."""
    if not after or after[0].is_action:
        return None
    if of_substance:
        # In "Cr 10 % Ni 5 %", the nickel is the next value's.
        named_before = before and not sentence[before[-1].end : value.start].strip(" :")
        next_value = re.match(r":? ?\d", sentence[after[0].end :])
        gap = sentence[value.end : after[0].start]
        # In "nickel is 5 % of the alloy", the alloy is only the whole.
        follows = _FOLLOWS.fullmatch(gap) or (gap == " of the " and not before)
        return after[0] if follows and not (named_before and next_value) else None
    gap = sentence[value.end : after[0].start].strip(" -")
    return (
        after[0]
        if re.search(r"\b[Aa]n? $", sentence[: value.start]) and (not gap or gap in MEASURES)
        else None
    )


def _completed(quantity: Quantity, previous: Quantity) -> Quantity:
    """In "the plate has a length of 5 mm and a width of 2 mm", the width is the plate's too."""
    if quantity.thing or (quantity.measure and quantity.value.ranges[0].unit.kind == "share"):
        return quantity
    return replace(
        quantity,
        thing=previous.thing,
        ordinal=previous.ordinal,
        action=quantity.action or previous.action,
        around=quantity.around | previous.around,
    )


def _tie(claimed: Quantity, disclosed: Quantity, context: frozenset[str]) -> Tie | None:
    """How surely two values are of one quantity. None if they are not."""
    if _differ(claimed.measure, disclosed.measure) or (disclosed.supposed and not claimed.supposed):
        return None
    kind = claimed.value.ranges[0].unit.kind
    same_measure = bool(claimed.measure) and claimed.measure == disclosed.measure
    same_action = bool(claimed.action & disclosed.around)
    unnamed = not claimed.thing or not disclosed.thing
    related = bool(claimed.thing & disclosed.around and disclosed.thing & (claimed.around | context))
    if kind == "share" and disclosed.measure and not (same_measure or disclosed.thing):
        return None  # "The humidity is 80 %" is of nothing but the humidity.
    # A physical unit says something of what is measured. A share or a bare number says nothing.
    if not (related or same_measure or kind in ("physical", "angle") or (unnamed and kind == "share")):
        return None
    if _may_be_another(claimed, disclosed, context):
        return "perhaps"
    if unnamed:
        if same_action or (same_measure and not claimed.thing):
            return "same"
        return "implied" if same_measure or kind != "share" else "perhaps"
    # "Nickel and 24 % cobalt" has nickel nearby, but the value is the cobalt's.
    if not claimed.thing & disclosed.thing and (
        kind in ("share", "parts") or (kind == "number" and not same_measure)
    ):
        return None
    whole = claimed.thing <= disclosed.thing or disclosed.thing <= claimed.around | context
    return "same" if related and whole else "perhaps"


def _may_be_another(claimed: Quantity, disclosed: Quantity, context: frozenset[str]) -> bool:
    """Whether something sets the two apart: the first layer and the second, or heating and cooling."""
    same_action = claimed.action & disclosed.around or disclosed.action & claimed.around
    return bool(
        claimed.listed_apart
        or disclosed.listed_apart
        or _differ(claimed.ordinal, disclosed.ordinal)
        or claimed.is_change != disclosed.is_change
        or (claimed.action and disclosed.action and not same_action)
        or (claimed.holder and disclosed.holder and not disclosed.holder & context)
        or (claimed.value.ranges[0].unit.kind == "ratio" and not claimed.thing & disclosed.thing)
    )


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _comparisons(claimed: Quantity, disclosed: Quantity, tie: Tie) -> Iterator[ValueComparison]:
    for wanted in claimed.value.ranges:
        for stated in disclosed.value.ranges:
            if (converted := stated.in_unit_of(wanted, as_change=claimed.is_change)) is None:
                continue
            comparison = ValueComparison(claimed=claimed.text, disclosed=disclosed.text, outcome="unclear")
            if _differ(wanted.unit.basis, stated.unit.basis):
                pass  # A share by weight says nothing of the share by volume.
            elif overlap := wanted.overlap(converted):
                comparison.overlap = str(overlap)
                comparison.outcome = "unclear" if tie == "perhaps" else "overlaps"
            elif (
                tie == "same"
                and not claimed.is_change  # Two changes may start from different things.
                and claimed.measure in (None, disclosed.measure)
                and not _may_meet(wanted, converted)
                and (wanted.unit.kind != "count" or disclosed.holder)
            ):
                comparison.outcome = "conflicts"
            yield comparison


def _may_meet(wanted: Range, stated: Range) -> bool:
    """Within the reach of "about", or a threshold at a range's end. And what has five blades has three."""
    includes = wanted.unit.kind == "count" and wanted.low == wanted.high < stated.low
    is_end = wanted.low == wanted.high in (stated.low, stated.high)
    return includes or is_end or wanted.stretched().overlap(stated.stretched()) is not None
