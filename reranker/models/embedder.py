"""Sentence embeddings of claims, and of titles with their abstracts."""

from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from reranker.runtime.cache import Recent, digest
from reranker.runtime.runtime import Runtime
from reranker.runtime.session import Outputs
from reranker.runtime.vector_file import VectorFile
from reranker.runtime.windows import Row

EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
TOKENS = 192
REMEMBERED_TEXTS = 20_000


class Embedder:
    def __init__(self, runtime: Runtime, tokens: int = TOKENS, file: VectorFile | None = None) -> None:
        self.runtime = runtime
        self.memo: Recent[Outputs] = Recent(REMEMBERED_TEXTS)
        self.embedded = 0
        """Texts that the network has read, remembered ones aside."""
        self._tokens = tokens
        self._file = file

    @classmethod
    def load(cls, device: str, cache: Path, check: Callable[[], None] = lambda: None) -> "Embedder":
        runtime = Runtime(EMBEDDER, "embedder", device, cache, check)
        return cls(
            runtime, TOKENS, VectorFile(cache / "vectors" / f"{runtime.identity}-{TOKENS}", runtime.width)
        )

    def vectors(self, texts: Sequence[str]) -> Outputs:
        """A unit vector for the opening of each text."""
        known = {text: vector for text in texts if (vector := self.memo.get(digest(text))) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for i, _, outputs in self.runtime.run(new, self._encode):
            known[new[i]] = outputs[0].copy()
            self.memo.put(digest(new[i]), known[new[i]])
            self.embedded += 1
        return np.array([known[text] for text in texts])

    def similarities(self, text: str, texts: Sequence[str], *, stored: bool = False) -> list[float]:
        """The cosine of `text` with each of `texts`.

        `stored` says that `texts` come from the store, so their vectors may be kept on disk. The vector
        of a claim, or of a text that a caller sent, never is.
        """
        keys = [digest(other) for other in texts]
        new = self._recall(keys) if stored else set()
        vectors = self.vectors([text, *texts])
        if self._file and new:
            self._file.write(
                {key: vector for key, vector in zip(keys, vectors[1:], strict=True) if key in new}
            )
        # Not a matrix product, whose rounding depends on the number of rows.
        return [float(cosine) for cosine in (vectors[1:] * vectors[0]).sum(axis=1)]

    def _recall(self, keys: Sequence[bytes]) -> set[bytes]:
        """Brings vectors from the file into memory, and gives the keys that neither holds."""
        wanted = {key for key in keys if self.memo.get(key) is None}
        found = self._file.read(wanted) if self._file and wanted else {}
        for key, vector in found.items():
            self.memo.put(key, vector)
        return wanted - found.keys()

    def _encode(self, texts: Sequence[str]) -> list[list[Row]]:
        return [[row] for row in self.runtime.windows.openings(texts, self._tokens)]
