"""Sentence embeddings of claims, and of titles with their abstracts."""

import threading
from collections.abc import Sequence

import numpy as np

from reranker.runtime.cache import Memo, Recent, digest
from reranker.runtime.session import Outputs, Runtime

EMBEDDER = "sentence-transformers/all-MiniLM-L6-v2"
REMEMBERED_TEXTS = 20_000


class Embedder:
    def __init__(self, runtime: Runtime, tokens: int = 256) -> None:
        self.runtime = runtime
        self.memo: Memo[Outputs] = Recent(REMEMBERED_TEXTS)
        self._tokens = tokens

    def vectors(self, texts: Sequence[str], cancel: threading.Event | None = None) -> Outputs:
        """A unit vector for the opening of each text."""
        known = {text: vector for text in texts if (vector := self.memo.get(digest(text))) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for i, _, outputs in self.runtime.run(
            new, lambda t: [self.runtime.windows.opening(t, self._tokens)], cancel
        ):
            known[new[i]] = outputs[0].copy()
            self.memo.put(digest(new[i]), known[new[i]])
        return np.array([known[text] for text in texts])

    def similarities(
        self, text: str, texts: Sequence[str], cancel: threading.Event | None = None
    ) -> list[float]:
        vectors = self.vectors([text, *texts], cancel)
        # Not a matrix product, whose rounding depends on the number of rows.
        return [float(cosine) for cosine in (vectors[1:] * vectors[0]).sum(axis=1)]
