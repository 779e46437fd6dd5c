"""The default order on every task, what each signal adds to it, and how well `match` labels the hits.

python -m benchmarks.ranking WORK_FOLDER

The papers figures use weights fitted on other topics. The other tasks have one set of judgments each, so
each fifth of their topics is ranked with weights fitted without it.
"""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.tasks import by_patent, searcher, signed, task
from plugin_api.cli.output import progress
from plugin_api.experiments.evaluation import interval, per_topic
from plugin_api.experiments.fitting import Searched, search_all
from plugin_api.experiments.score_cache import scores_on_disk
from plugin_api.search.candidate import Candidate
from plugin_api.search.ordering import by_score
from reranker.ranking.fitting import fit_weights
from reranker.ranking.fusion import FIRST_STAGE, MODEL, RECORDS, Fusion
from reranker.ranking.scores import weighted

FOLDS = 5
FITTED = ("citations", "examiner, by claim", "examiner, by patent")
REPORTED = ("papers", *FITTED)
POOLED = REPORTED[:3]

Topics = dict[str, list[Searched]]
Order = Callable[[Searched], list[str]]


def search_tasks(work: Path, sample: int | None = None) -> tuple[Topics, Fusion]:
    papers, examiner = searcher(work, "papers"), task("examiner", sample=sample)
    tasks = {
        "fitting": (papers, task("papers", "fusion", sample)),
        "citations": (searcher(work, "citations"), task("citations", sample=sample)),
        "examiner, by claim": (searcher(work, "examiner"), examiner),
        "examiner, by patent": (searcher(work, "examiner"), by_patent(examiner)),
        "papers": (papers, task("papers", sample=sample)),
        "papers among the examiner records": (
            searcher(work, "papers+examiner"),
            task("papers", sample=sample),
        ),
        "papers' claims in the examiner records": (searcher(work, "examiner"), task("papers", sample=40)),
        "world": (searcher(work, "world"), task("world", sample=sample)),
    }
    for opened, _ in tasks.values():
        opened.reranker = papers.reranker
    with scores_on_disk(papers.reranker, papers.settings.cache):
        found = search_all(list(tasks.values()), progress("Searching"))
    by_task = {name: [topic for topic in found if topic.task == number] for number, name in enumerate(tasks)}
    return by_task, papers.reranker.fusion


def measured(topics: Sequence[Searched], order: Order, measure: str = "nDCG@10") -> np.ndarray:
    qrels = {topic.topic: topic.grades for topic in topics}
    return np.array(per_topic(measure, qrels, {topic.topic: order(topic) for topic in topics}))


def as_searched(topic: Searched) -> list[str]:
    return [candidate.id for candidate in topic.candidates]


def by_words(topic: Searched) -> list[str]:
    return topic.by_words


def refitted(topics: Topics, names: Sequence[str], priors: dict[str, float]) -> Order:
    """With the model's signals, the weights order the documents that it read; without, all candidates."""
    read = not set(MODEL).isdisjoint(names)

    def fold(topic: Searched) -> int:
        return zlib.crc32(topic.topic.encode()) % FOLDS

    def fit(left_out: int) -> dict[str, float]:
        others = [topic for name in FITTED for topic in topics[name] if fold(topic) != left_out]
        return fit_weights([topic.judged(read=read) for topic in topics["fitting"] + others], names) | priors

    weights = [fit(left_out) for left_out in range(FOLDS)]

    def order(topic: Searched) -> list[str]:
        moved = {one.id: one for one in topic.candidates if one.probabilities or not read}
        best_first = iter(sorted(moved, key=lambda id: -weighted(weights[fold(topic)], moved[id].signals)))
        return [next(best_first) if one.id in moved else one.id for one in topic.candidates]

    return order


def alone(name: str) -> Order:
    """As `--score` orders."""
    return lambda topic: [candidate.id for candidate in by_score(topic.candidates, name)]


