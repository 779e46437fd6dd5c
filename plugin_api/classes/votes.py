"""What the classes of a claim's best matches say about its own, beside the classifier."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping

from indexer.prefilter.terms import terms
from indexer.records.classes import main_group
from indexer.records.patent import Patent

MATCHES = 20
# Chosen on the examiner records, against a store of their own field and against one of random patents.
LIKENESS_POWER = 4
MODEL_VOTE = 0.06
"""The classifier counts as much as one match with a likeness of 0.5, so strangers hardly move it."""
_DOUBT = MODEL_VOTE / 8


class Votes:
    """Each match votes for its classes, with a weight that grows steeply with its likeness to the claim."""

    def __init__(self, claim: str, matches: Iterable[Patent], scheme: str) -> None:
        self.voters, self._total = 0, 0.0
        self._subclasses: dict[str, float] = defaultdict(float)
        self._groups: dict[str, float] = defaultdict(float)
        stems = set(terms(claim))
        for record in matches:
            codes = (record.cpc or record.ipc) if scheme == "cpc" else (record.ipc or record.cpc)
            subclasses = {code[:4] for code in codes if len(code) >= 4}
            if subclasses and (weight := _likeness(stems, record) ** LIKENESS_POWER):
                self.voters += 1
                self._total += weight
                for subclass in subclasses:
                    self._subclasses[subclass] += weight
                for group in {main_group(code) for code in codes if "/" in code}:
                    self._groups[group] += weight

    def subclasses(self, model: Mapping[str, float]) -> dict[str, float]:
        """The weighted mean of the classifier and the votes. Votes count as far as the matches agree."""
        agreed = {code: weight * weight / self._total for code, weight in self._subclasses.items()}
        return {
            code: (MODEL_VOTE * model.get(code, 0) + agreed.get(code, 0)) / (MODEL_VOTE + self._total)
            for code in {*model, *self._subclasses}
        }

    def groups(self, subclasses: Mapping[str, float]) -> dict[str, float]:
        """The subclass's probability times the main group's share of its votes, less if those are few."""
        return {
            code: subclasses[code[:4]] * weight / (self._subclasses[code[:4]] + _DOUBT)
            for code, weight in self._groups.items()
        }


def _likeness(stems: set[str], record: Patent) -> float:
    """The cosine between the claim's stems and those of the title and abstract."""
    theirs = set(terms(record.summary))
    return len(stems & theirs) / math.sqrt(len(stems) * len(theirs) or 1)
