"""Fitting the fusion on judged topics, which are searched as a user would search them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plugin_api.experiments.evaluation import request_for, stored_qrels
from plugin_api.experiments.examples import Track
from plugin_api.experiments.topics import Task
from plugin_api.search.searcher import Searcher
from reranker.ranking.examination import Evidence
from reranker.ranking.fitting import Judged, fit_offset, fit_weights
from reranker.ranking.fusion import FIRST_STAGE, MODEL, Fusion
from reranker.ranking.reranker import Reranker


@dataclass(frozen=True)
class Searched:
    """A topic with its ranked candidates."""

    task: int
    topic: str
    evidence: list[Evidence]
    grades: dict[str, int]

    def judged(self, *, read: bool) -> Judged:
        """Every candidate, or those that the model read."""
        kept = [evidence for evidence in self.evidence if evidence.probabilities or not read]
        return Judged(self.task, [e.signals for e in kept], [self.grades.get(e.key, 0) > 0 for e in kept])


def search_all(
    tasks: Sequence[tuple[Searcher, Task]], track: Track = iter, budget: int | None = None
) -> list[Searched]:
    found = []
    for number, (searcher, task) in enumerate(tasks):
        qrels, _ = stored_qrels(searcher, task.qrels)
        for topic in track(task.topics):
            ranking = searcher.ranked(request_for(topic, {"budget": budget})).ranking
            found.append(Searched(number, topic.id, ranking.evidence, qrels[topic.id]))
    return found


def fit_fusion(reranker: Reranker, tasks: Sequence[tuple[Searcher, Task]], track: Track = iter) -> Fusion:
    """First the weights that choose what is read, then those for what was read. The reranker takes both."""
    for searcher, _ in tasks:
        searcher.reranker = reranker
    unread = [topic.judged(read=False) for topic in search_all(tasks, track, budget=1)]
    reranker.fusion = replace(reranker.fusion, first_stage=fit_weights(unread, FIRST_STAGE))
    read = [topic.judged(read=True) for topic in search_all(tasks, track)]
    weights = fit_weights(read, FIRST_STAGE + MODEL)
    reranker.fusion = replace(reranker.fusion, weights=weights, offset=fit_offset(read, weights))
    return reranker.fusion
