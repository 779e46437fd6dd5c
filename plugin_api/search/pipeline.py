"""The search, from request to ranking. Searches, streams, evaluations and fits all run it."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from indexer.stores.protocol import Store
from plugin_api.api.search import SearchRequest
from plugin_api.search import cost
from plugin_api.search.candidates import Pool, find_candidates
from plugin_api.search.reranking import Ranking, Reading, rerank
from plugin_api.search.subject import Target, resolve_target
from plugin_api.search.texts import StoredTexts

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


@dataclass(frozen=True)
class Search:
    """A search as it stands after one of its stages."""

    request: SearchRequest
    target: Target
    pool: Pool
    texts: StoredTexts
    ranking: Ranking
    model: str | None = None
    budget: int | None = None
    """About how many pieces the model will read."""


def run(
    request: SearchRequest,
    store: Store,
    load_reranker: Callable[[], "Reranker"],
    cancel: threading.Event | None = None,
    admit: cost.Admit = cost.admit_all,
) -> Iterator[Search]:
    """The keyword order first, and then each refinement by the model. The last is final."""
    target = resolve_target(request, store)
    pool = find_candidates(request, target, store, admit)
    texts = StoredTexts(store, pool.piece_counts())
    search = Search(request, target, pool, texts, pool.keyword_order())
    if not (request.reranks and target.claim and pool.entries):
        yield search
        return

    reranker = load_reranker()
    budget = None if request.exhaustive else request.budget or reranker.default_budget
    claim, limitation = target.claim.text, target.claim.limitation
    reading = Reading(reranker, claim, limitation, budget, request.score, request.read_in_full)
    pieces = reading.pieces_to_read(list(pool.piece_counts().values()))
    admit(cost.of_reading(reranker, claim, limitation, pieces))

    search = replace(search, model=reranker.name, budget=pieces)
    yield replace(search, ranking=replace(search.ranking, final=False))
    for ranking in rerank(reading, pool.documents(), texts, cancel):
        yield replace(search, ranking=ranking)
