"""The classifier's head: one hidden layer on the fine-tuned model's vectors, with sigmoid cross-entropy."""

from collections.abc import Sequence, Set

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

HIDDEN = 2048
BATCH = 256
EPOCHS = 30
MIN_STEPS, MAX_STEPS = 100, 20_000
LEARNING_RATE = 2e-3
# Most subclasses have few examples. Noise as large as the vectors spreads each over its surroundings.
NOISE = 1.2
DROPOUT = 0.3


def indicators(truths: Sequence[Set[str]], labels: Sequence[str]) -> Tensor:
    """A row for each text, with 1 in the columns of its labels."""
    column = {label: place for place, label in enumerate(labels)}
    cells = [(row, column[label]) for row, truth in enumerate(truths) for label in truth]
    marks = torch.zeros(len(truths), len(labels))
    marks[tuple(torch.tensor(cells).T)] = 1
    return marks


def prior(targets: Tensor) -> Tensor:
    """Each label's log odds before the text is read."""
    return ((targets.sum(0) + 0.5) / (len(targets) + 1)).logit()


def fit_head(vectors: Tensor, truths: Sequence[Set[str]], labels: Sequence[str]) -> dict[str, Tensor]:
    """The weights that `head_probabilities` in `reranker.models.classifier` reads."""
    scale = vectors.shape[1] ** 0.5  # The vectors have length 1; this gives their components size 1.
    hidden, output = nn.Linear(vectors.shape[1], HIDDEN), nn.Linear(HIDDEN, len(labels))
    output.bias.data = prior(indicators(truths[:10_000], labels))
    head = nn.Sequential(hidden, nn.ReLU(), nn.Dropout(DROPOUT), output).to(vectors.device)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.1, fused=True)
    steps = min(max(EPOCHS * len(vectors) // BATCH, MIN_STEPS), MAX_STEPS)
    for step in range(steps):
        rows = torch.randint(len(vectors), (BATCH,)).tolist()
        inputs = vectors[rows] * scale
        logits = head(inputs + NOISE * torch.randn_like(inputs))
        targets = indicators([truths[row] for row in rows], labels).to(vectors.device)
        optimiser.param_groups[0]["lr"] = LEARNING_RATE * (1 - step / steps)
        optimiser.zero_grad()
        torch.autograd.backward(binary_cross_entropy_with_logits(logits, targets, reduction="sum") / BATCH)
        optimiser.step()
    weights = {
        "hidden_weight": hidden.weight * scale,
        "hidden_bias": hidden.bias,
        "weight": output.weight,
        "bias": output.bias,
    }
    return {name: tensor.detach().cpu().half() for name, tensor in weights.items()}
