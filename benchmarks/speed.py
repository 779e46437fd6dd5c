"""claimrank and its peers in turn, on the same weights and the same real pairs. Run it on a quiet machine.

make bench-peers, or: python -m benchmarks.speed WORK_FOLDER [--peers PYTHON] [--rounds 3]
"""

import argparse
import json
import random
import subprocess
import time
from collections import defaultdict
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import numpy as np
from scipy.stats import spearmanr

from benchmarks.data import corpus, loaded
from indexer.claims.sets import first_independent
from indexer.prefilter.terms import claim_terms
from indexer.stores.protocol import Filters
from plugin_api.settings import Settings
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.runtime.runtime import BATCH_TOKENS, Runtime, workers
from reranker.runtime.windows import Row, padded
from reranker.runtime.workers import cores

MODEL = str(SHIPPED / "reranker")
CLAIMS = 7
Groups = list[tuple[str, list[str]]]


def plain_model(folder: Path, rows: Sequence[Row]) -> list[tuple[str, str]]:
    """Writes the shipped weights as an ordinary model, and gives the rows as pairs of texts that it reads.

    No peer can set the token types that carry our marks. So each token, with its type, becomes a new word of
    the vocabulary, and its vector includes the mark. The peers then compute exactly what we do.
    """
    import torch
    from optimum.exporters.onnx import onnx_export_from_model
    from transformers import BertTokenizerFast

    from reranker.training.network import load_network

    network = load_network(MODEL, "reranker")
    model, special = network.model, network.tokenizer.all_special_ids
    tokens = [
        [(id, kind) for id, kind in zip(row.ids, row.types, strict=True) if id not in special] for row in rows
    ]
    names = {(id, kind): f"{id}x{kind}x" for row in tokens for id, kind in row}
    ids, kinds = torch.tensor(list(names)).T
    words, types = (
        model.bert.embeddings.word_embeddings.weight,
        model.bert.embeddings.token_type_embeddings.weight,
    )
    vectors = torch.cat([words, words[ids] + types[kinds] - types[kinds % 2]])
    model.set_input_embeddings(torch.nn.Embedding.from_pretrained(vectors))
    model.config.vocab_size = len(vectors)
    model.save_pretrained(folder)
    model.set_attn_implementation("sdpa")
    onnx_export_from_model(model, folder, task="text-classification", do_validation=False)
    # After the export, which writes the base's tokenizer.
    vocabulary = [*network.tokenizer.convert_ids_to_tokens(range(len(words))), *names.values()]
    (folder / "vocab.txt").write_text("\n".join(vocabulary), encoding="utf-8")
    BertTokenizerFast(folder / "vocab.txt", model_max_length=network.window).save_pretrained(folder)
    return [tuple(" ".join(names[t] for t in row if t[1] % 2 == side) for side in (0, 1)) for row in tokens]


