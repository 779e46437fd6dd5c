"""Exports and devices."""

import json
import os
import shutil
import socket
import subprocess
import sys

import numpy as np
import pytest

from plugin_api.settings import Settings
from reranker.errors import DeviceError, ModelError
from reranker.export.probes import TOLERANCE, difference, probe_rows
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import MANIFEST, SHIPPED
from reranker.runtime.exports import exported
from reranker.runtime.session import EXPORT, Runtime, Session, has_driver
from tests.fixtures.models import run_claimrank


@pytest.fixture(scope="module")
def export():
    return exported(str(SHIPPED / "reranker"), "reranker", Settings().cache)


@pytest.fixture
def no_network():
    """An environment whose hub is a closed port on this machine."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}"}


def test_the_quantised_graph_agrees_with_torch(export):
    runtime = Runtime(export, "reranker", "cpu")
    ((_, _, logits),) = runtime.run(["probes"], lambda _: probe_rows(runtime.windows, "reranker"))
    assert runtime.precision != "fp32"
    assert (
        difference(logits, np.array(json.loads((export / EXPORT).read_bytes())["probes"])) < TOLERANCE["int8"]
    )


def test_the_cuda_graph_run_on_the_cpu_in_padded_batches_agrees_with_torch(export):
    runtime = Runtime(export, "reranker", "cpu")
    runtime.session, runtime.batch_tokens = Session(export / "cuda.onnx", "cpu", 0), 200
    rows = probe_rows(runtime.windows, "reranker")
    ((_, _, logits),) = runtime.run(["probes"], lambda _: rows)
    expected = np.array(json.loads((export / EXPORT).read_bytes())["probes"])
    assert difference(logits, expected) < TOLERANCE["fp16"]
    assert logits == pytest.approx(expected, abs=0.1)


def test_a_batch_is_halved_when_the_device_runs_out_of_memory(export):
    class Small(Session):
        def run(self, rows):
            if len(rows) > 2:
                raise RuntimeError("Failed to allocate memory for requested buffer of size 1")
            return super().run(rows)

    runtime = Runtime(export, "reranker", "cpu")
    rows = probe_rows(runtime.windows, "reranker")
    ((_, _, alone),) = runtime.run(["probes"], lambda _: rows)
    runtime.session, runtime.batch_tokens = Small(export / "cuda.onnx", "cpu", 0), 32_768
    ((_, _, batched),) = runtime.run(["probes"], lambda _: rows)
    assert difference(batched, alone) < TOLERANCE["int8"]
    assert runtime.batch_tokens < 500


def test_cuda_that_does_not_work_is_an_error_and_never_the_cpu(fictional_store):
    hidden = os.environ | {"CUDA_VISIBLE_DEVICES": ""}
    process = run_claimrank(
        "search", "--claim", "A valve", "--device", "cuda", "--store", fictional_store, env=hidden
    )
    assert (process.returncode, process.stdout) == (1, "")
    assert "CUDA" in process.stderr.splitlines()[-1]
    assert "Traceback" not in process.stderr


def test_a_session_that_asked_for_cuda_and_got_the_cpu_is_refused(export, monkeypatch):
    monkeypatch.setattr("onnxruntime.InferenceSession.get_providers", lambda _: ["CPUExecutionProvider"])
    with pytest.raises(DeviceError, match="CUDA"):
        Session(export / "cuda.onnx", "cuda", 0)


@pytest.mark.gpu
@pytest.mark.skipif(not has_driver(), reason="no NVIDIA driver")
def test_on_cuda_a_score_moves_less_than_the_tolerance_with_its_batch(export):
    runtime = Runtime(export, "reranker", "cuda")
    pieces = ["The spring urges the ball against the seat. " * n for n in range(1, 40)]
    alone = [CrossEncoder(runtime).probabilities("A valve", [piece])[0] for piece in pieces]
    assert CrossEncoder(runtime).probabilities("A valve", pieces) == pytest.approx(
        alone, abs=TOLERANCE["fp16"]
    )


def test_no_network_on_the_first_download_is_one_line(fictional_store, tmp_path, no_network):
    fresh = no_network | {"HF_HUB_CACHE": str(tmp_path / "hub"), "CLAIMRANK_CACHE": str(tmp_path / "cache")}
    process = run_claimrank("search", "--claim", "A valve", "--store", fictional_store, env=fresh)
    (line,) = process.stderr.splitlines()
    assert process.returncode == 1
    assert "could not be downloaded" in line


def test_later_searches_need_neither_the_network_nor_torch(
    shipped_reranker, fictional_store, tmp_path, no_network
):
    script = (
        "import sys; from plugin_api import Searcher; import plugin_api.cli, plugin_api.http;"
        "assert Searcher(store=sys.argv[1]).search(claim='A sensor', budget=4).pairs;"
        "print(sorted({'torch', 'transformers'} & set(sys.modules)))"
    )
    environment = no_network | {"HF_HUB_CACHE": str(tmp_path)}
    command = [sys.executable, "-c", script, fictional_store]
    assert subprocess.check_output(command, env=environment, text=True) == "[]\n"


def test_a_model_from_a_newer_release_is_refused_by_name(tmp_path):
    model = shutil.copytree(SHIPPED / "reranker", tmp_path / "model")
    (model / MANIFEST).write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ModelError, match="model format 99"):
        Settings(model=str(model)).load_reranker()


def test_a_classifier_is_not_taken_for_a_reranker():
    with pytest.raises(ModelError, match="is a classifier"):
        Settings(model=str(SHIPPED / "classifier")).load_reranker()


def test_a_long_claims_pairs_count_as_more_work(shipped_reranker):
    assert shipped_reranker.load_of(100, "a valve with a spring") == 100
    assert 150 < shipped_reranker.load_of(100, "a valve with a spring " * 62) < 250
