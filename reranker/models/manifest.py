"""What a trained model's folder says about itself, and where its base model comes from."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from reranker.errors import ModelError

FORMAT_VERSION = 1
MANIFEST = "claimrank.json"
ADAPTER = "adapter_model.safetensors"
HEAD = "head.safetensors"
SHIPPED = Path(__file__).parents[1] / "weights"

Task = Literal["reranker", "classifier", "embedder"]


@dataclass(frozen=True)
class Manifest:
    task: Task
    base: str
    """A hub name or a folder."""
    base_sha256: str
    """Of the base's weights: an adapter means nothing on any others."""
    labels: list[str] = field(default_factory=list)
    scheme: str | None = None
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")


def read_manifest(model: str, task: Task) -> Manifest | None:
    """None for a model that claimrank did not train."""
    path = Path(model) / MANIFEST
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if fields["format_version"] > FORMAT_VERSION:
            raise ModelError(
                f"{model} has model format {fields['format_version']}, and this release reads up to "
                f"{FORMAT_VERSION}. Upgrade claimrank."
            )
        manifest = Manifest(**fields)
    except (ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is damaged ({error}). Copy or train the model again.") from error
    if manifest.task != task:
        raise ModelError(f"{model} is a {manifest.task}, and a {task} is needed here.")
    return manifest


def fetch_base(name: str) -> Path:
    """The folder of a pretrained model, downloaded if this machine lacks it. Safetensors only, no code."""
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    folder = Path(name)
    if not folder.is_dir():
        try:
            held = [
                try_to_load_from_cache(name, f)
                for f in ("model.safetensors", "config.json", "tokenizer.json")
            ]
            wanted = [
                "config.json",
                "model.safetensors",
                "token*.json",
                "special*.json",
                "vocab.*",
                "merges.txt",
            ]
            whole = all(isinstance(path, str) for path in held)
            folder = Path(snapshot_download(name, allow_patterns=wanted, local_files_only=whole))
        except (OSError, ValueError) as error:
            raise ModelError(
                f"{name} is not a folder, and could not be downloaded from huggingface.co "
                f"({type(error).__name__}). Check the name and the network: a model is downloaded once, and "
                "`search --no-rerank` needs none."
            ) from error
    if not (folder / "model.safetensors").is_file():
        raise ModelError(
            f"{name} has no model.safetensors; other weight formats can run code and are not loaded."
        )
    return folder


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
