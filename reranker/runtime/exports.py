"""Finding a model's ONNX export, and making it on first use."""

import hashlib
import json
import platform
import shutil
import subprocess
import sys
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from filelock import FileLock

from reranker.errors import ModelError
from reranker.models.bases import PINNED, fetch_base, sha256
from reranker.models.manifest import ADAPTER, ModelTask, base_of, read_manifest

# Raise this when the exported graph changes, so that old exports are made again.
EXPORT_VERSION = 3
CPU_GRAPH, CUDA_GRAPH, FP32_GRAPH = GRAPHS = "cpu.onnx", "cuda.onnx", "fp32.onnx"
FACTS = "export.json"
STAMP = "stamp.json"
"""Holds the export's fingerprint, and a checksum of each of its files."""


@dataclass(frozen=True)
class Export:
    folder: Path
    fingerprint: str
    graph: str
    """The one that will be run."""

    def is_whole(self) -> bool:
        try:
            stamp = json.loads((self.folder / STAMP).read_bytes())
            unused = tuple(set(GRAPHS) - {self.graph})
            needed = [name for name in stamp["checksums"] if not name.startswith(unused)]
            return stamp["fingerprint"] == self.fingerprint and all(
                _checksum(self.folder / name) == stamp["checksums"][name] for name in needed
            )
        except (OSError, ValueError, KeyError, TypeError):
            return False


def exported(model: str, task: ModelTask, cache: Path, graph: str = CPU_GRAPH) -> Export:
    """The export that fits this model and this processor. One that is missing or damaged is made."""
    name = fingerprint(model, task)
    own, cached = (Export(folder, name, graph) for folder in (Path(model) / "onnx", cache / "models" / name))
    for export in (own, cached):
        if export.is_whole():
            return export
    try:
        cached.folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(cached.folder.with_suffix(".lock")):
            if not cached.is_whole():
                export_into(model, task, cached.folder)
    except OSError as error:
        raise ModelError(
            f"The {task} cannot be exported into {cache}: {error.strerror}. "
            "Set CLAIMRANK_CACHE to a folder that you can write to, with 1 GB free."
        ) from error
    return cached


def export_into(model: str, task: ModelTask, folder: Path) -> None:
    """Export in another process, to keep torch out of this one. The folder appears whole or not at all."""
    base_of(model, task)  # Downloaded here, where the user sees the progress.
    print(f"Exporting the {task} model to ONNX. This is done once, in about half a minute.", file=sys.stderr)
    partial = folder.with_suffix(".part")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        # -P: a module in the user's working folder must not stand in for ours.
        command = [sys.executable, "-P", "-m", "reranker.export.exporter", model, task, str(partial)]
        process = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace"
        )
        if process.returncode:
            lines = process.stderr.strip().splitlines()
            raise ModelError(
                lines[-1] if lines else f"The export of {model} ended with status {process.returncode}."
            )
        checksums = {path.name: _checksum(path) for path in partial.iterdir()}
        (partial / STAMP).write_text(
            json.dumps({"fingerprint": fingerprint(model, task), "checksums": checksums})
        )
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def fingerprint(model: str, task: ModelTask) -> str:
    """Changes with the weights, and with the processor, since int8 is checked on the one that exports."""
    if manifest := read_manifest(model, task):
        weights = manifest.base_sha256 + sha256(Path(model) / ADAPTER)
    elif Path(model).is_dir():
        weights = fetch_base(model).sha256
    else:
        weights = PINNED[model].sha256 if model in PINNED else model
    processor = [platform.machine(), np.show_config("dicts")["SIMD Extensions"].get("found")]
    return f"{task}-{hashlib.sha256(repr([EXPORT_VERSION, weights, processor]).encode()).hexdigest()[:20]}"


def _checksum(path: Path) -> int:
    value = 0
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            value = zlib.crc32(block, value)
    return value
