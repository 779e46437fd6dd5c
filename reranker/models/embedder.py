"""Sentence embeddings of claims, and of titles with their abstracts."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file

from reranker.models.manifest import SHIPPED
from reranker.runtime.cache import Recent, digest
from reranker.runtime.runtime import Runtime
from reranker.runtime.session import Outputs
from reranker.runtime.windows import Row

EMBEDDER = "ibm-granite/granite-embedding-107m-multilingual"
LANGUAGES = SHIPPED / "embedder" / "languages.safetensors"
"""The mean embedding of a patent, and the directions in which the means of languages differ."""
TOKENS = 192
REMEMBERED_TEXTS = 20_000


class Embedder:
    def __init__(self, runtime: Runtime, tokens: int = TOKENS) -> None:
        self.runtime = runtime
        self.memo: Recent[Outputs] = Recent(REMEMBERED_TEXTS)
        self._tokens = tokens

    @classmethod
    def load(cls, device: str, cache: Path, check: Callable[[], None] = lambda: None) -> "Embedder":
        return cls(Runtime(EMBEDDER, "embedder", device, cache, check))

    def vectors(self, texts: Sequence[str]) -> Outputs:
        """A unit vector for the opening of each text."""
        known = {text: vector for text in texts if (vector := self.memo.get(digest(text))) is not None}
        new = [text for text in dict.fromkeys(texts) if text not in known]
        for i, _, outputs in self.runtime.run(new, self._encode):
            known[new[i]] = outputs[0].copy()
            self.memo.put(digest(new[i]), known[new[i]])
        return np.array([known[text] for text in texts])

    def similarities(self, text: str, texts: Sequence[str]) -> list[float]:
        """The plain cosine of `text` with each of `texts`."""
        vectors = self.vectors([text, *texts])
        # Not a matrix product, whose rounding depends on the number of rows.
        return [float(cosine) for cosine in (vectors[1:] * vectors[0]).sum(axis=1)]

    def meanings(self, texts: Sequence[str]) -> list[bytes]:
        """Each text's vector, less what it owes to its language and to being a patent, as signed bytes."""
        return [_as_bytes(self._without_language(vector)) for vector in self.vectors(texts)]

    def short_vectors(self, phrases: Sequence[str]) -> list[Outputs]:
        """Unit vectors of many words or short phrases, less what they owe to their language.

        They run in batches, which is several times quicker but makes each depend a little on the others.
        """
        order = sorted(phrases, key=len)
        outputs = {order[i]: rows[0] for i, _, rows in self.runtime.run(order, self._encode, batch=32)}
        vectors = (self._without_language(outputs[phrase]) for phrase in phrases)
        return [vector / np.linalg.norm(vector) for vector in vectors]

    def shared_meaning(self, texts: Sequence[str]) -> bytes:
        """One such vector for all the texts."""
        return _as_bytes(self._without_language(self.vectors(texts).mean(axis=0)))

    @cached_property
    def _languages(self) -> dict[str, Outputs]:
        return load_file(LANGUAGES)

    def _without_language(self, vector: Outputs) -> Outputs:
        centred, directions = vector - self._languages["centre"], self._languages["directions"]
        rest: Outputs = centred - (directions * (directions * centred).sum(axis=1, keepdims=True)).sum(axis=0)
        return rest

    def _encode(self, texts: Sequence[str]) -> list[list[Row]]:
        return [[row] for row in self.runtime.windows.openings(texts, self._tokens)]


def cosines(meaning: bytes, others: Sequence[bytes]) -> list[float]:
    """The sums are of whole numbers, so no cosine depends on what else is compared."""
    rows: NDArray[np.int32] = np.frombuffer(b"".join([meaning, *others]), np.int8).astype(np.int32)
    rows = rows.reshape(-1, len(meaning))
    lengths = np.sqrt((rows * rows).sum(axis=1))
    return list(map(float, (rows[1:] * rows[0]).sum(axis=1) / (lengths[1:] * lengths[0])))


def _as_bytes(vector: Outputs) -> bytes:
    return bytes(np.rint(vector * (127 / np.abs(vector).max())).astype(np.int8))
