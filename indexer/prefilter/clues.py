"""What the best matches of a claim suggest through their classes and citations.

The best matches may be of any date: a later document is no prior art, but what it cites may be.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from indexer.query.tree import Has, Node, Or
from indexer.records.classes import class_levels
from indexer.records.families import links
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Head

BEST_MATCHES = 50
# A match that scores this share less than the best counts 1/e as much.
FALLOFF = 0.2
# Each citation in a longer list than this counts for less.
USUAL_CITATIONS = 10
# More citing matches than this signal stands for add nothing, and one dominant match cannot give more.
MOST_CITED = 0.2
# A candidate's keyword score over the tenth best's: from where it starts to stand out, to a clear lead.
LEAD = (1.4, 1.9)
CITATIONS_FOLLOWED = 200
CLASSES_FOLLOWED = 8
# Below this cosine, a shared class is too slight a reason to name.
NOTABLE_LIKENESS = 0.25

Frequencies = Callable[[Sequence[str]], tuple[int, Mapping[str, int]]]
"""The number of records in the store, and how many of them have each of these class codes."""
Vector = Mapping[str, float]


@dataclass(frozen=True)
class Findings:
    """What the clues say of one candidate."""

    signals: dict[str, float]
    reasons: list[str]


@dataclass(frozen=True, eq=False)
class _BestMatch:
    record: Patent
    weight: float
    """The weights of all the best matches add up to 1."""
    cited: frozenset[str]


class Clues:
    def __init__(self, best: Sequence[Head], own: Sequence[Patent], frequencies: Frequencies) -> None:
        """`own` are the records that the search starts from. Only their classes are used."""
        self._matches = _weighted(_one_of_each_family(best))
        self._frequencies = frequencies
        self._rarity: dict[str, float] = {}
        self._citing: dict[str, list[_BestMatch]] = defaultdict(list)
        for match in self._matches:
            for number in match.cited:
                self._citing[number].append(match)

        self._learn_rarity([*own, *(match.record for match in self._matches)])
        classified = [match for match in self._matches if any(_codes(match.record))]
        usual: Counter[str] = Counter()
        for match in classified:
            usual.update({code: match.weight * x for code, x in self._vector([match.record]).items()})
        # Where papers are the best matches, the classes of the weaker ones count for little.
        self._usual_classes = _with_length(usual, sum(match.weight for match in classified))
        self._own_classes = self._vector(own)

    def conditions(self) -> list[Node]:
        """Where to look for more candidates: what the matches cite, and then what resembles them."""
        followed = {number: sum(map(_citation_weight, citing)) for number, citing in self._citing.items()}
        numbers = _heaviest(followed, CITATIONS_FOLLOWED)
        codes = tuple(
            code
            for vector in (self._usual_classes, self._own_classes)
            for code in _heaviest({c: x for c, x in vector.items() if "/" in c}, CLASSES_FOLLOWED)
        )
        alike = [
            Has(field, values)
            for field, values in (("cpc", codes), ("ipc", codes), ("cites", numbers))
            if values
        ]
        return [*([Has("number", numbers)] if numbers else []), *([Or(tuple(alike))] if alike else [])]

    def findings(self, families: Sequence[Sequence[Patent]], lexical: Sequence[float]) -> list[Findings]:
        """For each candidate, given as its publications and its keyword score as a share of the best."""
        self._learn_rarity(record for family in families for record in family)
        found = [self._findings(family) for family in families]
        highest = {
            name: max(one.signals[name] for one in found) for name in (found[0].signals if found else ())
        }
        tenth = min(sorted(lexical, reverse=True)[:10], default=0)
        for family, share, one in zip(families, lexical, found, strict=True):
            allowance = _allowance(family, share, tenth)
            one.signals.update({name: max(one.signals[name], allowance * highest[name]) for name in highest})
        return found

    def _findings(self, family: Sequence[Patent]) -> Findings:
        ids = {record.id for record in family}
        numbers = set(map(without_kind, [*ids, *(other.id for r in family for other in r.also_published)]))
        citing = list(dict.fromkeys(self._others_citing(numbers, ids)))
        references = frozenset().union(*map(_cited, family))
        shared = sum(m.weight / math.sqrt(len(m.cited)) for m in self._others_citing(references, ids))
        classes = self._vector(family)
        signals = {
            "cited": min(math.sqrt(sum(map(_citation_weight, citing))), MOST_CITED),
            "same_citations": math.sqrt(shared / math.sqrt(len(references) or 1)),
            "classes": _dot(classes, self._usual_classes),
            "own_classes": _dot(classes, self._own_classes),
        }
        reasons = [f"cited by {len(citing)} of the best matches"] if citing else []
        if count := sum(any(self._others_citing([number], ids)) for number in references):
            reasons.append(f"shares {count} citation{'s' * (count > 1)} with the best matches")
        if signals["own_classes"] >= NOTABLE_LIKENESS:
            reasons.append(f"in {_main_shared(classes, self._own_classes)}, like the patent searched from")
        elif signals["classes"] >= NOTABLE_LIKENESS:
            reasons.append(f"in {_main_shared(classes, self._usual_classes)}, like the best matches")
        return Findings(signals, reasons)

    def _others_citing(self, numbers: Iterable[str], ids: set[str]) -> Iterable[_BestMatch]:
        return (
            m for number in sorted(numbers) for m in self._citing.get(number, ()) if m.record.id not in ids
        )

    def _learn_rarity(self, records: Iterable[Patent]) -> None:
        if new := sorted({code for record in records for code in _codes(record)} - self._rarity.keys()):
            documents, counts = self._frequencies(new)
            self._rarity |= {code: math.log(1 + documents / max(counts.get(code, 1), 1)) for code in new}

    def _vector(self, records: Iterable[Patent]) -> Vector:
        return _with_length({code: self._rarity[code] for record in records for code in _codes(record)}, 1)


def _allowance(family: Sequence[Patent], share: float, tenth: float) -> float:
    """The share of the highest signals that a candidate gets for its words alone.

    A match that clearly leads must not fall behind what it cites itself. A paper has no class and no
    number to be cited by, so it must lose nothing even where it only just leads.
    """
    lead = (share / tenth - LEAD[0]) / (LEAD[1] - LEAD[0]) if tenth else float(share == 1)
    unclassified = not any(code for record in family for code in _codes(record))
    return min(max(lead, _weight(share) ** 2 * unclassified), 1)


def _one_of_each_family(best: Sequence[Head]) -> list[Head]:
    """Relatives repeat each other's classes and citations."""
    seen: set[str] = set()
    kept = []
    for head in best:
        ties = links(head.record)
        if seen.isdisjoint(ties):
            kept.append(head)
        seen.update(ties)
    return kept


