"""Fixed inputs on which an exported model must agree with torch."""

import numpy as np
from numpy.typing import NDArray

from reranker.models.manifest import ModelTask
from reranker.runtime.windows import Row, Windows

# The largest difference allowed in a probability, or in the cosine between two embeddings.
TOLERANCE = {"fp32": 0.001, "fp16": 0.02, "int8": 0.1}

_CLAIMS = [
    "A valve comprising a housing, a seat in the housing, and a spring that urges a ball against the seat.",
    "A method of detecting a tumour, comprising amplifying DNA from plasma and measuring its methylation.",
]
_PIECES = [
    "The ball 12 rests on the seat 14 until the pressure overcomes the coil spring 16. " * 8,
    "Cell-free DNA was treated with bisulfite and amplified. Methylated markers were raised in patients.",
    "The server splits each request into packets and sends them over the least loaded link.",
]


def probe_rows(windows: Windows, task: ModelTask) -> list[Row]:
    if task in ("reranker", "entailment"):
        return [rows[0] for claim in _CLAIMS for rows in windows.pairs(windows.claim(claim), _PIECES)]
    return windows.openings(_CLAIMS + _PIECES, 128)


def difference(found: NDArray[np.floating], expected: NDArray[np.floating]) -> float:
    """Between logits, as probabilities; between unit vectors, as one less their cosine."""
    if found.ndim == 1:
        return float(np.abs(np.tanh(found / 2) - np.tanh(expected / 2)).max() / 2)
    return float(1 - (found * expected).sum(axis=1).min())
