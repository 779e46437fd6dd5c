"""The model's stage of the pipeline. A search and a rerank call both run it."""

import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from indexer.prefilter.terms import terms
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
    in_full: int = 0
    """So many of the best documents are then read whole."""

    @property
    def affordable(self) -> int | None:
        """The budget in pieces: a long or dependent claim takes several pairs for each."""
        return self.budget and self.reranker.affordable(self.budget, self.claim, self.limitation)

    def pieces_to_read(self, counts: Sequence[int]) -> int:
        """About how many pieces will be read, of documents that have so many each."""
        if self.affordable is None:
            return sum(counts)
        return min(sum(counts), self.affordable + sum(counts[: self.in_full]))


def rerank(
    reading: Reading, documents: Sequence[Document], texts: Texts, cancel: threading.Event | None = None
) -> Iterator[Ranking]:
    """Rankings as the scores arrive. The last is final."""
    examination = reading.reranker.examine(
        reading.claim, documents, limitation=reading.limitation, by=reading.by, cancel=cancel
    )
    shares = examination.share_out(reading.affordable, texts.count)
    finished = {document.key for document in documents if not document.readable}
    while True:
        for _ in _now_and_then(_read(examination, shares, texts)):
            yield Ranking(examination.ranking(), examination.pairs, final=False)
        ranked = examination.ranking()
        # Exact scores can change which documents are best, so go on until all the best are exact.
        finished |= {key for key, share in shares.items() if share == IN_FULL}
        shares = {best.key: IN_FULL for best in ranked[: reading.in_full] if best.key not in finished}
        if not shares:
            yield Ranking(ranked, examination.pairs)
            return


def _read(examination: Examination, shares: dict[str, int], texts: Texts) -> Iterator[None]:
    keys = list(shares)
    for start in range(0, len(keys), BATCH):
        batch = texts.pieces(keys[start : start + BATCH])
        pieces = {key: [piece.text for piece in found] for key, found in batch.items()}
        yield from examination.read({key: shares[key] for key in batch}, pieces, terms)


def _now_and_then(steps: Iterable[None]) -> Iterator[None]:
    shown = time.monotonic()
    for _ in steps:
        if time.monotonic() - shown > REFINEMENT_SECONDS:
            yield
            shown = time.monotonic()
