"""What a trained model's folder says about itself, and where its base model comes from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal

from reranker.errors import ModelError
from reranker.models.bases import Base, fetch_base

FORMAT_VERSION = 2
MANIFEST = "claimrank.json"
ADAPTER = "adapter_model.safetensors"
HEAD = "head.safetensors"
SHIPPED = Path(__file__).parents[1] / "weights"

ModelTask = Literal["reranker", "classifier", "embedder", "entailment"]


@dataclass(frozen=True)
class Manifest:
    task: ModelTask
    base: str
    """A hub name or a folder."""
    base_sha256: str
    """Of the base's weights: an adapter means nothing on any others."""
    base_revision: str | None = None
    """The commit on the hub."""
    labels: list[str] = field(default_factory=list)
    scheme: str | None = None
    layers: int | None = None
    """How many of the base's first layers it keeps, if not all."""
    condensed: bool = False
    """Whether it was trained on condensed input."""
    pairs: int = 0
    """How many pairs a reranker has been trained on, in all its runs."""
    format_version: int = FORMAT_VERSION

    def write(self, folder: Path) -> None:
        (folder / MANIFEST).write_text(json.dumps(asdict(self)) + "\n", encoding="utf-8")


def read_manifest(model: str, task: ModelTask) -> Manifest | None:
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
    if not (path.parent / ADAPTER).is_file():
        raise ModelError(f"{model} lacks its {ADAPTER}. Copy or train the model again.")
    return manifest


def base_of(model: str, task: ModelTask) -> Base:
    """The pretrained model under a trained one. A model that claimrank did not train is its own base."""
    if not (manifest := read_manifest(model, task)):
        return fetch_base(model)
    base = fetch_base(manifest.base, manifest.base_revision, manifest.base_sha256)
    if base.sha256 != manifest.base_sha256:
        raise ModelError(f"The weights of {manifest.base} are not those that {model} was trained on.")
    return base
