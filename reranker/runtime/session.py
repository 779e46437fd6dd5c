"""Running an exported model with ONNX Runtime: int8 on a CPU, fp16 on CUDA."""

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, redirect_stdout
from ctypes.util import find_library
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reranker.errors import CancelledError, DeviceError, ModelError
from reranker.export.probes import TOLERANCE, difference, probe_rows
from reranker.models.manifest import Task
from reranker.runtime.exports import STAMP
from reranker.runtime.windows import USUAL_PAIR_TOKENS, Row, Windows
from reranker.runtime.workers import Workers, cores

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when the library loads.
import onnxruntime

EXPORT = "export.json"
CUDA = "CUDAExecutionProvider"
BATCH_TOKENS = 32_768

Outputs = NDArray[np.float32]


class Session:
    def __init__(self, path: Path, device: str, pad: int) -> None:
        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(4)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every input length.
        try:
            self._session = onnxruntime.InferenceSession(
                str(path),
                options,
                providers=[CUDA if device == "cuda" else "CPUExecutionProvider"],
                # It would undo graph.py's work.
                disabled_optimizers=["SkipLayerNormFusion"] if device == "cpu" else [],
                enable_fallback=False,
            )
        except Exception as error:  # The runtime's errors share no base class.
            cause = str(error).splitlines()[0]
            if device == "cuda":
                raise DeviceError(f"CUDA did not start: {cause}") from error
            raise ModelError(
                f"{path} cannot be loaded ({cause}). Delete its folder to export again."
            ) from error
        if device == "cuda" and CUDA not in self._session.get_providers():
            raise DeviceError(
                "ONNX Runtime's CUDA provider did not load. It needs a GPU, CUDA 13 and cuDNN 9: "
                'pip install "onnxruntime-gpu[cuda,cudnn]".'
            )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._pad = pad

    def run(self, rows: Sequence[Row]) -> Outputs:
        """A reranker's logit for each row, or an encoder's mean token vector of length 1."""
        lengths = np.array([[len(row.ids)] for row in rows])
        positions = np.arange(lengths.max())
        mask = positions < lengths
        ids = np.full(mask.shape, self._pad)
        ids[mask] = np.concatenate([row.ids for row in rows])
        second = (positions >= np.array([[row.second] for row in rows])) & mask
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": second}
        output: Outputs = self._session.run(None, {n: inputs[n].astype(np.int64) for n in self._inputs})[0]
        if output.ndim == 2:
            return output[:, 0]
        total = (output * mask[..., None]).sum(axis=1)
        unit: Outputs = total / np.linalg.norm(total, axis=1, keepdims=True)
        return unit


