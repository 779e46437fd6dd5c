"""Fits what is taken out of every embedding, so that a text is no nearer to another for its language.

python -m benchmarks.languages

It uses abstracts alone, and no judgments. The result replaces the shipped file.
"""

import json
import lzma

import numpy as np
from safetensors.numpy import save_file

from benchmarks.data import DATA
from indexer.records.language import foreign_language
from plugin_api.settings import Settings
from reranker.models.embedder import LANGUAGES

LEAST_ABSTRACTS = 50


def abstracts(path: str) -> list[str]:
    with lzma.open(DATA / path) as lines:
        return [json.loads(line)["abstract"] for line in lines]


def main() -> None:
    embedder, by_language = Settings().load_embedder(), {}
    for text in abstracts("world/records.jsonl.xz"):
        by_language.setdefault(foreign_language(text), []).append(text)
    means = {
        language: embedder.vectors(texts).mean(axis=0)
        for language, texts in by_language.items()
        if len(texts) >= LEAST_ABSTRACTS
    }
    english = means.pop(None)
    # These abstracts are all from one field, so their means differ by language and not by subject.
    directions = np.linalg.svd([mean - english for mean in means.values()], full_matrices=False)[2]
    any_field = embedder.vectors(abstracts("classes/train.jsonl.xz")[::4]).mean(axis=0)
    save_file(
        {"centre": (english + any_field) / 2, "directions": np.ascontiguousarray(directions)}, LANGUAGES
    )
    print(f"Wrote {LANGUAGES} for {', '.join(sorted(means))}.")


if __name__ == "__main__":
    main()
