"""Model folders, their bases and their exports."""

import json
import os
import shutil
import socket
import subprocess
import sys

import pytest

from plugin_api.settings import Settings
from reranker.errors import ModelError
from reranker.models.bases import PINNED, WEIGHTS, fetch_base, sha256
from reranker.models.crossencoder import CrossEncoder
from reranker.models.embedder import EMBEDDER
from reranker.models.manifest import ADAPTER, MANIFEST, SHIPPED, read_manifest
from reranker.runtime.exports import CPU_GRAPH, FACTS, STAMP, exported
from reranker.runtime.runtime import Runtime
from tests.fixtures.models import run_claimrank


@pytest.fixture
def no_network():
    """An environment whose hub is a closed port on this machine."""
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        yield os.environ | {"HF_ENDPOINT": f"http://127.0.0.1:{unused.getsockname()[1]}"}


@pytest.fixture(scope="module")
def format_1(tiny_bert, tmp_path_factory):
    """A folder as model format 1 has it, its network, and a cache that holds its export."""
    import torch
    from peft import LoraConfig, get_peft_model
    from transformers import AutoModelForSequenceClassification

    folder, cache = tmp_path_factory.mktemp("format-1"), tmp_path_factory.mktemp("cache")
    torch.manual_seed(0)
    base = AutoModelForSequenceClassification.from_pretrained(tiny_bert, num_labels=1)
    base.classifier.weight.data *= 100  # So that different pairs get clearly different scores.
    config = LoraConfig(
        r=32, lora_alpha=32, target_modules="all-linear", task_type="SEQ_CLS", init_lora_weights=False
    )
    network = get_peft_model(base, config).eval()
    network.save_pretrained(folder)
    manifest = {"task": "reranker", "base": str(tiny_bert), "base_sha256": sha256(tiny_bert / WEIGHTS)}
    (folder / MANIFEST).write_text(json.dumps(manifest | {"labels": [], "scheme": None, "format_version": 1}))
    exported(str(folder), "reranker", cache)
    return str(folder), network, cache


def test_a_model_of_format_1_scores_whole_texts_as_torch_does(format_1, tiny_bert):
    from transformers import AutoTokenizer

    model, network, cache = format_1
    tokenizer = AutoTokenizer.from_pretrained(tiny_bert)
    claim, pieces = "A sensor in a housing.", ["The sensor is in the housing.", "It is of a cell, with 2."]
    expected = [network(**tokenizer(claim, p, return_tensors="pt")).logits.sigmoid().item() for p in pieces]
    ours = CrossEncoder(Runtime(model, "reranker", "cpu", cache, fp32=True))
    assert ours.probabilities(claim, pieces) == pytest.approx(expected, abs=1e-4)
    assert abs(expected[0] - expected[1]) > 1e-3


@pytest.mark.parametrize("name", [CPU_GRAPH, f"{CPU_GRAPH}.data", FACTS, STAMP, "tokenizer.json"])
@pytest.mark.parametrize("damage", ["deleted", "cut short", "one bit"])
def test_damage_to_any_file_of_an_export_is_noticed(format_1, tmp_path, name, damage):
    model, _, cache = format_1
    export = exported(model, "reranker", shutil.copytree(cache, tmp_path / "cache"))
    content = bytearray((export.folder / name).read_bytes())
    content[20] ^= damage == "one bit"
    (export.folder / name).write_bytes(content[: len(content) // 2] if damage == "cut short" else content)
    if damage == "deleted":
        (export.folder / name).unlink()
    assert not export.is_whole()


def test_two_processes_that_find_a_damaged_export_rebuild_it_once(format_1, tmp_path):
    model, _, whole = format_1
    cache = shutil.copytree(whole, tmp_path / "cache")
    (exported(model, "reranker", cache).folder / CPU_GRAPH).write_bytes(b"damaged")
    script = (
        "import pathlib, sys; from reranker.runtime.runtime import Runtime;"
        "print(Runtime(sys.argv[1], 'reranker', 'cpu', pathlib.Path(sys.argv[2])).identity)"
    )
    command = [sys.executable, "-c", script, model, cache]
    both = [
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) for _ in "12"
    ]
    (first, second), errors = zip(*(process.communicate() for process in both), strict=True)
    assert first == second != ""
    (line,) = "".join(errors).splitlines()
    assert line.startswith("Exporting")


def test_a_cache_that_cannot_be_written_is_named(format_1, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(ModelError, match="CLAIMRANK_CACHE"):
        exported(format_1[0], "reranker", tmp_path / "file")


@pytest.mark.parametrize("task", ["reranker", "classifier"])
def test_the_shipped_models_sit_on_pinned_bases(task):
    manifest = read_manifest(str(SHIPPED / task), task)
    base = fetch_base(manifest.base)
    assert (base.revision, base.sha256) == PINNED[manifest.base][:2]
    assert base.sha256 == manifest.base_sha256


def test_a_damaged_download_is_downloaded_again(tmp_path, monkeypatch):
    whole = fetch_base(EMBEDDER).folder
    copy = tmp_path / whole.relative_to(whole.parents[2])
    shutil.copytree(whole, copy)
    (copy / WEIGHTS).write_bytes(b"damaged")

    def hub(name, revision, force_download, **_):
        assert (name, revision, force_download) == (EMBEDDER, PINNED[EMBEDDER].revision, True)
        return shutil.copytree(whole, copy, dirs_exist_ok=True)

    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.snapshot_download", hub)
    base = fetch_base(EMBEDDER)
    assert (base.folder, base.sha256) == (copy, PINNED[EMBEDDER].sha256)


def test_a_first_download_is_announced_and_fails_in_one_line(fictional_store, tmp_path, no_network):
    fresh = no_network | {"HF_HUB_CACHE": str(tmp_path / "hub"), "CLAIMRANK_CACHE": str(tmp_path / "cache")}
    process = run_claimrank("search", "--claim", "A valve", "--store", fictional_store, env=fresh)
    announcement, line = process.stderr.splitlines()
    assert (process.returncode, "91 MB" in announcement) == (1, True)
    assert "could not be downloaded" in line


def test_later_searches_need_neither_the_network_nor_torch(
    shipped_reranker, fictional_store, tmp_path, no_network
):
    script = (
        "import sys; from plugin_api import Searcher; import plugin_api.cli.search, plugin_api.cli.serve;"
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


def test_a_model_without_its_adapter_is_refused(tmp_path):
    model = shutil.copytree(SHIPPED / "reranker", tmp_path / "model", ignore=shutil.ignore_patterns(ADAPTER))
    with pytest.raises(ModelError, match="lacks its adapter"):
        Settings(model=str(model)).load_reranker()