def against_peers(runtime: Runtime, groups: Groups, python: str, rounds: int) -> None:
    """Median pairs a second. Each peer's logits are compared with ours, to show that it did the same work."""
    windows, seconds, agreement = runtime.windows, defaultdict(list), {}
    rows = [row for claim, pieces in groups for (row,) in windows.pairs(windows.claim(claim), pieces)]
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, "torch")
        inputs = {
            "condensed": plain_model(folder, rows),
            "whole": [(claim, piece) for claim, pieces in groups for piece in pieces],
        }
        (folder / "pairs.json").write_text(json.dumps(inputs))
        command = [python, Path(__file__).with_name("peers.py"), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peers:
            names = json.loads(peers.stdout.readline())
            for _ in range(rounds):
                model, started = CrossEncoder(runtime), time.perf_counter()
                ours = [p for claim, pieces in groups for p in model.probabilities(claim, pieces)]
                seconds["claimrank"].append(time.perf_counter() - started)
                for name, text in [(name, text) for name in names for text in inputs]:
                    print(json.dumps([name, text]), file=peers.stdin, flush=True)
                    took, logits = json.loads(peers.stdout.readline())
                    seconds[name, text].append(took)
                    agreement[name, text] = spearmanr(ours, logits).statistic
                    time.sleep(0.3)  # Its threads spin for a while.
    rates = {key: len(rows) / median(times) for key, times in seconds.items()}
    print(f"{len(rows)} pairs, median of {rounds} rounds. claimrank: {rates['claimrank']:.0f} pairs a second")
    print("| peer | given our condensed tokens | ratio | rank correlation | given the whole text | ratio |")
    for name in names:
        same, whole = (f"{rates[name, t]:.0f} | {rates['claimrank'] / rates[name, t]:.2f}" for t in inputs)
        print(f"| {name} | {same} | {agreement[name, 'condensed']:.3f} | {whole} |")


def int8_against_fp32(runtime: Runtime, claims: Sequence[str], found: Sequence[list[list[str]]]) -> None:
    """Within each search, over 20 candidates with 6 pieces each."""
    models = (
        CrossEncoder(runtime),
        CrossEncoder(Runtime(MODEL, "reranker", "cpu", Settings().cache, fp32=True)),
    )
    correlations = []
    for claim, candidates in zip(claims, found, strict=True):
        documents = [pieces[:: len(pieces) // 6 or 1][:6] for pieces in candidates[:20]]
        both = [[fmean(model.probabilities(claim, pieces)) for pieces in documents] for model in models]
        correlations.append(spearmanr(*both).statistic)
    print(
        f"{runtime.precision} against fp32, rank correlation of equation 2: "
        f"mean {fmean(correlations):.4f}, lowest {min(correlations):.4f}"
    )


class InstantDevice:
    """Takes its padded batch, and answers at once."""

    def run(self, rows: Sequence[Row]) -> np.ndarray:
        return np.zeros(len(padded(rows, 0)["input_ids"]), np.float32)


def preparing_for_a_gpu(claim: str, pieces: Sequence[str]) -> None:
    runtime = Runtime(MODEL, "reranker", "cpu", Settings().cache)
    runtime.device, runtime.session = "cuda", InstantDevice()
    runtime.workers, runtime.batch_tokens = workers("cuda"), BATCH_TOKENS
    model, started, cpu = CrossEncoder(runtime), time.perf_counter(), time.process_time()
    model.probabilities(claim, pieces)
    seconds, cpu = time.perf_counter() - started, time.process_time() - cpu
    print(
        f"with the GPU stubbed: {model.scored / seconds:.0f} pairs prepared a second, "
        f"with {cpu / seconds:.1f} of {cores()} cores busy"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--peers", help="the Python of an environment with peers.txt installed")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    store, rng = loaded(options.folder / "patents-test", corpus("patents-test")), random.Random(0)
    runtime = Runtime(MODEL, "reranker", "cpu", Settings().cache)
    firsts = (first_independent(patent.claims) for patent in store.scan(seed=0))
    claims = list(islice((claim.text for claim in firsts if claim), CLAIMS))
    found = []
    for claim in claims:
        candidates = store.get([key for key, _ in store.ranked(claim_terms(claim), Filters(), 100)])
        found.append([[piece.text for piece in stored.pieces] for stored in candidates.values()])
    everything = [[piece for pieces in candidates for piece in pieces] for candidates in found]

    preparing_for_a_gpu(claims[0], everything[0])
    if options.peers:
        groups, windows = [], runtime.windows
        for claim, pieces in zip(claims, everything, strict=True):
            drawn = rng.sample(pieces, 24)
            # A peer would cut a pair that we read in parts.
            rows = windows.pairs(windows.claim(claim), drawn)
            groups.append(
                (claim, [piece for piece, parts in zip(drawn, rows, strict=True) if len(parts) == 1])
            )
        against_peers(runtime, groups, options.peers, options.rounds)
    int8_against_fp32(runtime, claims, found)


if __name__ == "__main__":
    main()
