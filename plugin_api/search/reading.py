"""The stages in which the cross-encoder reads pieces of the candidates."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from indexer.prefilter.terms import terms
from plugin_api.api.search import DEFAULT_CANDIDATES
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import Meanings
from plugin_api.search.ordering import fuse
from plugin_api.search.texts import BATCH, Texts
from reranker.ranking import scores
from reranker.ranking.bm25 import coverage
from reranker.ranking.budget import choose, share_out
from reranker.ranking.fusion import PICKS, Fusion, model_signals
from reranker.ranking.scores import Score

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

IN_FULL = 10**9  # The share of a document whose every piece is read.
_SUMMARY = -1  # Stands where a piece's index would, for the title and abstract.


@dataclass(frozen=True)
class Reading:
    """What the model is asked, and how much it may read."""

    reranker: "Reranker"
    texts: Texts
    meanings: Meanings
    claim: str
    limitation: str | None = None
    order_by: Score = "fused"
    budget: int | None = None
    """In pairs. If unset, the device's default."""
    exhaustive: bool = False
    pages_in_full: Sequence[int] = ()
    """Where each page ends whose documents are then read whole."""
    language: str = "en"
    """Of the claim. The model reads nothing against a claim in another."""
    liked: Sequence[str] = ()
    """The gists of the documents that stand in for a claim."""
    on_progress: Callable[[Collection[Candidate]], None] = lambda _: None
    """Gets all the candidates whenever one more has been read."""

    @property
    def fusion(self) -> Fusion:
        return self.reranker.fusion

    @property
    def about(self) -> Sequence[str]:
        """The texts whose meaning is searched for."""
        return self.liked or [self.claim]

    def can_read(self, candidate: Candidate) -> bool:
        return candidate.readable and self.language == "en"

    @property
    def affordable(self) -> int:
        """The budget in pieces: a long or dependent claim takes several pairs for each. Any pays for one."""
        pairs = self.budget or self.reranker.default_budget
        return max(1, pairs // self.reranker.passes(self.claim, self.limitation))

    def pieces_to_read(self, counts: Sequence[int]) -> int:
        """About how many pieces will be read, of documents that have so many each."""
        if self.exhaustive:
            return sum(counts)
        return min(sum(counts), self.affordable + sum(counts[: max(self.pages_in_full, default=0)]))

    def cost(self, pieces: int) -> float:
        return cost.of_reading(self.reranker, self.claim, self.limitation, pieces)


def with_english_parts(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """A foreign record within the budget's reach is readable if its abstract or its claims are in English."""
    if reading.language != "en":
        return list(candidates)
    reach = len(candidates) if reading.exhaustive else max(reading.affordable, DEFAULT_CANDIDATES)
    foreign = [one.id for one in candidates[:reach] if one.pieces and not one.record.english]
    counts = {
        id: len(pieces)
        for start in range(0, len(foreign), BATCH)
        for id, pieces in reading.texts.pieces(foreign[start : start + BATCH]).items()
    }
    return [
        replace(one, readable=True, pieces=counts[one.id]) if counts.get(one.id) else one
        for one in candidates
    ]


def read_within_budget(candidates: Sequence[Candidate], reading: Reading) -> list[Candidate]:
    """The first candidates share the budget. An exhaustive search reads all of them in full."""
    readable = [candidate for candidate in candidates if reading.can_read(candidate)]
    # Lazily, since a text that a caller sent is only cut into pieces if the budget reaches it.
    sizes = (n + _reads_summary(one, n, reading) for one in readable for n in [reading.texts.count(one)])
    shares = [IN_FULL] * len(readable) if reading.exhaustive else share_out(reading.affordable, sizes)
    return read_shares(
        candidates, {one.id: share for one, share in zip(readable, shares, strict=False)}, reading
    )


def read_pages_in_full(candidates: list[Candidate], reading: Reading) -> list[Candidate]:
    """Each page is settled before the next is read, so that a later page cannot change an earlier one."""
    unfinished = {one.id for one in candidates if reading.can_read(one) and not reading.exhaustive}
    for end in reading.pages_in_full:
        if not unfinished:
            break
        # Exact scores can change which documents are best, so go on until all the best are exact.
        while True:
            best = [one.id for one in fuse(candidates, reading.fusion, reading.order_by)[:end]]
            if not (shares := {id: IN_FULL for id in best if id in unfinished}):
                break
            candidates = read_shares(candidates, shares, reading)
            unfinished -= shares.keys()
        places = {id: place for place, id in enumerate(best)}
        candidates = [
            replace(one, settled_at=places[one.id]) if one.id in places else one for one in candidates
        ]
    return candidates


def read_shares(
    candidates: Sequence[Candidate], shares: Mapping[str, int], reading: Reading
) -> list[Candidate]:
    """Reads so many pairs of each candidate that has a share."""
    by_id, ids = {candidate.id: candidate for candidate in candidates}, list(shares)
    for start in range(0, len(ids), BATCH):
        batch = reading.texts.pieces(ids[start : start + BATCH])
        selections = [
            _Selection(by_id[id], [piece.text for piece in pieces], shares[id], reading)
            for id, pieces in batch.items()
            if pieces
        ]
        pairs = [(selection, index) for selection in selections for index in selection.texts]
        texts = [selection.texts[index] for selection, index in pairs]
        for place, probability in reading.reranker.read(reading.claim, reading.limitation, texts):
            selection, index = pairs[place]
            selection.probabilities[index] = probability
            if len(selection.probabilities) == len(selection.texts):
                by_id[selection.candidate.id] = selection.concluded()
                reading.on_progress(by_id.values())
    return list(by_id.values())


def _reads_summary(candidate: Candidate, piece_count: int, reading: Reading) -> bool:
    """Only the fused score weighs the title and abstract. A single piece is read alone."""
    record = candidate.record
    return reading.order_by == "fused" and record.english and bool(record.summary) and piece_count > 1


class _Selection:
    """The texts of one candidate that its share pays for, and their probabilities as they arrive."""

    def __init__(self, candidate: Candidate, pieces: Sequence[str], share: int, reading: Reading) -> None:
        self.candidate, self._claim, self._piece_count = candidate, reading.claim, len(pieces)
        summary = share > 2 and _reads_summary(candidate, len(pieces), reading)
        count = min(share - summary, len(pieces))
        self._picked, self._sampled = choose(reading.claim, candidate.id, pieces, count, terms)
        self.texts = {_SUMMARY: candidate.record.summary} if summary else {}
        self.texts |= {index: pieces[index] for index in self._picked + self._sampled}
        self.probabilities: dict[int, float] = {}

    def concluded(self) -> Candidate:
        """The candidate with the model's signals and scores."""
        known = self.probabilities
        sample = scores.Sample(
            [known[i] for i in self._picked], [known[i] for i in self._sampled], self._piece_count
        )
        nearest = [self.candidate.record.summary, *(self.texts[i] for i in self._picked[:PICKS])]
        signals = model_signals(sample, known.get(_SUMMARY)) | {
            "coverage": coverage(self._claim, nearest, terms)
        }
        found = {
            "label": scores.label(sample),
            "sigmoid": scores.sigmoid(sample),
            "best": scores.best(sample),
        }
        of_pieces = {index: known[index] for index in sorted(known) if index != _SUMMARY}
        return replace(self.candidate.adding(signals, found), probabilities=of_pieces, pairs=len(known))
