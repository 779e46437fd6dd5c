"""Fine-tuning the multi-label classifier, with sigmoid cross-entropy."""

import hashlib
import math
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import torch
from safetensors.torch import save
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, linear

from reranker.models.classifier import TOKENS, head_probabilities, measures
from reranker.models.manifest import HEAD
from reranker.training.head import fit_head, indicators, prior
from reranker.training.loop import fit, minimise, predict
from reranker.training.network import load_network
from reranker.training.run_options import CHECKPOINT, Example, Run

BATCH = 32
PROBE_TEXTS = 10_000
PROBE_PENALTY = 0.1
# The vectors have length 1, so the head's weights are large and need longer steps than the adapter's.
HEAD_RATE = 10
HEAD_TEXTS = 500_000


def train_classifier(
    training: Sequence[Example], validation: Sequence[Example], scheme: str, run: Run
) -> dict[str, Any]:
    """Writes the adapter and the head into `run.out`, and gives the facts for the model card."""
    torch.manual_seed(run.seed)
    network = load_network(run.base, "classifier", training=True)
    network.prepare_training(run.device)
    windows, device = network.windows(), network.model.device
    labels = sorted({label for _, truth in training for label in truth})

    def vectors(examples: Sequence[Example]) -> Tensor:
        return network.outputs(windows.openings([text for text, _ in examples], TOKENS))

    def targets(examples: Sequence[Example]) -> Tensor:
        return indicators([truth for _, truth in examples], labels)

    @lru_cache(2)
    def shuffled(epoch: int) -> list[Example]:
        return random.Random(f"{run.seed} {epoch}").sample(training, len(training))

    def batch(step: int) -> list[list[Example]]:
        places = (divmod(step * BATCH + i, len(training)) for i in range(BATCH))
        examples = sorted((shuffled(epoch)[i] for epoch, i in places), key=lambda example: len(example[0]))
        return [examples[start : start + 4] for start in range(0, BATCH, 4)]

    def loss(groups: Sequence[list[Example]]) -> Tensor:
        examples = [example for group in groups for example in group]
        logits = linear(vectors(examples), weight, bias)
        return binary_cross_entropy_with_logits(logits, targets(examples).to(device), reduction="sum") / 4

    weight, bias = torch.zeros(len(labels), network.model.config.hidden_size), torch.zeros(len(labels))
    if not (run.out / CHECKPOINT).exists():
        # Fine-tuning under a random head would spend the run undoing the damage (Kumar et al. 2022).
        probe = shuffled(-1)[: min(PROBE_TEXTS, math.ceil(run.epochs * len(training)))]
        _probe(weight, bias, predict(vectors, probe, device), targets(probe))
    weight, bias = (tensor.detach().to(device).requires_grad_() for tensor in (weight, bias))
    adapter = [p for p in network.model.parameters() if p.requires_grad]
    data = hashlib.sha256(repr([(text, sorted(truth)) for text, truth in training]).encode()).hexdigest()
    steps = math.ceil(run.epochs * len(training) / BATCH)
    done = fit([(adapter, 1), ([weight, bias], HEAD_RATE)], batch, loss, steps, run, data)
    network.save_adapter(run.out)

    # The linear head has served to train the adapter. One with a hidden layer classifies better.
    seen = shuffled(0)[: min(done.steps * BATCH, HEAD_TEXTS)]
    truths = [truth for _, truth in (*seen, *validation)]
    embedded = predict(vectors, [*seen, *validation], device)
    known = sorted({label for truth in truths for label in truth})
    torch.manual_seed(run.seed)
    head = fit_head(embedded[: len(seen)].to(device), truths[: len(seen)], known)
    scores = head_probabilities(
        {k: v.float().numpy() for k, v in head.items()}, embedded[len(seen) :].numpy()
    )
    # The latest publications are most like what it will be asked, so the kept head learns them too.
    (run.out / HEAD).write_bytes(save(fit_head(embedded.to(device), truths, known)))
    replace(network.manifest, labels=known, scheme=scheme).write(run.out)
    return {
        "scheme": scheme,
        "subclasses": len(known),
        "training_records": len(training),
        "epochs": round(done.steps * BATCH / len(training), 2),
        "minutes": round(done.seconds / 60, 1),
        "device": device.type,
        "validation_records": len(validation),
        **measures(scores, known, truths[len(seen) :]),
    }


def _probe(weight: Tensor, bias: Tensor, vectors: Tensor, targets: Tensor) -> None:
    """A logistic regression for each label, on the frozen model's vectors."""
    bias.copy_(prior(targets))

    def loss() -> Tensor:
        errors = binary_cross_entropy_with_logits(linear(vectors, weight, bias), targets, reduction="sum")
        return (errors + PROBE_PENALTY / 2 * weight.square().sum()) / len(targets)

    minimise(loss, [weight.requires_grad_(), bias.requires_grad_()])
