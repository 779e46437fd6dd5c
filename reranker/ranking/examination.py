"""One claim's examination of its candidates: what to read, what has been read, and the ranking so far."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from reranker.ranking import scores
from reranker.ranking.bm25 import Terms, coverage
from reranker.ranking.budget import Choice, choose, share_out
from reranker.ranking.closeness import Match
from reranker.ranking.fusion import PICKS, Fusion, model_signals
from reranker.ranking.scores import Score, Signals

IN_FULL = 10**9
"""The share of a document whose every piece is read."""
_SUMMARY = -1  # Stands where a piece's index would.

Read = Callable[[Sequence[str]], Iterator[tuple[int, float]]]
"""Gives the index and probability of each text, as they are scored."""


@dataclass(frozen=True)
class Document:
    key: str
    summary: str
    """Title and abstract."""
    signals: Signals
    """What the search knows of it before any model has run."""
    readable: bool = True


@dataclass(frozen=True)
class Evidence:
    """What is known of one document. The model's scores are None until it has been read."""

    key: str
    signals: Signals = field(default_factory=dict)
    """What the fusion weighs."""
    match: Match | None = None
    fused: float | None = None
    embedding: float | None = None
    label: float | None = None
    sigmoid: float | None = None
    best: float | None = None
    probabilities: Mapping[int, float] = field(default_factory=dict)
    """By the index of the piece."""

    def score(self, name: Score) -> float | None:
        return {"fused": self.fused, "label": self.label, "sigmoid": self.sigmoid, "best": self.best}[name]


class Examination:
    def __init__(
        self,
        claim: str,
        documents: Sequence[Document],
        cosines: Mapping[str, float],
        fusion: Fusion,
        by: Score,
        read: Read,
    ) -> None:
        self._claim, self._fusion, self._by, self._read = claim, fusion, by, read
        # A missing abstract is no evidence against a document; a candidate too low to embed stays low.
        usual, lowest = fmean(cosines.values() or [0]), min(cosines.values(), default=0)
        self._evidence: dict[str, Evidence] = {}
        for document in documents:
            cosine = cosines.get(document.key, lowest if document.summary else usual)
            signals = {**document.signals, "embedding": cosine}
            self._evidence[document.key] = Evidence(
                document.key, signals, embedding=cosines.get(document.key)
            )
        first_stage = {key: fusion.before_reading(e.signals) for key, e in self._evidence.items()}
        self._documents = {d.key: d for d in sorted(documents, key=lambda d: -first_stage[d.key])}
        self._probabilities: dict[str, dict[int, float]] = {}
        self._most_of_records = max((fusion.of_records(d.signals) for d in documents), default=0)
        self._settled: dict[str, int] = {}

    @property
    def pairs(self) -> int:
        return sum(map(len, self._probabilities.values()))

    def share_out(self, budget: int | None, piece_count: Callable[[str], int]) -> dict[str, int]:
        """How many pairs each document within reach gets. With no budget, all are read in full."""
        keys = [key for key, document in self._documents.items() if document.readable]
        if budget is None:
            return dict.fromkeys(keys, IN_FULL)
        sizes = (count + self._has_summary(key, count) for key in keys for count in [piece_count(key)])
        return dict(zip(keys, share_out(budget, sizes), strict=False))

    def read(
        self, shares: Mapping[str, int], pieces: Mapping[str, Sequence[str]], terms: Terms
    ) -> Iterator[None]:
        """Scores these documents' pieces, and pauses whenever one document is done."""
        choices: dict[str, Choice] = {}
        pairs: list[tuple[str, int, str]] = []
        for key in filter(pieces.get, shares):
            texts, known = pieces[key], self._probabilities.setdefault(key, {})
            summary = shares[key] > 2 and self._has_summary(key, len(texts))
            count = min(shares[key] - summary, len(texts))
            choice = choices[key] = choose(self._claim, key, texts, count, terms)
            wanted = {_SUMMARY: self._documents[key].summary} if summary else {}
            wanted |= {index: texts[index] for index in choice.picked + choice.sampled}
            pairs += [(key, index, text) for index, text in wanted.items() if index not in known]
        waiting = Counter(key for key, _, _ in pairs)
        for place, probability in self._read([text for _, _, text in pairs]):
            key, index, _ = pairs[place]
            self._probabilities[key][index] = probability
            waiting[key] -= 1
            if not waiting[key]:
                self._evidence[key] = self._conclude(key, choices[key], pieces[key], terms)
                yield

    def ranking(self) -> list[Evidence]:
        """Best first. The documents that were not read follow the others, in first-stage order."""
        return sorted((self._evidence[key] for key in self._documents), key=self._place)

    def settle(self, count: int) -> None:
        """The first so many keep their places, whatever is read later."""
        self._settled = {evidence.key: place for place, evidence in enumerate(self.ranking()[:count])}

    def _place(self, evidence: Evidence) -> tuple[float, bool, float, float]:
        """Equation 1 ties often. Equation 2 breaks the ties, so that the model alone decides."""
        settled, unread = self._settled.get(evidence.key, math.inf), not evidence.probabilities
        return settled, unread, -(evidence.score(self._by) or 0), -(evidence.sigmoid or 0)

    def _has_summary(self, key: str, piece_count: int) -> bool:
        """Only the fused score weighs the title and abstract. A single piece is read alone."""
        return self._by == "fused" and bool(self._documents[key].summary) and piece_count > 1

    def _conclude(self, key: str, choice: Choice, pieces: Sequence[str], terms: Terms) -> Evidence:
        known, total = self._probabilities[key], len(pieces)
        reading = scores.Reading([known[i] for i in choice.picked], [known[i] for i in choice.sampled], total)
        signals = {**self._evidence[key].signals, **model_signals(reading, known.get(_SUMMARY))}
        nearest = [self._documents[key].summary, *(pieces[i] for i in choice.picked[:PICKS])]
        signals["coverage"] = coverage(self._claim, nearest, terms)
        return replace(
            self._evidence[key],
            signals=signals,
            match=self._fusion.closeness.match(signals),
            fused=self._fusion.after_reading(signals, self._most_of_records),
            label=scores.label(reading),
            sigmoid=scores.sigmoid(reading),
            best=scores.best(reading),
            probabilities={index: known[index] for index in sorted(known) if index != _SUMMARY},
        )
