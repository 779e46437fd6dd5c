"""The pretrained models that adapters sit on, from a folder or from the Hugging Face hub."""

import hashlib
import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from reranker.errors import ModelError

WEIGHTS = "model.safetensors"
# No file here can hold code.
_FILES = [WEIGHTS, "config.json", "token*.json", "special*.json", "vocab.*", "merges.txt", "*.model"]


class Pin(NamedTuple):
    revision: str
    """A commit on the hub."""
    sha256: str
    """Of the weights."""
    megabytes: int


# A change on the hub must neither break an install nor shift a ranking.
PINNED = {
    "cross-encoder/ms-marco-MiniLM-L6-v2": Pin(
        "233902d25c440f23af6f7d6e94d2946bac0bee0a",
        "821d1aa69520101d6e0737f78a042ae25b19e5cb9160701909d10434f4aeb0ae",
        91,
    ),
    "cross-encoder/nli-deberta-v3-small": Pin(
        "fa2804872c3b4bd748f38c0185cc85775361e735",
        "ebc79588dd73ccfb6a3f6078519cfbf512c5305384c5ea1845bc71cd32216e86",
        580,
    ),
    "ibm-granite/granite-embedding-107m-multilingual": Pin(
        "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
        "ae6f20cc5dc433041118c900b652d87532e1335dade78c37765f0b94d1161283",
        230,
    ),
    "sentence-transformers/all-MiniLM-L6-v2": Pin(
        "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
        "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
        91,
    ),
}


@dataclass(frozen=True)
class Base:
    name: str
    """A hub name, or a folder's full path."""
    folder: Path
    revision: str | None
    sha256: str


def fetch_base(name: str, revision: str | None = None, expected_sha256: str | None = None) -> Base:
    """A hub model is downloaded if this machine lacks it, or if its copy is damaged."""
    if Path(name).is_dir():
        folder = Path(name).resolve()
        return Base(str(folder), folder, None, _weights_sha256(name, folder))
    if not revision and name in PINNED:
        revision, expected_sha256, _ = PINNED[name]
    folder = _download(name, revision, expected_sha256)
    return Base(name, folder, folder.name, _weights_sha256(name, folder))


def _download(name: str, revision: str | None, expected_sha256: str | None) -> Path:
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        held = try_to_load_from_cache(name, WEIGHTS, revision=revision)
        if isinstance(held, str) and _is_whole(Path(held).parent, expected_sha256):
            return Path(held).parent
        size = f" ({PINNED[name].megabytes} MB)" if name in PINNED else ""
        print(f"Downloading {name}{size} from huggingface.co. This is done once.", file=sys.stderr)
        damaged = held is not None
        return Path(snapshot_download(name, revision=revision, allow_patterns=_FILES, force_download=damaged))
    except (OSError, ValueError) as error:
        raise ModelError(
            f"{name} is not a folder, and could not be downloaded from huggingface.co "
            f"({type(error).__name__}). Check the name and the network: a model is downloaded once, and "
            "`search --no-rerank` needs none."
        ) from error


def _is_whole(folder: Path, expected_sha256: str | None) -> bool:
    try:
        for path in {folder / "config.json", *folder.glob("*.json")}:
            json.loads(path.read_bytes())
        has_tokenizer = any((folder / name).is_file() for name in ("tokenizer.json", "vocab.txt"))
        return has_tokenizer and expected_sha256 in (None, sha256(folder / WEIGHTS))
    except (OSError, ValueError):
        return False


def _weights_sha256(name: str, folder: Path) -> str:
    if not (folder / WEIGHTS).is_file():
        raise ModelError(f"{name} has no {WEIGHTS}; other weight formats can run code and are not loaded.")
    return sha256(folder / WEIGHTS)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
