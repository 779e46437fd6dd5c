"""Measuring the search on judged topics, beside the prefilter alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, median
from typing import Any

import numpy as np
from pydantic import ValidationError

from indexer.errors import InputError, describe_invalid
from plugin_api.api.search import DEFAULT_CANDIDATES, SearchRequest
from plugin_api.experiments.examples import Track
from plugin_api.experiments.topics import Qrels, Task, Topic
from plugin_api.search.prefilter import by_words
from plugin_api.searcher import Searcher

MEASURES = {"ndcg@10": "nDCG@10", "mrr": "RR", "recall@10": "R@10", "recall@100": "R@100"}
RUN_DEPTH = 1000
RESAMPLES = 10_000
# With fewer topics a bootstrap interval is too narrow to be believed.
TOPICS_FOR_INTERVAL = 15

TrecRun = Mapping[str, Sequence[str]]
"""The ids that each topic found, best first."""


@dataclass(frozen=True)
class Comparison:
    search: float
    prefilter: float
    difference: float
    interval: tuple[float, float] | None
    """None for a handful of topics."""


@dataclass(frozen=True)
class Evaluation:
    topics: int
    measures: dict[str, Comparison]
    prefilter_recall: float
    """Among all the candidates: the most that reranking can reach."""
    median_first_relevant: dict[str, float | None]
    """None where half of the topics find nothing relevant."""
    pairs_per_topic: float
    relevant_not_in_store: int


def request_for(topic: Topic, options: Mapping[str, Any]) -> SearchRequest:
    try:
        # Judgments name publications, so a relative must not stand in for one.
        return SearchRequest(**topic.fields(), **options, collapse=False, top=DEFAULT_CANDIDATES)
    except ValidationError as error:
        raise InputError(f"topic {topic.id}: {describe_invalid(error.errors())}") from None


def run_topics(
    searcher: Searcher, topics: Sequence[Topic], options: Mapping[str, Any], track: Track = iter
) -> tuple[TrecRun, TrecRun, int]:
    """The search's run, the prefilter's run, and the pairs read."""
    requests = [(topic.id, request_for(topic, options)) for topic in topics]
    found, prefiltered, pairs = {}, {}, 0
    for key, request in track(requests):
        try:
            ranking = searcher.ranked(request)
        except InputError as error:
            raise InputError(f"topic {key}: {error}") from None
        prefiltered[key] = [candidate.id for candidate in by_words(ranking.found, ranking.search)]
        found[key] = [candidate.id for candidate in ranking.candidates]
        pairs += ranking.pairs
    return found, prefiltered, pairs


def evaluate(
    searcher: Searcher, task: Task, options: Mapping[str, Any], track: Track = iter
) -> tuple[Evaluation, TrecRun]:
    """Searches every topic, and measures those that have judgments."""
    qrels, absent = stored_qrels(searcher, task.judged().qrels)
    found, prefiltered, pairs = run_topics(searcher, task.topics, options, track)
    measures = {}
    for name, measure in MEASURES.items():
        ours, theirs = per_topic(measure, qrels, found), per_topic(measure, qrels, prefiltered)
        gains = np.subtract(ours, theirs)
        spread = interval(gains) if len(gains) >= TOPICS_FOR_INTERVAL else None
        measures[name] = Comparison(fmean(ours), fmean(theirs), fmean(gains), spread)
    depth = max(1, *map(len, found.values()))
    evaluation = Evaluation(
        topics=len(qrels),
        measures=measures,
        prefilter_recall=fmean(per_topic(f"R@{depth}", qrels, found)),
        median_first_relevant={
            "search": _median_rank(qrels, found),
            "prefilter": _median_rank(qrels, prefiltered),
        },
        pairs_per_topic=pairs / len(task.topics),
        relevant_not_in_store=absent,
    )
    return evaluation, found


def stored_qrels(searcher: Searcher, qrels: Qrels) -> tuple[Qrels, int]:
    """The judgments with ids as the store spells them, and how many relevant documents it lacks."""
    stored = searcher.store.resolve(sorted({key for grades in qrels.values() for key in grades}))
    absent = {
        key for grades in qrels.values() for key, grade in grades.items() if grade > 0 and key not in stored
    }
    spelt = {key: key if key in ids else ids[0] for key, ids in stored.items()}
    return {t: {spelt.get(key, key): grade for key, grade in g.items()} for t, g in qrels.items()}, len(
        absent
    )


def per_topic(measure: str, qrels: Qrels, run: TrecRun) -> list[float]:
    """In the order of the judgments. A topic that finds nothing scores 0."""
    try:
        import ir_measures
    except ImportError:
        raise InputError(
            'Measuring needs trec_eval, which is built from source on Arm: pip install ".[eval]"'
        ) from None
    scored = {
        topic: {key: -float(rank) for rank, key in enumerate(run[topic])} for topic in qrels if run[topic]
    }
    values = {
        m.query_id: m.value
        for m in ir_measures.iter_calc([ir_measures.parse_measure(measure)], qrels, scored)
    }
    return [values.get(topic, 0.0) for topic in qrels]


def interval(differences: Sequence[float] | np.ndarray) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean of paired differences."""
    rng = np.random.default_rng(0)
    means = [rng.choice(differences, (RESAMPLES // 100, len(differences))).mean(axis=1) for _ in range(100)]
    low, high = np.percentile(means, [2.5, 97.5])
    return float(low), float(high)


def trec_lines(run: TrecRun) -> str:
    """Scores fall with the rank, because TREC tools sort by score and ours tie or are null."""
    return "".join(
        f"{'_'.join(topic.split())} Q0 {'_'.join(key.split())} {rank} {RUN_DEPTH + 1 - rank} claimrank\n"
        for topic, keys in run.items()
        for rank, key in enumerate(keys[:RUN_DEPTH], start=1)
    )


def _median_rank(qrels: Qrels, run: TrecRun) -> float | None:
    rank = median(round(1 / value) if value else float("inf") for value in per_topic("RR", qrels, run))
    return rank if rank < float("inf") else None
