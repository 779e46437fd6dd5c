"""Fine-tuning the cross-encoder on claims and their own descriptions."""

import hashlib
import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from reranker.models.manifest import FORMAT_VERSION
from reranker.ranking.bm25 import Stems
from reranker.runtime.windows import Windows
from reranker.training.loop import Done, fit, minimise, predict
from reranker.training.network import Network, load_network
from reranker.training.pairs import ClaimTexts, HardGroups, Source, against_neighbours, permuted
from reranker.training.run_options import Run

PAIRS_A_STEP = 32
VALIDATION_PAIRS = 2400
# The marks start from nothing, so they learn faster than the adapter.
MARK_RATE = 2


@dataclass(frozen=True)
class Report:
    done: Done
    pairs: int
    pairs_in_all: int
    """With those of the runs that it continues from."""
    validation_pairs: int
    f1: float
    """On the validation patents, own pieces against those of others."""
    device: str


def train_reranker(
    patents: Sequence[Source],
    validation: Sequence[Source],
    sources: Mapping[str, Source],
    run: Run,
    *,
    terms: Stems | None,
) -> Report:
    """Writes the adapter, with its output calibrated on the validation patents, into `run.out`.

    With `terms`, which gives a text's stems, negatives are hard. Without, they are the paper's random ones.
    """
    hard = HardGroups(patents, sources, terms) if terms else None
    torch.manual_seed(run.seed)
    network = load_network(run.base, "reranker", training=True, layers=run.layers, condensed=run.condensed)
    network.prepare_training(run.device)
    windows = network.windows()
    steps = math.ceil(run.epochs * 2 * sum(len(patent.pieces) for patent in patents) / PAIRS_A_STEP)
    texts = hashlib.sha256(repr([(p.key, len(p.pieces), p.cited) for p in patents]).encode()).hexdigest()
    trained = {name: p for name, p in network.model.named_parameters() if p.requires_grad}
    marks = [trained.pop(name) for name in list(trained) if "token_type" in name]
    # A run that continues from another must not draw the same batches again.
    seed = run.seed + network.manifest.pairs
    done = fit(
        [(list(trained.values()), 1), (marks, MARK_RATE)],
        _hard_batches(hard, seed) if hard else _permuted_batches(patents, seed),
        lambda groups: _loss(network, windows, groups, ranked=bool(hard)),
        steps,
        run,
        f"{texts} {bool(hard)}",
    )
    pairs = done.steps * PAIRS_A_STEP
    count = min(VALIDATION_PAIRS, max(64, pairs // 4)) // 2
    groups = _validation_groups(validation, sources, hard, count, random.Random(run.seed))
    logits = predict(lambda some: _logits(network, windows, some), groups, network.model.device)
    labels = torch.tensor([1.0, 0.0]).repeat(len(groups))
    scale, shift = _platt(logits, labels)
    head = [m for m in network.model.modules() if isinstance(m, torch.nn.Linear) and m.out_features == 1][-1]
    head.weight.data *= scale
    head.bias.data = head.bias.data * scale + shift
    network.save_adapter(run.out)
    in_all = network.manifest.pairs + pairs
    replace(network.manifest, pairs=in_all, format_version=FORMAT_VERSION).write(run.out)
    found = (logits * scale + shift > 0).float()
    f1 = 2 * (found * labels).sum() / (found.sum() + labels.sum())
    return Report(done, pairs, in_all, len(labels), f1.item(), network.model.device.type)


def _validation_groups(
    patents: Sequence[Source],
    sources: Mapping[str, Source],
    hard: HardGroups | None,
    count: int,
    rng: random.Random,
) -> list[ClaimTexts]:
    """Own pieces beside others'. Half are picked by their words, as half of what a search reads is."""
    groups = against_neighbours(patents, sources, rng) or permuted(patents, rng)
    groups = rng.sample(groups, min(count, len(groups)))
    if hard and (near := [patent for patent in patents if patent.neighbours]):
        groups[::2] = [hard.as_searched(rng.choice(near), rng) for _ in groups[::2]]
    return groups


def _hard_batches(groups: HardGroups, seed: int) -> Callable[[int], list[ClaimTexts]]:
    return lambda step: [groups.draw(random.Random(f"{seed} {step} {i}")) for i in range(PAIRS_A_STEP // 4)]


def _permuted_batches(patents: Sequence[Source], seed: int) -> Callable[[int], list[ClaimTexts]]:
    groups, size = permuted(patents, random.Random(seed)), PAIRS_A_STEP // 2
    return lambda step: [groups[(step * size + i) % len(groups)] for i in range(size)]


def _logits(network: Network, windows: Windows, groups: Sequence[ClaimTexts]) -> Tensor:
    """One logit a pair. Of a claim too long for the window, one part stands for the whole."""
    rows = []
    for group in groups:
        place = random.Random(group.texts[0]).random()
        rows += [
            parts[int(place * len(parts))] for parts in windows.pairs(windows.claim(group.claim), group.texts)
        ]
    return network.outputs(rows)


def _loss(network: Network, windows: Windows, groups: Sequence[ClaimTexts], *, ranked: bool) -> Tensor:
    logits = _logits(network, windows, groups).view(len(groups), -1)
    targets = torch.tensor([group.targets for group in groups], dtype=logits.dtype, device=logits.device)
    loss = binary_cross_entropy_with_logits(logits, targets, reduction="none").mean(1)
    if ranked:
        # RankNet (Burges et al. 2005) on each two texts of a claim, weighted by their targets' gap.
        gaps = (targets[:, :, None] - targets[:, None]).clamp(min=0)
        loss = loss + (gaps * softplus(logits[:, None] - logits[:, :, None])).sum((1, 2)) / gaps.sum((1, 2))
    return loss.sum()


def _platt(logits: Tensor, labels: Tensor) -> tuple[float, float]:
    """The scale and shift that make the logits' sigmoid a probability (Platt 1999)."""
    count = len(labels) / 2
    targets = (labels * count + 1) / (count + 2)  # Platt's smoothing keeps the scale finite.
    line = torch.zeros(2, requires_grad=True)
    minimise(lambda: binary_cross_entropy_with_logits(logits * line[0].exp() + line[1], targets), [line])
    return line[0].exp().item(), line[1].item()
