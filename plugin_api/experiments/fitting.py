"""Fitting the fusion on judged topics, which are searched as a user would search them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plugin_api.experiments.evaluation import request_for, stored_qrels
from plugin_api.experiments.examples import Track
from plugin_api.experiments.topics import Task
from plugin_api.search.candidate import Candidate
from plugin_api.searcher import Searcher
from reranker.ranking.fitting import Judged, fit_closeness, fit_offset, fit_weights
from reranker.ranking.fusion import FIRST_STAGE, MODEL, Fusion
from reranker.ranking.reranker import Reranker


@dataclass(frozen=True)
class Searched:
    """A topic with its ranked candidates."""

    task: int
    topic: str
    candidates: list[Candidate]
    grades: dict[str, int]
    by_words: list[str]
    """The prefilter's own order."""

    def judged(self, *, read: bool) -> Judged:
        """Every candidate, or those that the model read."""
        kept = [one for one in self.candidates if one.probabilities or not read]
        return Judged(self.task, [c.signals for c in kept], [self.grades.get(c.id, 0) > 0 for c in kept])


def search_all(
    tasks: Sequence[tuple[Searcher, Task]], track: Track = iter, budget: int | None = None
) -> list[Searched]:
    found = []
    for number, (searcher, task) in enumerate(tasks):
        qrels, _ = stored_qrels(searcher, task.qrels)
        for topic in track(task.topics):
            ranking = searcher.ranked(request_for(topic, {"budget": budget}))
            by_words = [candidate.id for candidate in ranking.found.in_order]
            found.append(Searched(number, topic.id, ranking.candidates, qrels[topic.id], by_words))
    return found


def fit_fusion(
    reranker: Reranker,
    tasks: Sequence[tuple[Searcher, Task]],
    track: Track = iter,
    *,
    closeness: bool = False,
) -> Fusion:
    """First the weights that choose what is read, then those for what was read. The reranker takes both.

    With `closeness`, the labels are fitted too, and the first task's relevant documents must be close ones.
    """
    for searcher, _ in tasks:
        searcher.reranker = reranker
    fusion = reranker.fusion
    unread = [topic.judged(read=False) for topic in search_all(tasks, track, budget=1)]
    fusion = reranker.fusion = replace(fusion, first_stage=_refitted(fusion.first_stage, unread, FIRST_STAGE))
    read = [topic.judged(read=True) for topic in search_all(tasks, track)]
    weights = _refitted(fusion.weights, read, FIRST_STAGE + MODEL)
    fusion = replace(fusion, weights=weights, offset=fit_offset(read, weights))
    if closeness:
        fusion = replace(fusion, closeness=fit_closeness([topic for topic in read if topic.task == 0], read))
    reranker.fusion = fusion
    return fusion


def _refitted(old: dict[str, float], topics: Sequence[Judged], names: Sequence[str]) -> dict[str, float]:
    """A signal that these topics never have, such as citations among papers, keeps its weight."""
    seen = [name for name in names if any(signals[name] for topic in topics for signals in topic.signals)]
    return {name: old.get(name, 0.0) for name in names} | fit_weights(topics, seen)
