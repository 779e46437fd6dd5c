"""Fitting the fusion on judged topics, through the search's own stages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plugin_api.experiments.evaluation import request_for, stored_qrels
from plugin_api.experiments.examples import Track
from plugin_api.experiments.topics import Task
from plugin_api.search.candidates import gather
from plugin_api.search.searcher import Searcher, documents
from reranker.ranking.fitting import Judged, fit_offset, fit_weights
from reranker.ranking.fusion import FIRST_STAGE, MODEL, Fusion
from reranker.ranking.reranker import Document, Ranking, Reranker


@dataclass(frozen=True)
class Case:
    """A topic with its candidates."""

    task: int
    topic: str
    claim: str
    documents: list[Document]
    grades: dict[str, int]

    def is_relevant(self, index: int) -> bool:
        return self.grades.get(self.documents[index].key, 0) > 0


def read_case(reranker: Reranker, case: Case, budget: int) -> Ranking:
    """Scores nothing where the budget reaches no relevant document, since no score could then move one."""
    matters = budget and any(map(case.is_relevant, reranker.reached(case.claim, case.documents, budget)))
    return reranker.rank(case.claim, case.documents, budget if matters else 0)


def judged(case: Case, ranking: Ranking, *, read: bool) -> Judged:
    """Every candidate, or those that the model read."""
    kept = [i for i, evidence in enumerate(ranking.evidence) if evidence.probabilities or not read]
    return Judged(case.task, [ranking.evidence[i].signals for i in kept], list(map(case.is_relevant, kept)))


def cases_of(tasks: Sequence[tuple[Searcher, Task]], track: Track = iter) -> list[Case]:
    cases = []
    for number, (searcher, task) in enumerate(tasks):
        qrels, _ = stored_qrels(searcher, task.qrels)
        for topic in track(task.topics):
            scope = gather(request_for(topic, {}), searcher.store)
            found = documents(scope, searcher.store)
            cases.append(Case(number, topic.id, scope.claim or topic.claim, found, qrels[topic.id]))
    return cases


def fit_fusion(reranker: Reranker, cases: Sequence[Case], track: Track = iter) -> Fusion:
    """First the weights that choose what is read, then those for what was read. The reranker takes both."""

    def ranked(budget: int) -> list[Judged]:
        return [judged(c, read_case(reranker, c, budget), read=budget > 0) for c in track(cases)]

    first_stage = fit_weights(ranked(0), FIRST_STAGE)
    reranker.fusion = replace(reranker.fusion, first_stage=first_stage)
    read = ranked(reranker.default_budget)
    weights = fit_weights(read, FIRST_STAGE + MODEL)
    reranker.fusion = Fusion(first_stage, weights, fit_offset(read, weights))
    return reranker.fusion