def _weighted(best: Sequence[Head]) -> list[_BestMatch]:
    weights = [_weight(head.score / (best[0].score or 1)) for head in best]
    return [
        _BestMatch(c.record, w / sum(weights), _cited(c.record)) for c, w in zip(best, weights, strict=True)
    ]


def _weight(share_of_best: float) -> float:
    return math.exp((share_of_best - 1) / FALLOFF)


def _citation_weight(match: _BestMatch) -> float:
    return match.weight / math.sqrt(max(len(match.cited) / USUAL_CITATIONS, 1))


def _cited(record: Patent) -> frozenset[str]:
    return frozenset(without_kind(citation.id) for citation in record.citations)


def _codes(record: Patent) -> Iterator[str]:
    """The subclass, main group and subgroup of each of its classes."""
    return (level for code in record.cpc or record.ipc for level in class_levels(code)[2:])


def _with_length(vector: Vector, length: float) -> Vector:
    norm = math.hypot(*vector.values()) or 1
    return {code: x * length / norm for code, x in vector.items()}


def _dot(one: Vector, other: Vector) -> float:
    return sum(x * other.get(code, 0) for code, x in one.items())


def _main_shared(one: Vector, other: Vector) -> str:
    return max(one, key=lambda code: (one[code] * other.get(code, 0), code))


def _heaviest(weights: Mapping[str, float], most: int) -> tuple[str, ...]:
    return tuple(sorted(weights, key=lambda key: (-weights[key], key))[:most])
