"""Finding a model's ONNX export, and making it on first use."""

import hashlib
import platform
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from filelock import FileLock

from reranker.errors import ModelError
from reranker.models.manifest import ADAPTER, Task, fetch_base, read_manifest, sha256

# Raise this when the exported graph changes, so that old exports are made again.
EXPORT_VERSION = 1
STAMP = "fingerprint"


def exported(model: str, task: Task, cache: Path) -> Path:
    """The folder of the export that fits this model and this processor."""
    stamp = fingerprint(model, task)
    own = Path(model) / "onnx"
    if (own / STAMP).is_file() and (own / STAMP).read_text() == stamp:
        return own
    folder = cache / "models" / stamp
    if not folder.is_dir():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            if not folder.is_dir():
                export_into(model, task, folder)
    return folder


def export_into(model: str, task: Task, folder: Path) -> None:
    """Export in another process, to keep torch out of this one. The folder appears whole or not at all."""
    manifest = read_manifest(model, task)
    fetch_base(manifest.base if manifest else model)
    print(f"Exporting the {task} to ONNX. This is done once and takes about half a minute.", file=sys.stderr)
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
        (partial / STAMP).write_text(fingerprint(model, task))
        shutil.rmtree(folder, ignore_errors=True)
        partial.rename(folder)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def fingerprint(model: str, task: Task) -> str:
    """Changes with the weights, and with the processor, since int8 is checked on the one that exports."""
    if manifest := read_manifest(model, task):
        weights = manifest.base_sha256 + sha256(Path(model) / ADAPTER)
    else:
        weights = sha256(fetch_base(model) / "model.safetensors") if Path(model).is_dir() else model
    processor = [platform.machine(), np.show_config("dicts")["SIMD Extensions"].get("found")]
    return f"{task}-{hashlib.sha256(repr([EXPORT_VERSION, weights, processor]).encode()).hexdigest()[:20]}"
