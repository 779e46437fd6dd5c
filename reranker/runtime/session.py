"""One ONNX graph on one device."""

import ctypes
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from reranker.errors import DeviceError, ModelError, first_line
from reranker.runtime.windows import Row, padded

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read when the library loads.
import onnxruntime

CUDA = "CUDAExecutionProvider"

Outputs = NDArray[np.float32]


class Session:
    def __init__(self, path: Path, device: str, pad: int) -> None:
        onnxruntime.disable_telemetry_events()
        onnxruntime.set_default_logger_severity(4)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # It keeps a plan for every input length.
        try:
            if device == "cuda":
                with redirect_stdout(sys.stderr):
                    onnxruntime.preload_dlls()
            self._session = onnxruntime.InferenceSession(
                str(path),
                options,
                providers=[CUDA if device == "cuda" else "CPUExecutionProvider"],
                # It would undo graph.py's work.
                disabled_optimizers=["SkipLayerNormFusion"] if device == "cpu" else [],
                enable_fallback=False,
            )
        except Exception as error:  # The runtime's errors share no base class.
            cause = first_line(error)
            if device == "cuda":
                raise DeviceError(f"CUDA did not start: {cause}") from error
            raise ModelError(f"ONNX Runtime cannot load {path}: {cause}") from error
        if device == "cuda" and CUDA not in self._session.get_providers():
            raise DeviceError(
                "ONNX Runtime's CUDA provider did not load. It needs a GPU, CUDA 13 and cuDNN 9: "
                'pip install "onnxruntime-gpu[cuda,cudnn]".'
            )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._pad = pad

    def run(self, rows: Sequence[Row]) -> Outputs:
        """For each row: a reranker's logit, an entailment's probabilities, or a vector of length 1."""
        inputs = padded(rows, self._pad)
        output: Outputs = self._session.run(None, {name: inputs[name] for name in self._inputs})[0]
        if output.ndim == 2:
            return output[:, 0] if output.shape[1] == 1 else output
        # The embedder's graph gives only the first token.
        total = output.sum(axis=1, where=inputs["attention_mask"][:, : output.shape[1], None] > 0)
        unit: Outputs = total / np.linalg.norm(total, axis=1, keepdims=True)
        return unit


def check_device(device: str) -> None:
    """What can be known before any model is downloaded."""
    if device == "cuda" and CUDA not in onnxruntime.get_available_providers():
        raise DeviceError("CUDA needs onnxruntime-gpu in place of onnxruntime, on Linux or Windows.")
    if device == "cuda" and not has_driver():
        raise DeviceError(
            "CUDA needs an NVIDIA GPU and its driver (libcuda), and this machine has no driver."
        )


@cache
def has_driver() -> bool:
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError:
        return False
    return True
