"""Fitting the fusion on judged topics, through the search's own stages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from plugin_api.evaluation import request_for, stored_qrels
from plugin_api.scope import gather
from plugin_api.search import Searcher, documents
from plugin_api.topics import Task
from plugin_api.training import Track
from reranker.fitting import Judged, fit_offset, fit_weights
from reranker.fusion import FIRST_STAGE, MODEL, Fusion
from reranker.ranking import Document, Reranker


@dataclass(frozen=True)
class Case:
    """A topic with its candidates."""

    task: int
    topic: str
    claim: str
    documents: list[Document]
    grades: dict[str, int]

    def judged(self, reranker: Reranker, *, read: bool) -> Judged:
        """The first-stage signals of every candidate, or all the signals of those that the budget reaches."""
        evidence = reranker.rank(self.claim, self.documents, reranker.default_budget if read else 0).evidence
        kept = [i for i, item in enumerate(evidence) if item.probabilities or not read]
        relevant = [self.grades.get(self.documents[i].key, 0) > 0 for i in kept]
        return Judged(self.task, [evidence[i].signals for i in kept], relevant)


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
    first_stage = fit_weights([case.judged(reranker, read=False) for case in track(cases)], FIRST_STAGE)
    reranker.fusion = replace(reranker.fusion, first_stage=first_stage)
    read = [case.judged(reranker, read=True) for case in track(cases)]
    weights = fit_weights(read, FIRST_STAGE + MODEL)
    reranker.fusion = Fusion(first_stage, weights, fit_offset(read, weights))
    return reranker.fusion
