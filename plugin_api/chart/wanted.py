"""What one element asks of a passage: its words, one member of each list, and its values."""

import re
from collections.abc import Sequence

from indexer.claims.alternatives import choices
from indexer.claims.vocabulary import LABEL
from indexer.prefilter.terms import terms
from plugin_api.chart.values.comparing import Conditions, without_conditions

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
# A step's letter, and reference signs such as (12a, 14).
_SIGNS = re.compile(rf"^{LABEL} | ?\((?:\d{{1,4}}+[a-z'′]{{0,2}}[,;–-]? ?){{1,20}}+\)")
_CLOSED_NON = re.compile(r"\b([Nn]on)(?=[a-z]{4})")


def stems_in(text: str) -> frozenset[str]:
    """The stem of "nonporous" is that of "porous": whether it is denied is a matter for the values."""
    return frozenset(terms(_CLOSED_NON.sub(r"\1 ", text)))


class Wanted:
    """Of a list of alternatives, only the one closest to a text is wanted."""

    def __init__(self, element: str, antecedents: Sequence[str] = ()) -> None:
        self.text = element
        self.antecedents = "; ".join(antecedents)
        slots = choices(_SIGNS.sub("", element))
        self._slots = [{option: stems_in(without_conditions(option)) for option in slot} for slot in slots]
        self.all_stems = frozenset(stem for slot in self._slots for stems in slot.values() for stem in stems)
        self.antecedent_stems = stems_in(without_conditions(self.antecedents)) - self.all_stems

    @property
    def is_boilerplate(self) -> bool:
        """As "An apparatus comprising:" is. Every document would have its words, or lack them, by chance."""
        boilerplate = _SOFTWARE_BOILERPLATE if _SOFTWARE.search(self.text) else _BOILERPLATE
        return not self.all_stems or (self.all_stems <= boilerplate and not self.conditions(frozenset()))

    def reading(self, stems: frozenset[str]) -> str:
        """The element with the alternatives that come closest to a text with these stems."""
        return " ".join(self._options(stems))

    def conditions(self, stems: frozenset[str]) -> Conditions:
        return Conditions(self.reading(stems), self.antecedents)

    def alternatives(self, stems: frozenset[str]) -> list[str]:
        chosen = zip(self._slots, self._options(stems), strict=True)
        return [option for slot, option in chosen if len(slot) > 1 and slot[option] & stems]

    def stems(self, stems: frozenset[str]) -> list[str]:
        chosen = zip(self._slots, self._options(stems), strict=True)
        return sorted({stem for slot, option in chosen for stem in slot[option]})

    def _options(self, stems: frozenset[str]) -> list[str]:
        def closeness(wanted: frozenset[str]) -> tuple[float, int]:
            return len(wanted & stems) / len(wanted) if wanted else -1, len(wanted & stems)

        return [max(slot, key=lambda option: closeness(slot[option])) for slot in self._slots]
