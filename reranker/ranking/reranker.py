"""The models that rank documents for a claim, and what their work costs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reranker.errors import ModelError
from reranker.models.crossencoder import CrossEncoder
from reranker.models.embedder import Embedder
from reranker.models.manifest import SHIPPED
from reranker.ranking.budget import CPU_BUDGET, GPU_BUDGET
from reranker.ranking.fusion import Fusion
from reranker.runtime.runtime import Runtime

# A dependent claim's added limitation counts as much as the whole claim.
LIMITATION_WEIGHT = 0.5


class Reranker:
    """Safe to share between threads."""

    def __init__(
        self, name: str, cross_encoder: CrossEncoder, embedder: Embedder | ModelError, fusion: Fusion
    ) -> None:
        self.name = name
        self.cross_encoder = cross_encoder
        self._embedder = embedder
        self.fusion = fusion
        self.device = cross_encoder.runtime.device
        self.precision = cross_encoder.runtime.precision
        self.default_budget = GPU_BUDGET if self.device == "cuda" else CPU_BUDGET
        self.probabilities = cross_encoder.probabilities
        self._workers = cross_encoder.runtime.workers

    @classmethod
    def load(cls, model: str | None, device: str, cache: Path, check: Callable[[], None]) -> "Reranker":
        path = model or str(SHIPPED / "reranker")
        runtime = Runtime(path, "reranker", device, cache, check)
        try:
            embedder: Embedder | ModelError = Embedder.load(runtime.device, cache, check)
        except ModelError as error:
            embedder = error
        return cls(model or "claimrank-minilm-l6", CrossEncoder(runtime), embedder, Fusion.of(path))

    @property
    def embedder(self) -> Embedder:
        """Raises if it could not be loaded. Documents can still be ranked then."""
        if isinstance(self._embedder, ModelError):
            raise ModelError(str(self._embedder))
        return self._embedder

    def similarities(self, text: str, texts: Sequence[str]) -> list[float]:
        return self.embedder.similarities(text, texts)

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

    def warm(self) -> None:
        with suppress(ModelError):
            self.embedder.meanings(["a valve"])
        self.probabilities("a valve", ["a valve with a spring"])

    def read(self, claim: str, limitation: str | None, pieces: Sequence[str]) -> Iterator[tuple[int, float]]:
        """The index and probability of each piece, as they are scored."""
        added = self.probabilities(limitation, pieces) if limitation else None
        for index, p in self.cross_encoder.stream(claim, pieces):
            yield index, p + LIMITATION_WEIGHT * (added[index] - p) if added else p
