"""Exports and devices."""

import json
import os
import shutil
import socket
import subprocess
import sys
from collections import Counter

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


def test_the_cpu_graph_is_int8_and_the_cuda_graph_fp16_both_with_fused_attention(export):
    import onnx

    cpu, cuda = (onnx.load(export / name).graph for name in ("cpu.onnx", "cuda.onnx"))
    operators = Counter(node.op_type for node in cpu.node)
    assert (operators["MultiHeadAttention"], operators["MatMulInteger"]) == (5, 38)
    assert Counter(node.op_type for node in cuda.node)["Attention"] == 5
    assert {t.data_type for t in cuda.initializer if len(t.dims) == 2} == {onnx.TensorProto.FLOAT16}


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


def test_a_session_is_on_cuda_when_asked_or_says_why_not(export):
    try:
        providers = Session(export / "cuda.onnx", "cuda", 0)._session.get_providers()
    except DeviceError:
        providers = None
    assert providers is None or providers[0] == "CUDAExecutionProvider"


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