class Runtime:
    """An exported model on a device, behind that device's workers."""

    def __init__(self, folder: Path, task: Task, device: str, *, fp32: bool = False) -> None:
        facts = json.loads((folder / EXPORT).read_bytes())
        self.windows = Windows(folder / "tokenizer.json", facts["window"])
        self.batch_tokens = 0
        self.device, self.precision = "cpu", "fp32" if fp32 else facts["cpu_precision"]
        if device != "cpu":
            try:
                self._start_cuda(folder, task, facts["pad"], np.array(facts["probes"]))
            except DeviceError as error:
                if device == "cuda":
                    raise
                if has_driver():
                    print(f"Running on the CPU. {error}", file=sys.stderr)
        if self.device == "cpu":
            name = "fp32.onnx" if self.precision == "fp32" else "cpu.onnx"
            self.session = Session(folder / name, "cpu", facts["pad"])
        self.workers = workers(self.device)
        self._seconds, self._tokens = (0.03 if self.device == "cpu" else 0.001) * 10, USUAL_PAIR_TOKENS * 10.0
        self.identity = f"{(folder / STAMP).read_text()}-{self.precision}"
        """Equal for two runtimes that give the same outputs."""

    @property
    def pair_seconds(self) -> float:
        """What a pair of usual length has cost lately, with all workers busy."""
        return self._seconds / self._tokens * USUAL_PAIR_TOKENS / self.workers.count

    def _start_cuda(self, folder: Path, task: Task, pad: int, expected: Outputs) -> None:
        check_device("cuda")
        with redirect_stdout(sys.stderr):
            onnxruntime.preload_dlls()
        self.session = Session(folder / "cuda.onnx", "cuda", pad)
        error = difference(self.session.run(probe_rows(self.windows, task)), expected)
        if not error <= TOLERANCE["fp16"]:
            raise DeviceError(
                f"On this GPU the fp16 model differs from torch by {error:.3g}. Use --device cpu."
            )
        self.device, self.precision, self.batch_tokens = "cuda", "fp16", BATCH_TOKENS

    def run(
        self, texts: Sequence[str], encode: Callable[[str], list[Row]], cancel: threading.Event | None = None
    ) -> Generator[tuple[int, list[Row], Outputs]]:
        """Each text's index, rows and outputs, as they are ready.

        A CPU takes one row at a time: that is faster there, and int8 takes its scale from the whole
        batch, so a batch would make a score depend on its neighbours. The workers tokenise too, so on a
        GPU one tokenises while the other waits for the device.
        """
        size = 1 if self.device == "cpu" else 256

        def work(indexes: range) -> list[tuple[int, list[Row], Outputs]]:
            started = time.monotonic()
            encoded = [encode(texts[i]) for i in indexes]
            outputs = self._outputs([row for rows in encoded for row in rows], cancel)
            tokens = sum(len(row.ids) for rows in encoded for row in rows)
            kept = 0.5 ** (tokens / USUAL_PAIR_TOKENS / 50)
            self._seconds = self._seconds * kept + time.monotonic() - started
            self._tokens = self._tokens * kept + tokens
            ends = np.cumsum([len(rows) for rows in encoded])
            return list(zip(indexes, encoded, np.split(outputs, ends[:-1]), strict=True))

        tasks = [range(start, min(start + size, len(texts))) for start in range(0, len(texts), size)]
        with closing(self.workers.run(work, tasks, len, cancel)) as results:
            for _, done in results:
                yield from done

    def _outputs(self, rows: Sequence[Row], cancel: threading.Event | None) -> Outputs:
        """Longest first, in batches of `batch_tokens`, halved whenever the device runs out of memory."""
        order = sorted(range(len(rows)), key=lambda i: -len(rows[i].ids))
        outputs: list[Outputs] = []
        while len(outputs) < len(rows):
            if cancel and cancel.is_set():
                raise CancelledError("The search was cancelled.")
            longest = len(rows[order[len(outputs)]].ids)
            batch = order[len(outputs) : len(outputs) + max(1, self.batch_tokens // longest)]
            try:
                outputs.extend(self.session.run([rows[i] for i in batch]))
            except Exception as error:
                if len(batch) == 1 or not any(
                    sign in str(error).lower() for sign in ("alloc", "out of memory")
                ):
                    raise ModelError(
                        f"The model failed on {self.device}: {str(error).splitlines()[0]}"
                    ) from error
                self.batch_tokens = len(batch) * longest // 2
        return np.array(outputs)[np.argsort(order)]


def check_device(device: str) -> None:
    """What can be known before any model is downloaded."""
    if device == "cuda" and CUDA not in onnxruntime.get_available_providers():
        raise DeviceError("CUDA needs onnxruntime-gpu in place of onnxruntime, on Linux or Windows.")
    if device == "cuda" and not has_driver():
        raise DeviceError(
            "CUDA needs an NVIDIA GPU and its driver (libcuda), and this machine has no driver."
        )


@cache
def workers(device: str) -> Workers:
    """All models on a device share its workers."""
    return Workers(2 if device == "cuda" else cores())


@cache
def has_driver() -> bool:
    return bool(find_library("nvcuda" if os.name == "nt" else "cuda"))
