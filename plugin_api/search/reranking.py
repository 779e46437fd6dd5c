"""The model's stage of the pipeline. A search and a rerank call both run it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import TYPE_CHECKING

from indexer.claims.sets import FullClaim
from indexer.prefilter.terms import terms
from plugin_api.api.search import SearchRequest
from plugin_api.search.texts import BATCH, Texts
from reranker.ranking.examination import IN_FULL, Document, Evidence, Examination
from reranker.ranking.scores import Score

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker

REFINEMENT_SECONDS = 0.4


@dataclass(frozen=True)
class Ranking:
    evidence: list[Evidence]
    """Best first."""
    pairs: int = 0
    final: bool = True


@dataclass(frozen=True)
class Reading:
    """What the model is asked, and how much it may read."""

    reranker: "Reranker"
    claim: str
    limitation: str | None
    budget: int | None
    """In pairs. None reads everything."""
    by: Score = "fused"
    pages_in_full: Sequence[int] = ()
    """Where each page ends whose documents are then read whole."""

    @classmethod
    def asked_for(cls, request: SearchRequest, claim: FullClaim, reranker: "Reranker") -> "Reading":
        budget = None if request.exhaustive else request.budget or reranker.default_budget
        pages = range(request.offset % request.top or request.top, request.page_end + 1, request.top)
        return cls(
            reranker, claim.text, claim.limitation, budget, request.score, pages if request.exact else ()
        )

    @property
    def affordable(self) -> int | None:
        """The budget in pieces: a long or dependent claim takes several pairs for each."""
        return self.budget and self.reranker.affordable(self.budget, self.claim, self.limitation)

    def pieces_to_read(self, counts: Sequence[int]) -> int:
        """About how many pieces will be read, of documents that have so many each."""
        if self.affordable is None:
            return sum(counts)
        return min(sum(counts), self.affordable + sum(counts[: max(self.pages_in_full, default=0)]))


def rerank(reading: Reading, documents: Sequence[Document], texts: Texts) -> Iterator[Ranking]:
    """Rankings as the scores arrive. The last is final."""
    examination = reading.reranker.examine(
        reading.claim, documents, limitation=reading.limitation, by=reading.by, stored=texts.stored
    )
    shares = examination.share_out(reading.affordable, texts.count)
    yield from _refinements(examination, shares, texts)

    finished = {d.key for d in documents if not d.readable or shares.get(d.key) == IN_FULL}
    # Each page is settled before the next is read, so that a later page cannot change an earlier one.
    for end in takewhile(lambda _: len(finished) < len(documents), reading.pages_in_full):
        # Exact scores can change which documents are best, so go on until all the best are exact.
        while waiting := [best.key for best in examination.ranking()[:end] if best.key not in finished]:
            yield from _refinements(examination, dict.fromkeys(waiting, IN_FULL), texts)
            finished.update(waiting)
        examination.settle(end)
    yield Ranking(examination.ranking(), examination.pairs)


def _refinements(examination: Examination, shares: dict[str, int], texts: Texts) -> Iterator[Ranking]:
    shown = time.monotonic()
    for _ in _read(examination, shares, texts):
        if time.monotonic() - shown > REFINEMENT_SECONDS:
            yield Ranking(examination.ranking(), examination.pairs, final=False)
            shown = time.monotonic()


def _read(examination: Examination, shares: dict[str, int], texts: Texts) -> Iterator[None]:
    keys = list(shares)
    for start in range(0, len(keys), BATCH):
        batch = texts.pieces(keys[start : start + BATCH])
        pieces = {key: [piece.text for piece in found] for key, found in batch.items()}
        yield from examination.read({key: shares[key] for key in batch}, pieces, terms)
