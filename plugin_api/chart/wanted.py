"""What one element asks of a passage: its words, its names, its values, and one member of each list."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache

from indexer.claims.alternatives import choices
from indexer.claims.vocabulary import LABEL
from indexer.prefilter.terms import terms
from plugin_api.api.chart import ValueComparison
from plugin_api.chart.names import SEQUENCE_NUMBER, has_name, names
from plugin_api.chart.phrases import FILLER, phrases, stems_of
from plugin_api.chart.values.quantities import claimed_quantities, compare_quantity
from plugin_api.chart.values.ranges import find_values

LONGEST = 3000
"""Characters in which values are read. A longer sentence is a table or a sequence."""

_BOILERPLATE = frozenset(
    terms(
        """arrangement article assembly combination composition compound device following formula general
        improved improvement kit machine manufacture means mixture novel operations perform process product
        represented structure unit use acceptable pharmaceutical pharmaceutically salt"""
    )
)
_SOFTWARE = re.compile(r"readable|computer[- ](?:implemented|program)|\binstructions\b", re.IGNORECASE)
_SOFTWARE_BOILERPLATE = _BOILERPLATE | frozenset(
    terms(
        """carry cause code computer configure embodied encoded executable executed implemented instructions
        media medium non out processor program readable storage stored tangible thereon transitory"""
    )
)
# A step's letter or number, and reference signs such as (12a, 14).
_STEP = rf"^{LABEL} |(?:^|(?<=: ))S\d+(?:[.-]\d+)* ?[.:,)]? |(?<=[Ss]tep) \(?S?\d+(?:[.-]\d+)*\)?"
_SIGNS = re.compile(rf"{_STEP}| ?\((?:\d{{1,4}}+[a-z'′]{{0,2}}[,;–-]? ?){{1,20}}+\)")
_NEGATION = re.compile(r"\b(?:no|non|(?:can)?not|never|neither|without|free|devoid|absen\w+|lack\w*)\b", re.I)
_CLOSED_NON = re.compile(r"\b([Nn]on)(?=[a-z]{4})")
_NUMBERED = re.compile(r"\b([A-Za-z]+)-(\d+)\b")


def stems_in(text: str) -> frozenset[str]:
    """Those of "nonporous" include that of "porous", and those of "IL-2" include "il2"."""
    numbered = (f"{name}{number}".lower() for name, number in _NUMBERED.findall(text))
    return frozenset([*terms(_CLOSED_NON.sub(r"\1 ", text)), *numbered])


def without_negations(text: str) -> str:
    return _NEGATION.sub(" ", _CLOSED_NON.sub(r"\1 ", text))


class Reading:
    """An element with one member of each of its lists."""

    def __init__(self, text: str, antecedents: str) -> None:
        self.text = text
        self.question = f"{text} ({antecedents})" if antecedents else text
        self.stems = _wanted_stems(text)
        self.quantities = claimed_quantities(text[:LONGEST])
        is_share = any(one.value.ranges[0].unit.kind == "share" for one in self.quantities)
        self.is_terse = len(self.stems) < 2 and not is_share
        """As "the rate is 5 mm/s" is. Its subject stands elsewhere, so any rate would seem to conflict."""
        self.is_negative = bool(_NEGATION.search(_CLOSED_NON.sub(r"\1 ", _without_values(text))))
        self._context = stems_of(phrases(f"{text[:LONGEST]}, {antecedents}"))
        self._named = self.stems & stems_of(phrases(text[:LONGEST]))

    def compare(self, sentences: Sequence[str]) -> list[ValueComparison]:
        sentences = [" ".join(sentence[:LONGEST].split()) for sentence in sentences]
        compared = [compare_quantity(claimed, sentences, self._context) for claimed in self.quantities]
        fitting = {one.disclosed for one in compared if one.overlap}
        for one in (one for one in compared if one.outcome == "conflicts"):
            if one.disclosed in fitting or not self._restated(one, sentences):
                one.outcome = "unclear"
        return compared

    def _restated(self, value: ValueComparison, sentences: Sequence[str]) -> bool:
        """Whether the value's sentence names nearly all that the element does."""
        lacking = (self._named - stems_in(one) for one in sentences if (value.disclosed or "") in one)
        return min(map(len, lacking)) <= max(1, len(self._named) // 4)


class Wanted:
    """Of a list of alternatives, only the one closest to a text is wanted."""

    def __init__(self, element: str, antecedents: Sequence[str] = ()) -> None:
        self.text = element
        self.antecedents = "; ".join(antecedents)
        self.stands_for: dict[int, str] = {}
        """The index and the label of each row of the claim that it names."""
        self.names_absent_claim = False
        slots = [{one: _wanted_stems(one) for one in slot} for slot in choices(_SIGNS.sub("", element))]
        counts = Counter(stem for slot in slots for stems in slot.values() for stem in stems)
        self._slots = [
            {one: frozenset(s for s in stems if counts[s] == 1) or stems for one, stems in slot.items()}
            for slot in slots
        ]
        """Each member with the stems that set it apart: "steel" in "steel fibres or carbon fibres"."""
        self._readings: dict[str, Reading] = {}
        self.antecedent_stems = _wanted_stems(self.antecedents).difference(counts)
        boilerplate = _SOFTWARE_BOILERPLATE if _SOFTWARE.search(element) else _BOILERPLATE
        self.has_values = bool(self.reading(frozenset()).quantities)
        self.is_boilerplate = not counts or (boilerplate.issuperset(counts) and not self.has_values)
        """As "An apparatus comprising:" is. Every document would have its words, or lack them, by chance."""

    def reading(self, stems: frozenset[str]) -> Reading:
        """With the alternatives that come closest to a text with these stems."""
        text = " ".join(_closest(slot, stems) for slot in self._slots)
        if text not in self._readings:
            self._readings[text] = Reading(text, self.antecedents)
        return self._readings[text]

    def alternatives(self, text: str, stems: frozenset[str]) -> list[str]:
        """Of each list, a member that the text has."""
        chosen = {
            one: slot[one] for slot in self._slots if len(slot) > 1 and slot[one := _closest(slot, stems)]
        }
        return [one for one, own in chosen.items() if own <= stems and not _lacking_names(one, text)]

    def lacks(self, text: str, stems: frozenset[str]) -> list[str]:
        """The names and the telling words that a text with these stems lacks."""
        element = "; ".join([self.reading(stems).text, *self._unmet(stems)])
        named = _lacking_names(element, text)
        words = re.findall("|".join([*map(re.escape, named), r"[^\W_]+"]), _without_values(element))
        lacking = (w for w in words if w in named or (w.lower() not in FILLER and _wanted_stems(w) - stems))
        return list({word.lower(): word for word in lacking}.values())

    def doubts(self, text: str, stems: frozenset[str], nearby: frozenset[str]) -> Iterator[str]:
        """What keeps this text from being found, however close it is."""
        reading = self.reading(stems).text
        if lacking := _lacking_names(reading, text):
            yield f"The passage does not name {', '.join(dict.fromkeys(lacking))}."
        if SEQUENCE_NUMBER.search(reading):
            yield "A SEQ ID number means nothing outside its own document. Compare the sequences."
        if self._unmet(stems):
            yield "The passage names none of the alternatives."
        if self.antecedent_stems and not self.antecedent_stems & nearby:
            yield f"It may be about something other than the {self.antecedents}."
        if self.names_absent_claim:
            yield "It stands for a claim that is not in this chart."

    def _unmet(self, stems: frozenset[str]) -> list[str]:
        """The members of each list that has no word in a text with these stems."""
        lists = (slot for slot in self._slots if len(slot) > 1 and all(slot.values()))
        return [one for slot in lists if not any(own & stems for own in slot.values()) for one in slot]


def _lacking_names(element: str, text: str) -> list[str]:
    return [name for name in names(_without_values(element)) if not has_name(text, name)]


def _closest(slot: dict[str, frozenset[str]], stems: frozenset[str]) -> str:
    return max(slot, key=lambda one: (len(slot[one] & stems) / (len(slot[one]) or 1), len(slot[one] & stems)))


def _wanted_stems(element: str) -> frozenset[str]:
    """A passage may put the values and the negations quite differently."""
    return stems_in(_NEGATION.sub(" ", _without_values(element)))


@lru_cache(maxsize=4096)
def _without_values(element: str) -> str:
    element = SEQUENCE_NUMBER.sub(";", element)
    for value in reversed(find_values(element[:LONGEST])):
        element = f"{element[: value.start]};{element[value.end :]}"
    return element
