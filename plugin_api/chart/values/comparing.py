"""All that an element states in numbers and negations, set against a passage."""

from collections.abc import Sequence

from plugin_api.api.chart import ValueComparison
from plugin_api.chart.phrases import phrases, stems_of
from plugin_api.chart.values.negations import NEGATION, absences, compare_absence, denials
from plugin_api.chart.values.quantities import claimed_quantities, compare_quantity
from plugin_api.chart.values.ranges import find_values

LONGEST = 3000
"""Characters of an element or a sentence. A longer one is a table or a sequence, and is read only so far."""


class Conditions:
    def __init__(self, element: str, antecedents: str = "") -> None:
        self._element = element = element[:LONGEST]
        self._quantities = claimed_quantities(element)
        self._absences = [absence for absence in absences(element) if not absence.supposed]
        self._context = stems_of(phrases(f"{element}, {antecedents}"))

    def __bool__(self) -> bool:
        return bool(self._quantities or self._absences)

    def compare(self, sentences: Sequence[str]) -> list[ValueComparison]:
        sentences = [" ".join(sentence[:LONGEST].split()) for sentence in sentences]
        return [
            *(compare_quantity(claimed, sentences, self._context) for claimed in self._quantities),
            *(
                compare_absence(claimed, self._element, sentences, self._context)
                for claimed in self._absences
            ),
            *denials(self._element, sentences, self._context),
        ]


def without_conditions(element: str) -> str:
    """The element without its values and words of negation, which a passage may put quite differently."""
    for value in reversed(find_values(element[:LONGEST])):
        element = f"{element[: value.start]} {element[value.end :]}"
    return NEGATION.sub(" ", element)


def in_words(comparison: ValueComparison) -> str:
    claimed, disclosed = f"“{comparison.claimed}”", f"“{comparison.disclosed}”"
    if comparison.outcome == "missing":
        return f"Claimed: {claimed}. The passage does not say."
    if comparison.outcome == "overlaps" and comparison.overlap:
        return f"Claimed: {claimed}. The passage has {disclosed}. Overlap: {comparison.overlap}."
    verdict = {"overlaps": "agrees", "conflicts": "conflicts", "unclear": "needs checking"}[
        comparison.outcome
    ]
    return f"Claimed: {claimed}. The passage has {disclosed}, which {verdict}."