def print_orders(topics: Topics, fusion: Fusion) -> None:
    signals = [name for name, weight in fusion.weights.items() if weight]
    orders = {
        "default": refitted(topics, signals, fusion.priors),
        "without the cross-encoder": refitted(topics, FIRST_STAGE, fusion.priors),
        "without classes and citations": refitted(
            topics, [n for n in signals if n not in RECORDS], fusion.priors
        ),
        "without the weight on earlier-filed art": refitted(topics, signals, {}),
        "prefilter alone": by_words,
        **{
            f"without `{name}`": refitted(topics, [n for n in signals if n != name], fusion.priors)
            for name in signals
        },
        **{f"`{name}` alone": alone(name) for name in ("label", "sigmoid", "best")},
        "stored weights, not cross-validated": as_searched,
    }
    rows = {name: {one: measured(topics[one], order) for one in REPORTED} for name, order in orders.items()}
    print("| nDCG@10 |", " | ".join(REPORTED), "| the default's gain, pooled |")
    for name, values in rows.items():
        gains = np.concatenate([rows["default"][one] - values[one] for one in POOLED])
        print_row(name, *(f"{v.mean():.3f}" for v in values.values()), signed(gains.mean(), interval(gains)))
    gains = [rows["default"][one] - rows["without the cross-encoder"][one] for one in REPORTED]
    print_row("the cross-encoder's gain", *(signed(gain.mean(), interval(gain)) for gain in gains))
    for name, order in (("default", as_searched), ("prefilter alone", by_words)):
        print_row(
            f"recall@100, {name}",
            *(f"{measured(topics[one], order, 'R@100').mean():.3f}" for one in REPORTED),
        )
    mixed = measured(topics["papers among the examiner records"], as_searched)
    print(f"\nPapers among the examiner records: nDCG@10 {mixed.mean():.3f}")


def print_languages(topics: Sequence[Searched]) -> None:
    measures = {"title": "Success@10", "to-foreign": "R@100", "to-english": "R@100", "english": "nDCG@10"}
    print("\n| world | topics | measure | default | prefilter alone |")
    for kind, measure in measures.items():
        those = [topic for topic in topics if topic.topic.startswith(kind)]
        values = (measured(those, order, measure).mean() for order in (as_searched, by_words))
        print_row(kind, len(those), measure, *(f"{value:.3f}" for value in values))


def print_labels(topics: Topics) -> None:
    def those(name: str, relevant: bool, most: int | None = None) -> list[Candidate]:
        each = ([c for c in t.candidates if (t.grades.get(c.id, 0) > 0) == relevant] for t in topics[name])
        return [candidate for found in each for candidate in found[:most] if candidate.match]

    groups = {
        "the paper on the same invention": those("papers", True),
        "the best other paper": those("papers", False, 1),
        "the ten best other papers": those("papers", False, 10),
        "patents that the topic cites": those("citations", True),
        "the ten best that it does not cite": those("citations", False, 10),
        "patents that an examiner cited": those("examiner, by claim", True),
        "the ten best that no examiner cited": those("examiner, by claim", False, 10),
        "the best hit in a store of another field": those("papers' claims in the examiner records", False, 1),
    }
    print("\n| documents that were read | number | close | related | distant |")
    for name, group in groups.items():
        counts = Counter(candidate.match for candidate in group)
        print_row(
            name, len(group), *(f"{counts[m] / len(group):.0%}" for m in ("close", "related", "distant"))
        )
    for name in POOLED:
        wrong = [c for topic in topics[name] for c in topic.candidates[:10] if not topic.grades.get(c.id)]
        sure = fmean(c.scores.get("best", 0) > 0.95 for c in wrong)
        print(f"{name}: {sure:.0%} of wrong top-10 hits have best > 0.95")


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, help="A sample of each task, for a quick look.")
    options = parser.parse_args()
    topics, fusion = search_tasks(options.folder, options.topics)
    print_orders(topics, fusion)
    print_languages(topics["world"])
    print_labels(topics)


if __name__ == "__main__":
    main()
