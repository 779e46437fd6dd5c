"""Subclasses for a claim (Lee and Hsiang, PatentBERT)."""

from collections.abc import Mapping, Sequence, Set
from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np
from safetensors.numpy import load_file

from reranker.errors import ModelError
from reranker.models.embedder import Embedder
from reranker.models.manifest import HEAD, SHIPPED, read_manifest
from reranker.runtime.runtime import Runtime
from reranker.runtime.session import Outputs

TOKENS = 128


class Classifier:
    def __init__(self, model: str | None, device: str, cache: Path) -> None:
        path = model or str(SHIPPED / "classifier")
        if not (manifest := read_manifest(path, "classifier")):
            raise ModelError(f"{path} is not a folder that `claimrank train classifier` wrote.")
        self.labels, self.scheme = manifest.labels, manifest.scheme or "cpc"
        # int8 would change the top class of a few claims in a hundred, to save milliseconds on one row.
        runtime = Runtime(path, "classifier", device, cache, fp32=True)
        self.encoder = Embedder(runtime, TOKENS)
        self._head = {name: array.astype(np.float32) for name, array in load_file(Path(path) / HEAD).items()}

    def probabilities(self, texts: Sequence[str]) -> Outputs:
        """A row for each text, a column for each label."""
        return self.from_vectors(self.encoder.vectors(texts))

    def from_vectors(self, vectors: Outputs) -> Outputs:
        return head_probabilities(self._head, vectors)


def head_probabilities(head: Mapping[str, Outputs], vectors: Outputs) -> Outputs:
    # Not `@`, whose threads go on spinning and would take a core from the next request.
    product = partial(np.einsum, "ni,oi->no")
    hidden = (product(vectors, head["hidden_weight"]) + head["hidden_bias"]).clip(min=0)
    probabilities: Outputs = np.exp(-np.logaddexp(0, -(product(hidden, head["weight"]) + head["bias"])))
    return probabilities


def measures(scores: Outputs, labels: Sequence[str], truths: Sequence[Set[str]]) -> dict[str, float]:
    """As the paper's table 1: precision and recall are means over documents, F1 their harmonic mean."""
    found: dict[str, float] = {}
    for k in (1, 5):
        tops = np.argsort(-scores, axis=1)[:, :k]
        hits = [sum(labels[i] in truth for i in top) for top, truth in zip(tops, truths, strict=True)]
        precision = fmean(hits) / k
        recall = fmean(count / len(truth) for count, truth in zip(hits, truths, strict=True))
        f1 = 2 * precision * recall / (precision + recall) if precision else 0.0
        found |= {f"precision@{k}": precision, f"recall@{k}": recall, f"f1@{k}": f1}
    return {name: round(value, 4) for name, value in found.items()}
