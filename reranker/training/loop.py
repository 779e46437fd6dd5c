"""The training loop that the reranker and the classifier share."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import torch
from rich.console import Console
from rich.progress import Progress
from torch import Tensor

from reranker.errors import TrainingError
from reranker.runtime.workers import cores
from reranker.training.run_options import CHECKPOINT, Run

CHECKPOINT_SECONDS = 60
WARM_UP = 0.05

T = TypeVar("T")
R = TypeVar("R")


@dataclass
class Done:
    steps: int = 0
    seconds: float = 0.0


@contextmanager
def sharded(
    device: torch.device,
) -> Iterator[Callable[[Callable[[Sequence[T]], R], Sequence[T]], Iterator[R]]]:
    """Maps over a batch: whole on a GPU; on a CPU an item a thread, which beats threaded kernels."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with ThreadPoolExecutor(cores(), initializer=torch.set_num_threads, initargs=(1,)) as pool:
            yield lambda work, batch: pool.map(
                work, [[item] for item in batch] if device.type == "cpu" else [batch]
            )
    finally:
        torch.set_num_threads(threads)


def predict(forward: Callable[[Sequence[T]], Tensor], items: Sequence[T], device: torch.device) -> Tensor:
    with sharded(device) as over:
        return torch.cat(list(over(torch.no_grad()(forward), items))).cpu()


def fit(
    groups: Sequence[tuple[list[Tensor], float]],
    batch: Callable[[int], Sequence[T]],
    loss: Callable[[Sequence[T]], Tensor],
    steps: int,
    run: Run,
    examples: str,
) -> Done:
    """Train groups of parameters, each at a multiple of the learning rate, resuming from a checkpoint.

    `batch` depends only on the step, `loss` sums over its items, and `examples` identifies the data.
    """
    parameters = [parameter for group, _ in groups for parameter in group]
    optimiser = torch.optim.AdamW([{"params": group} for group, _ in groups], weight_decay=0.01, fused=True)
    identity = f"{replace(run, out=Path(), minutes=None, device='', command='', data='')} {examples}"
    checkpoint = run.out / CHECKPOINT
    done = _resume(checkpoint, identity, parameters, optimiser)

    def gradients(items: Sequence[T]) -> tuple[float, Sequence[Tensor]]:
        value = loss(items)
        return value.item(), torch.autograd.grad(value, parameters, materialize_grads=True)

    def save() -> None:
        state = {"identity": identity, "done": vars(done), "parameters": parameters}
        torch.save(state | {"optimiser": optimiser.state_dict()}, checkpoint.with_suffix(".part"))
        checkpoint.with_suffix(".part").replace(checkpoint)

    console = Console(stderr=True)
    if done.steps:
        console.print(f"Resuming at step {done.steps}.")
    saved, recent = time.monotonic(), []
    with sharded(parameters[0].device) as over, Progress(console=console, transient=True) as progress:
        bar = progress.add_task("Training", total=1)
        while (share := max(done.steps / steps, done.seconds / 60 / (run.minutes or float("inf")))) < 1:
            started = time.monotonic()
            items = batch(done.steps)
            values, shards = zip(*over(gradients, items), strict=True)
            for parameter, parts in zip(parameters, zip(*shards, strict=True), strict=True):
                parameter.grad = sum(parts[1:], parts[0]) / len(items)
            torch.nn.utils.clip_grad_norm_(parameters, 1.0, error_if_nonfinite=True)
            rate = run.learning_rate * min(0.1 + share / WARM_UP, 1 - share)
            for settings, (_, multiple) in zip(optimiser.param_groups, groups, strict=True):
                settings["lr"] = rate * multiple
            optimiser.step()
            done.steps += 1
            done.seconds += time.monotonic() - started
            recent.append(sum(values) / len(items))
            progress.update(bar, completed=share)
            if done.steps == 1 or time.monotonic() - saved > CHECKPOINT_SECONDS:
                save()
                console.print(f"Step {done.steps}, {share:.0%} done, loss {sum(recent) / len(recent):.3f}")
                saved, recent = time.monotonic(), []
    save()
    return done


def minimise(loss: Callable[[], Tensor], parameters: list[Tensor]) -> None:
    """Solve a small, smooth problem in place."""
    optimiser: Any = torch.optim.LBFGS(
        parameters, max_iter=100, history_size=10, line_search_fn="strong_wolfe"
    )

    def step() -> Tensor:
        value = loss()
        for parameter, gradient in zip(parameters, torch.autograd.grad(value, parameters), strict=True):
            parameter.grad = gradient.contiguous()
        return value.detach()

    optimiser.step(step)


def _resume(checkpoint: Path, identity: str, parameters: list[Tensor], optimiser: Any) -> Done:
    if not checkpoint.exists():
        return Done()
    state = torch.load(checkpoint, map_location="cpu", weights_only=True)
    if state["identity"] != identity:
        raise TrainingError(
            f"{checkpoint} is from a run with other options or patents. "
            "Repeat that command, or choose another --out."
        )
    for parameter, stored in zip(parameters, state["parameters"], strict=True):
        parameter.data.copy_(stored)
    optimiser.load_state_dict(state["optimiser"])
    return Done(**state["done"])
