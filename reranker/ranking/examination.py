"""One claim's examination of its candidates: what to read, what has been read, and the ranking so far."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from reranker.ranking import scores
from reranker.ranking.budget import Choice, choose, share_out
from reranker.ranking.fusion import Fusion, Signals, model_signals
from reranker.ranking.lexical import best_first, scaled

_SUMMARY = -1  # Stands where a piece's index would.

Pair = tuple[int, int, str]
"""The index of a document, the index of a piece in it, and the piece."""


@dataclass(frozen=True)
class Document:
    key: str
    """Seeds the sample of its pieces."""
    summary: str
    """Title and abstract."""
    lexical: float
    pieces: Callable[[], Sequence[str]]
    """Called only if the model examines it. With no pieces it gets no model scores."""


@dataclass(frozen=True)
class Evidence:
    fused: float
    signals: Signals
    """What the fusion weighs."""
    embedding: float | None = None
    label: float | None = None
    sigmoid: float | None = None
    best: float | None = None
    probabilities: Mapping[int, float] = field(default_factory=dict)
    """By the index of the piece."""
    total: int | None = None


@dataclass(frozen=True)
class Ranking:
    evidence: list[Evidence]
    """In the order of the documents."""
    first_stage: list[int]
    pairs: int
    final: bool

    def order(self, by: str = "fused") -> list[int]:
        """Best first. Documents that the model did not examine have no score but `fused`, and come last."""

        def key(index: int) -> tuple[float, float]:
            evidence = self.evidence[index]
            value = getattr(evidence, by)
            # Equation 1 ties often; equation 2 breaks the ties, so the model alone decides.
            return (1, 0) if value is None else (-value, -(evidence.sigmoid or 0) if by == "label" else 0)

        return sorted(self.first_stage, key=key)


class Examination:
    def __init__(
        self,
        claim: str,
        documents: Sequence[Document],
        cosines: Mapping[int, float],
        fusion: Fusion,
        *,
        fused: bool,
    ) -> None:
        self._claim = claim
        self._documents = documents
        self._fusion = fusion
        self._fused = fused
        # A missing abstract is no evidence against a document; a candidate too low to embed stays low.
        usual, lowest, last = (
            fmean(cosines.values() or [0]),
            min(cosines.values(), default=0),
            max(cosines, default=0),
        )
        self._unread = [
            Evidence(
                0,
                {"lexical": lexical, "embedding": cosines.get(i, usual if i < last else lowest)},
                cosines.get(i),
            )
            for i, lexical in enumerate(scaled([document.lexical for document in documents]))
        ]
        self._first_stage = [fusion.before_reading(evidence.signals) for evidence in self._unread]
        self.order = best_first(self._first_stage)
        self._pieces: dict[int, Sequence[str]] = {}
        self._choices: dict[int, Choice] = {}
        self._probabilities: dict[int, dict[int, float]] = {}
        self._waiting: dict[int, int] = {}
        self._read: dict[int, Evidence] = {}

    def plan(self, budget: int) -> list[Pair]:
        shares = share_out(budget, len(self.order), lambda rank: self._size(self.order[rank]))
        return [
            pair
            for index, share in zip(self.order, shares, strict=False)
            for pair in self._plan(index, share)
        ]

    def plan_in_full(self, indexes: Sequence[int]) -> list[Pair]:
        """What is still unread in these documents."""
        return [pair for index in indexes for pair in self._plan(index, self._size(index))]

    def _size(self, index: int) -> int:
        if index not in self._pieces:
            self._pieces[index] = self._documents[index].pieces()
        count = len(self._pieces[index])
        return count + self._has_summary(index) if count else 0

    def _has_summary(self, index: int) -> bool:
        """Only the fused score weighs the title and abstract. A single piece is read alone."""
        return self._fused and bool(self._documents[index].summary) and len(self._pieces[index]) > 1

    def _plan(self, index: int, share: int) -> list[Pair]:
        document, pieces = self._documents[index], self._pieces[index]
        if share <= len(known := self._probabilities.setdefault(index, {})):
            return []
        summary = share > 2 and self._has_summary(index)
        choice = self._choices[index] = choose(
            self._claim, document.key, pieces, min(share - summary, len(pieces))
        )
        wanted = {_SUMMARY: document.summary} if summary else {}
        wanted |= {piece: pieces[piece] for piece in choice.picked + choice.sampled}
        pairs = [(index, piece, text) for piece, text in wanted.items() if piece not in known]
        self._waiting[index] = len(pairs)
        return pairs

    def record(self, pair: Pair, probability: float) -> None:
        index, piece, _ = pair
        known = self._probabilities[index]
        known[piece] = probability
        self._waiting[index] -= 1
        if self._waiting[index]:
            return
        choice, total = self._choices[index], len(self._pieces[index])
        reading = scores.Reading([known[i] for i in choice.picked], [known[i] for i in choice.sampled], total)
        signals = {**self._unread[index].signals, **model_signals(reading, known.get(_SUMMARY))}
        self._read[index] = Evidence(
            self._fusion.after_reading(signals),
            signals,
            self._unread[index].embedding,
            scores.label(reading),
            scores.sigmoid(reading),
            scores.best(reading),
            {piece: known[piece] for piece in sorted(known) if piece != _SUMMARY},
            total,
        )

    def ranking(self) -> Ranking:
        evidence = dict(self._read)
        # A document that cannot be read (a bare title, another language) keeps its first-stage place:
        # nothing was found against it. Those that the budget did not reach follow all that it did.
        levels = sorted((read.fused for read in self._read.values()), reverse=True)
        above, level, anchor = 0, 1.0, None
        for index in self.order:
            if index in self._read:
                above += 1
                continue
            if index in self._pieces and not self._pieces[index] and above < len(levels):
                fused = (levels[above] + (levels[above - 1] if above else 1)) / 2
            else:
                if anchor is None:
                    level, anchor = min(levels, default=0.5), self._first_stage[index]
                fused = 0.99 * level * math.exp((self._first_stage[index] - anchor) / 2)
            evidence[index] = replace(self._unread[index], fused=fused)
        pairs = sum(map(len, self._probabilities.values()))
        return Ranking([evidence[index] for index in range(len(evidence))], self.order, pairs, final=False)
