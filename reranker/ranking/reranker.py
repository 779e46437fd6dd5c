"""Ranking documents for a claim: embed, share out the budget, read pieces, fuse."""

import threading
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from reranker.models.crossencoder import CrossEncoder
from reranker.models.embedder import EMBEDDER, Embedder
from reranker.models.manifest import SHIPPED
from reranker.ranking.budget import CPU_BUDGET, GPU_BUDGET
from reranker.ranking.examination import Document, Evidence, Examination, Ranking
from reranker.ranking.fusion import Fusion
from reranker.runtime.exports import exported
from reranker.runtime.session import Runtime, check_device

__all__ = ["Document", "Evidence", "Ranking", "Reranker"]

# Beyond this many candidates, the keyword order stands.
EMBEDDED_CANDIDATES = 100
# A dependent claim's added limitation counts as much as the whole claim.
LIMITATION_WEIGHT = 0.5
REFINEMENT_SECONDS = 0.4


class Reranker:
    """Safe to share between threads."""

    def __init__(self, name: str, cross_encoder: CrossEncoder, embedder: Embedder, fusion: Fusion) -> None:
        self.name = name
        self.cross_encoder = cross_encoder
        self.embedder = embedder
        self.fusion = fusion
        self.device = cross_encoder.runtime.device
        self.precision = cross_encoder.runtime.precision
        self.default_budget = GPU_BUDGET if self.device == "cuda" else CPU_BUDGET
        self.probabilities = cross_encoder.probabilities
        self.similarities = embedder.similarities
        self._workers = cross_encoder.runtime.workers

    @classmethod
    def load(cls, model: str | None, device: str, cache: Path) -> "Reranker":
        path = model or str(SHIPPED / "reranker")
        check_device(device)
        runtime = Runtime(exported(path, "reranker", cache), "reranker", device)
        embedder = Embedder(Runtime(exported(EMBEDDER, "embedder", cache), "embedder", runtime.device))
        return cls(model or "claimrank-minilm-l6", CrossEncoder(runtime), embedder, Fusion.of(path))

    @property
    def pairs_scored(self) -> int:
        return self.cross_encoder.scored

    @property
    def queued_pairs(self) -> int:
        return self._workers.queued

    @property
    def pair_seconds(self) -> float:
        return self.cross_encoder.runtime.pair_seconds

    def passes(self, claim: str, limitation: str | None = None) -> int:
        """What one piece costs with this claim, in pairs."""
        return sum(self.cross_encoder.parts(text) for text in (claim, limitation) if text)

    def load_of(self, pairs: int, claim: str) -> int:
        """So many pairs with this claim, as pairs of usual length."""
        windows = self.cross_encoder.runtime.windows
        return round(pairs * windows.effort(windows.claim(claim)))

    def affordable(self, budget: int, claim: str, limitation: str | None = None) -> int:
        """How many pieces a budget of pairs pays for. Any budget pays for one."""
        return max(min(1, budget), budget // self.passes(claim, limitation))

    def warm(self) -> None:
        self.rank("a valve", [Document("", "a valve", 1, lambda: ["a valve with a spring"])], None)

    def rank(
        self,
        claim: str,
        documents: Sequence[Document],
        budget: int | None,
        *,
        limitation: str | None = None,
        exact: int = 0,
        by: str = "fused",
        cancel: threading.Event | None = None,
    ) -> Ranking:
        rankings = self.refine(
            claim, documents, budget, limitation=limitation, exact=exact, by=by, cancel=cancel
        )
        return deque(rankings, maxlen=1)[0]

    def refine(
        self,
        claim: str,
        documents: Sequence[Document],
        budget: int | None,
        *,
        limitation: str | None = None,
        exact: int = 0,
        by: str = "fused",
        cancel: threading.Event | None = None,
    ) -> Iterator[Ranking]:
        """Rankings as the scores arrive. No budget reads everything; `exact` reads that many hits in full."""
        examination = self._examination(claim, documents, by, cancel)
        if budget is None:
            pairs = examination.plan_in_full(examination.order)
        else:
            pairs = examination.plan(self.affordable(budget, claim, limitation))
        while True:
            shown = time.monotonic()
            for place, probability in self._read(claim, limitation, [text for _, _, text in pairs], cancel):
                examination.record(pairs[place], probability)
                if time.monotonic() - shown > REFINEMENT_SECONDS:
                    yield examination.ranking()
                    shown = time.monotonic()
            ranking = examination.ranking()
            # Exact scores can change which hits are shown, so go on until all those shown are exact.
            if not (pairs := examination.plan_in_full(ranking.order(by)[:exact])):
                yield replace(ranking, final=True)
                return

    def reached(self, claim: str, documents: Sequence[Document], budget: int) -> set[int]:
        """The documents that this budget would examine. No piece is scored to answer."""
        pairs = self._examination(claim, documents, "fused", None).plan(self.affordable(budget, claim))
        return {index for index, _, _ in pairs}

    def _examination(
        self, claim: str, documents: Sequence[Document], by: str, cancel: threading.Event | None
    ) -> Examination:
        summaries = {i: d.summary for i, d in enumerate(documents[:EMBEDDED_CANDIDATES]) if d.summary}
        cosines = zip(summaries, self.similarities(claim, list(summaries.values()), cancel), strict=True)
        return Examination(claim, documents, dict(cosines), self.fusion, fused=by == "fused")

    def _read(
        self, claim: str, limitation: str | None, pieces: Sequence[str], cancel: threading.Event | None
    ) -> Iterator[tuple[int, float]]:
        added = self.probabilities(limitation, pieces, cancel) if limitation else None
        for index, p in self.cross_encoder.stream(claim, pieces, cancel):
            yield index, p + LIMITATION_WEIGHT * (added[index] - p) if added else p
