"""claimrank and its peers in turn, on the same weights and the same real pairs. Run it on a quiet machine.

make bench, or: python -m benchmarks.speed WORK_FOLDER --peers PYTHON [--rounds 3]
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import httpx
import psutil
from scipy.stats import spearmanr

from benchmarks.data import corpus, loaded
from benchmarks.serving import server
from indexer.claims.sets import first_independent
from indexer.stores import Filters
from plugin_api import Searcher
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.runtime.runtime import Runtime

MODEL = str(SHIPPED / "reranker")
CLAIMS = 7
Groups = list[tuple[str, list[str]]]


def timed(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def plain_model(folder: Path) -> None:
    """The shipped weights, merged, as an ordinary model and an ordinary ONNX export."""
    from optimum.exporters.onnx import onnx_export_from_model

    from reranker.training.network import load_network

    network = load_network(MODEL, "reranker")
    network.model.save_pretrained(folder)
    network.tokenizer.save_pretrained(folder)
    network.model.set_attn_implementation("sdpa")
    onnx_export_from_model(network.model, folder, task="text-classification", do_validation=False)


def pair_rates(runtime: Runtime, groups: Groups, python: str, rounds: int) -> dict[str, float]:
    """Median pairs a second. Each peer's logits are compared with ours, to show that it did the same work."""
    count, seconds = sum(len(pieces) for _, pieces in groups), defaultdict(list)
    with TemporaryDirectory() as temporary:
        plain_model(folder := Path(temporary, "torch"))
        (folder / "pairs.json").write_text(json.dumps(groups))
        command = [python, Path(__file__).with_name("peers.py"), folder]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as peers:
            names, agreement = json.loads(peers.stdout.readline()), {"claimrank": 1.0}
            for _ in range(rounds):
                model, started = CrossEncoder(runtime), time.perf_counter()
                ours = [p for claim, pieces in groups for p in model.probabilities(claim, pieces)]
                seconds["claimrank"].append(time.perf_counter() - started)
                for name in names:
                    print(name, file=peers.stdin, flush=True)
                    took, logits = json.loads(peers.stdout.readline())
                    seconds[name].append(took)
                    agreement[name] = spearmanr(ours, logits).statistic
                    time.sleep(0.5)  # Its threads spin for a while.
    rates = {name: count / median(times) for name, times in seconds.items()}
    print(f"\n{count} pairs, median of {rounds} rounds\n| | pairs/s | claimrank's ratio | rank correlation |")
    for name, rate in rates.items():
        print(f"| {name} | {rate:.1f} | {rates['claimrank'] / rate:.2f} | {agreement[name]:.3f} |")
    return rates


def int8_against_fp32(searcher: Searcher, claims: Sequence[str], texts: Sequence[list[list[str]]]) -> None:
    """Within each search, over 20 candidates with 6 pieces each."""
    ours = searcher.reranker
    fp32 = Runtime(MODEL, "reranker", "cpu", searcher.settings.cache, fp32=True)
    correlations = []
    for claim, candidates in zip(claims, texts, strict=True):
        documents = [pieces[:: len(pieces) // 6 or 1][:6] for pieces in candidates[:20]]
        models = (ours, CrossEncoder(fp32))
        both = [[fmean(model.probabilities(claim, pieces)) for pieces in documents] for model in models]
        correlations.append(spearmanr(*both).statistic)
    print(
        f"{ours.precision} against fp32, rank correlation of equation 2: "
        f"mean {fmean(correlations):.4f}, lowest {min(correlations):.4f}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument(
        "--peers", required=True, help="the Python of an environment with peers.txt installed"
    )
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    place, rng = options.folder / "patents-test", random.Random(0)
    store = loaded(place, corpus("patents-test"))
    claims = [claim.text for patent in store.scan() if (claim := first_independent(patent.claims))]
    claims, texts = rng.sample(claims, CLAIMS), []
    for claim in claims:
        found = store.get([c.record.id for c in store.candidates(claim, Filters(), 100).candidates])
        texts.append([[piece.text for piece in stored.pieces] for stored in found.values()])
    everything = [[piece for pieces in candidates for piece in pieces] for candidates in texts]

    searches, pairs = [], []
    for claim in claims:
        with Searcher(store=place, device="cpu") as searcher:  # A new one has nothing cached.
            searcher.reranker.warm()
            searches.append(
                timed(lambda claim=claim, searcher=searcher: pairs.append(searcher.search(claim=claim).pairs))
            )
    groups = [(claim, rng.sample(pieces, 16)) for claim, pieces in zip(claims, everything, strict=True)]
    rates = pair_rates(searcher.reranker.cross_encoder.runtime, groups, options.peers, options.rounds)
    torch_rate, pieces = rates["CrossEncoder, torch defaults"], median(map(len, everything))
    fewer, faster, ratio = (
        pieces / median(pairs),
        rates["claimrank"] / torch_rate,
        pieces / torch_rate / median(searches),
    )
    print(
        f"\ndefault search: {median(searches):.2f} s (slowest {max(searches):.2f}); "
        f"CrossEncoder on all {pieces} pieces: "
        f"{pieces / torch_rate:.0f} s; ratio {ratio:.0f} = {fewer:.1f} from fewer pairs x {faster:.1f} from "
        f"faster ones x {ratio / fewer / faster:.2f} for prefilter, embedding and choosing pieces"
    )
    int8_against_fp32(searcher, claims, texts)

    command = [
        Path(sys.executable).with_name("claimrank"),
        "search",
        "--no-rerank",
        "--store",
        place,
        "--claim",
    ]
    whole = [
        timed(lambda c=claim: subprocess.run([*command, c], capture_output=True, check=True))
        for claim in claims
    ]
    print(f"search --no-rerank as a process: median {median(whole):.2f} s, slowest {max(whole):.2f} s")
    with server(place) as (url, pid), httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
        for claim in claims[:4]:
            http.post("/v1/search", json={"claim": claim}).raise_for_status()
            http.post("/v1/classify", json={"claim": claim}).raise_for_status()
        resident = psutil.Process(pid).memory_info().rss
        print(f"server with all three models, after searches: {resident / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
