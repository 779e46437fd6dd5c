"""Which thing each value of a sentence belongs to, and how a passage's values compare with a claim's."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import inf
from typing import Literal

from indexer.prefilter.terms import stem
from indexer.words import words
from plugin_api.api.chart import Comparison
from plugin_api.chart.phrases import MEASURES, ORDINALS, Phrase, holder, phrases, stems_of
from plugin_api.chart.values.ranges import Range, Value, find_values

_SEPARATOR = re.compile(r"[,;]|\b(?:and|or|while|whereas|but|then)\b")
_SUPPOSED = re.compile(
    r"\b(?:if|when|unless|should)\b(?![^,;]*\bbe\b)[^,;]*$"
    r"|\b(?:not|never|instead of|rather than|unlike) (?:\w+ )?$",
    re.I,
)
_CHANGE = re.compile(r"\bby $")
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
    listed_apart: bool
    """The sentence lists its things and then their values, "respectively"."""


@lru_cache(maxsize=4096)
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


def compare_quantity(claimed: Quantity, sentences: Sequence[str], context: frozenset[str]) -> Comparison:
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
    return next(iter(doubts or conflicts or comparisons), Comparison(claimed=claimed.text, outcome="missing"))


def _read(sentence: str, value: Value, start: int, end: int) -> tuple[Quantity, int]:
    """Also returns where the words that are its own end."""
    before, after = phrases(sentence, start, value.start), phrases(sentence, value.end, end)
    kind, unit = value.ranges[0].unit.kind, value.ranges[0].unit.name
    of_substance = kind in ("share", "parts", "count") or bool(
        re.search(r"(?:g|[lLM]|mol|grams?|molar)$", unit)
    )
    lead = sentence[max(start, value.start - 80) : value.start]
    named = _named_after(sentence, value, before, after, of_substance)
    things = [phrase for phrase in before if not phrase.is_action]
    # "The layer on the base is 5 nm thick" is about the layer, but "on a base with a width of 5 nm" is not.
    if (
        things
        and not of_substance
        and not re.match(r" (?:with|having|whose|that|which) ", sentence[things[-1].end :])
    ):
        things = [phrase for phrase in things if not phrase.is_place] or things
    thing = named or (things[-1] if things else None)
    near = [
        *re.findall(r"[a-z]+", sentence[value.end : min(end, value.end + 14)].lower())[:2],
        *re.findall(r"[a-z]+", lead.lower())[::-1],
    ]
    ordinals = (
        re.findall(rf"\b(?:{'|'.join(ORDINALS)})\b", sentence[max(start, thing.start - 25) : thing.start])
        if thing
        else []
    )
    symbol = frozenset(map(stem, words(value.symbol or "")))
    quantity = Quantity(
        value=value,
        text=sentence[value.start : value.end],
        thing=symbol or frozenset(thing.stems if thing else ()),
        measure="change"
        if _CHANGE.search(lead)
        else next((MEASURES[w] for w in near if w in MEASURES and (w != "high" or w == near[0])), None),
        action=frozenset()
        if of_substance
        else stems_of([phrase for phrase in before if phrase.is_action][-1:]),
        ordinal=ordinals[-1] if ordinals else None,
        holder=holder(sentence, value.start) if of_substance else frozenset(),
        around=stems_of([*before, *after]) | symbol,
        supposed=bool(_SUPPOSED.search(sentence[max(0, value.start - 120) : value.start])),
        listed_apart="respectively" in sentence,
    )
    return quantity, named.end if named else value.end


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
    if quantity.thing:
        return quantity
    return replace(
        quantity,
        thing=previous.thing,
        ordinal=previous.ordinal,
        action=quantity.action or previous.action,
        around=quantity.around | previous.around,
    )


def _tie(
    claimed: Quantity, disclosed: Quantity, context: frozenset[str]
) -> Literal["same", "implied", "perhaps"] | None:
    """Whether two values are of one quantity. That is implied where a text leaves the thing unnamed."""
    if claimed.measure and disclosed.measure and claimed.measure != disclosed.measure:
        return None
    if disclosed.supposed and not claimed.supposed:
        return None
    kind = claimed.value.ranges[0].unit.kind
    same_measure = bool(claimed.measure) and claimed.measure == disclosed.measure
    shared = bool(claimed.thing & disclosed.around) and bool(disclosed.thing & (claimed.around | context))
    whole = claimed.thing <= disclosed.thing or disclosed.thing <= claimed.around | context
    unnamed = not claimed.thing or not disclosed.thing
    if not (shared or same_measure) and (
        kind not in ("physical", "angle") and not (unnamed and kind == "share")
    ):
        return None
    if (
        disclosed.listed_apart
        or claimed.listed_apart
        or _differ(claimed.ordinal, disclosed.ordinal)
        or "change" in {claimed.measure} ^ {disclosed.measure}
        or (
            claimed.action
            and disclosed.action
            and not (claimed.action & disclosed.around or disclosed.action & claimed.around)
        )
        or (claimed.holder and disclosed.holder and not disclosed.holder & context)
        or (kind == "ratio" and not claimed.thing & disclosed.thing)
    ):
        return "perhaps"
    # "Nickel and 24 % cobalt" has nickel nearby, but the value is the cobalt's.
    another = (
        (kind in ("share", "parts") or (kind == "number" and not same_measure))
        and not unnamed
        and not claimed.thing & disclosed.thing
    )
    if shared and whole and not another:
        return "same"
    if unnamed and (same_measure or claimed.action & disclosed.around):
        return "same" if not claimed.thing or claimed.action & disclosed.around else "implied"
    return "implied" if unnamed and kind != "share" else None if another else "perhaps"


def _differ(one: str | None, other: str | None) -> bool:
    return bool(one and other and one != other)


def _comparisons(claimed: Quantity, disclosed: Quantity, tie: str) -> Iterator[Comparison]:
    for wanted in claimed.value.ranges:
        for stated in disclosed.value.ranges:
            if (converted := stated.in_unit_of(wanted)) is None:
                continue
            comparison = Comparison(claimed=claimed.text, disclosed=disclosed.text, outcome="unclear")
            if _differ(wanted.unit.basis, stated.unit.basis):
                pass  # A share by weight says nothing of the share by volume.
            elif overlap := wanted.overlap(converted):
                comparison.overlap = str(overlap)
                comparison.outcome = "unclear" if tie == "perhaps" else "overlaps"
            elif (
                tie == "same"
                and not _may_meet(wanted, converted)
                and (wanted.unit.kind != "count" or disclosed.holder)
            ):
                comparison.outcome = "conflicts"
            yield comparison


def _may_meet(wanted: Range, stated: Range) -> bool:
    """Within the reach of "about"; and whatever has five blades has three."""
    includes = wanted.unit.kind == "count" and wanted.low == wanted.high < stated.low
    return includes or wanted.stretched().overlap(stated.stretched()) is not None
