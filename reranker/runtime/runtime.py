"""Running an exported model over many texts: int8 on a CPU, fp16 on CUDA."""

import json
import sys
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from reranker.errors import DeviceError, ModelError, first_line
from reranker.export.probes import TOLERANCE, difference, probe_rows
from reranker.models.manifest import ModelTask
from reranker.runtime.exports import CPU_GRAPH, CUDA_GRAPH, FACTS, FP32_GRAPH, Export, exported
from reranker.runtime.session import Outputs, Session, check_device, has_driver
from reranker.runtime.windows import Row, Windows
from reranker.runtime.workers import Workers, cores

BATCH_TOKENS = 32_768
GPU_TASK_TEXTS = 256

T = TypeVar("T")


class Runtime:
    """An exported model on a device, behind that device's workers."""

    def __init__(
        self,
        model: str,
        task: ModelTask,
        device: str,
        cache: Path,
        check: Callable[[], None] = lambda: None,
        *,
        fp32: bool = False,
    ) -> None:
        """`device` is cpu, cuda or auto. `fp32` gives up a CPU's int8. `check` stops a run by raising."""
        self._check = check
        check_device(device)
        if device == "cuda" or (device == "auto" and has_driver()):
            try:
                check_device("cuda")
                self._load(exported(model, task, cache, CUDA_GRAPH), "cuda")
                self._check_cuda(task)
                return
            except DeviceError as error:
                if device == "cuda":
                    raise
                print(f"Running on the CPU. {error}", file=sys.stderr)
        self._load(exported(model, task, cache, FP32_GRAPH if fp32 else CPU_GRAPH), "cpu")

    def _load(self, export: Export, device: str) -> None:
        self._facts = facts = json.loads((export.folder / FACTS).read_bytes())
        self.device = device
        self.precision: str = facts["precisions"][export.graph]
        self.identity = f"{export.fingerprint}-{self.precision}"
        """Equal for two runtimes that give the same outputs."""
        self.windows = Windows.load(export.folder, facts["window"])
        self.session = Session(export.folder / export.graph, device, facts["pad"])
        self.workers = workers(device)
        self.batch_tokens = BATCH_TOKENS if device == "cuda" else 0
        # A guess that is worth ten pairs, until real ones have been timed.
        self._seconds, self._tokens = (
            (0.02 if device == "cpu" else 0.001) * 10,
            self.windows.usual_pair * 10.0,
        )

    def _check_cuda(self, task: ModelTask) -> None:
        try:
            found = self.session.run(probe_rows(self.windows, task))
        except Exception as error:  # ONNX Runtime's errors share no base class.
            raise DeviceError(f"The first run on CUDA failed: {first_line(error)}") from error
        gap = difference(found, np.array(self._facts["probes"]))
        if not gap <= TOLERANCE["fp16"]:
            raise DeviceError(
                f"On this GPU the fp16 model differs from torch by {gap:.3g}. Use --device cpu."
            )

    @property
    def pair_seconds(self) -> float:
        """What a pair of usual length has cost lately, with all workers busy."""
        return self._seconds / self._tokens * self.windows.usual_pair / self.workers.count

    def run(
        self, texts: Sequence[T], encode: Callable[[Sequence[T]], list[list[Row]]], batch: int = 1
    ) -> Generator[tuple[int, list[Row], Outputs]]:
        """Each text's index, rows and outputs, as they are ready.

        A CPU takes one row at a time: that is faster there, and int8 takes its scale from the whole
        batch, so a batch would make a score depend on its neighbours. On a GPU one worker tokenises its
        texts, on every core, while the other waits for the device. `batch` is for texts of a few tokens,
        where batches are faster on a CPU too.
        """
        size = batch if self.device == "cpu" else GPU_TASK_TEXTS

        def work(indexes: range) -> list[tuple[int, list[Row], Outputs]]:
            started = time.monotonic()
            encoded = encode([texts[i] for i in indexes])
            rows = [row for rows in encoded for row in rows]
            outputs = self._outputs(rows, batch)
            self._record(time.monotonic() - started, sum(len(row.ids) for row in rows))
            ends = np.cumsum([len(rows) for rows in encoded])
            return list(zip(indexes, encoded, np.split(outputs, ends[:-1]), strict=True))

        tasks = [range(start, min(start + size, len(texts))) for start in range(0, len(texts), size)]
        with closing(self.workers.run(work, tasks, len, self._check)) as results:
            for _, done in results:
                yield from done

    def _record(self, seconds: float, tokens: int) -> None:
        """Earlier timings lose half their weight with every fifty pairs."""
        kept = 0.5 ** (tokens / self.windows.usual_pair / 50)
        self._seconds = self._seconds * kept + seconds
        self._tokens = self._tokens * kept + tokens

    def _outputs(self, rows: Sequence[Row], fewest: int) -> Outputs:
        """Longest first, in batches of `batch_tokens`, halved whenever the device runs out of memory."""
        order = sorted(range(len(rows)), key=lambda i: -len(rows[i].ids))
        outputs: list[Outputs] = []
        while len(outputs) < len(rows):
            longest = len(rows[order[len(outputs)]].ids)
            batch = order[len(outputs) : len(outputs) + max(fewest, self.batch_tokens // longest)]
            try:
                outputs.extend(self.session.run([rows[i] for i in batch]))
            except Exception as error:
                if len(batch) <= fewest or not any(
                    sign in str(error).lower() for sign in ("alloc", "out of memory")
                ):
                    raise ModelError(f"The model failed on {self.device}: {first_line(error)}") from error
                self.batch_tokens = len(batch) * longest // 2
        return np.array(outputs)[np.argsort(order)]


@cache
def workers(device: str) -> Workers:
    """All models on a device share its workers."""
    return Workers(2 if device == "cuda" else cores())
