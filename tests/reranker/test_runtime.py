"""Devices and batches. Where there is no GPU, the CUDA graph runs on the CPU in its place."""

import json
import os

import numpy as np
import pytest

from plugin_api.settings import Settings
from reranker.errors import DeviceError
from reranker.export.probes import TOLERANCE, difference, probe_rows
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.runtime.exports import CUDA_GRAPH, FACTS, exported
from reranker.runtime.runtime import Runtime
from reranker.runtime.session import Session, has_driver
from tests.fixtures.models import run_claimrank

MODEL = str(SHIPPED / "reranker")


def load(device):
    return Runtime(MODEL, "reranker", device, Settings().cache)


def probe_error(runtime):
    """How far the runtime is from what torch gave at the export."""
    folder = exported(MODEL, "reranker", Settings().cache).folder
    ((_, _, logits),) = runtime.run(["probes"], lambda _: [probe_rows(runtime.windows, "reranker")])
    return difference(logits, np.array(json.loads((folder / FACTS).read_bytes())["probes"]))


@pytest.fixture
def gpu(monkeypatch):
    """A stand-in for a GPU. It passes each batch to `before_run`, which a test may replace."""

    class StandIn(Session):
        def __init__(self, path, device, pad):
            super().__init__(path, "cpu", pad)
            self.device = device

        @staticmethod
        def before_run(rows):
            pass

        def run(self, rows):
            if self.device == "cuda":
                StandIn.before_run(rows)
            return super().run(rows)

    monkeypatch.setattr("reranker.runtime.runtime.Session", StandIn)
    monkeypatch.setattr("reranker.runtime.runtime.has_driver", lambda: True)
    monkeypatch.setattr("reranker.runtime.runtime.check_device", lambda device: None)
    return StandIn


def test_the_quantised_graph_agrees_with_torch():
    runtime = load("cpu")
    assert runtime.precision in ("int8", "int7")
    assert probe_error(runtime) < TOLERANCE["int8"]


def test_the_cuda_graph_agrees_with_torch_in_padded_batches(gpu):
    runtime, batches = load("auto"), []
    gpu.before_run = batches.append
    assert (runtime.device, runtime.precision) == ("cuda", "fp16")
    assert probe_error(runtime) < TOLERANCE["fp16"]
    assert list(map(len, batches)) == [6]


def test_a_batch_is_halved_when_the_device_runs_out_of_memory(gpu):
    def small(rows):
        if len(rows) > 2:
            raise RuntimeError("Failed to allocate memory for requested buffer of size 1")

    runtime = load("cuda")
    gpu.before_run = small
    assert probe_error(runtime) < TOLERANCE["fp16"]


def test_when_the_first_cuda_run_throws_auto_says_so_and_takes_the_cpu(gpu, capsys):
    def broken(rows):
        raise RuntimeError("CUDNN_STATUS_NOT_SUPPORTED\nand a stack of C++")

    gpu.before_run = broken
    runtime = load("auto")
    assert runtime.device == "cpu"
    assert probe_error(runtime) < TOLERANCE["int8"]
    message = "The first run on CUDA failed: CUDNN_STATUS_NOT_SUPPORTED"
    assert capsys.readouterr().err == f"Running on the CPU. {message}\n"
    with pytest.raises(DeviceError, match=message):
        load("cuda")


def test_cuda_that_does_not_work_is_an_error_and_never_the_cpu(fictional_store):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    process = run_claimrank(
        "search", "--claim", "A valve", "--device", "cuda", "--store", fictional_store, env=hidden
    )
    assert (process.returncode, process.stdout) == (1, "")
    assert "CUDA" in process.stderr.splitlines()[-1]
    assert "Traceback" not in process.stderr


def test_a_session_that_asked_for_cuda_and_got_the_cpu_is_refused(monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession.get_providers", lambda _: ["CPUExecutionProvider"])
    with pytest.raises(DeviceError, match="CUDA"):
        Session(exported(MODEL, "reranker", Settings().cache).folder / CUDA_GRAPH, "cuda", 0)


@pytest.mark.gpu
@pytest.mark.skipif(not has_driver(), reason="no NVIDIA driver")
def test_on_cuda_a_score_moves_less_than_the_tolerance_with_its_batch():
    runtime = load("cuda")
    pieces = ["The spring urges the ball against the seat. " * n for n in range(1, 40)]
    alone = [CrossEncoder(runtime).probabilities("A valve", [piece])[0] for piece in pieces]
    assert CrossEncoder(runtime).probabilities("A valve", pieces) == pytest.approx(
        alone, abs=TOLERANCE["fp16"]
    )
