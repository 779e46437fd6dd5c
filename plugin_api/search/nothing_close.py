"""When a search may say that it found nothing close, and what it must say with that."""

from indexer.stores.conditions import among
from indexer.stores.protocol import Filters
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import NEAR, Meanings
from plugin_api.search.ranking import Ranking

_BEST_NAMED = 3


def nothing_close(ranking: Ranking, filters: list[str], without_vector: int) -> str | None:
    """None unless the model has read some and finished, and no candidate comes near, read or not."""
    request, candidates = ranking.search.request, ranking.candidates
    judged = ranking.final and request.ranks_candidates and any(one.match for one in candidates)
    if not (ranking.meanings and judged) or any(map(_near, candidates)):
        return None
    filters = [f"the keywords {request.query}", *filters] if request.query else filters
    where = f"within these filters: {_joined(filters)}" if filters else "in this store"
    sentences = [f"Nothing close was found {where}."]
    if hidden := filters and _hidden(ranking, ranking.meanings):
        sentences.append(f"The filters leave out {_joined(hidden)}, which may be close.")
    unread = [one for one in candidates if not one.probabilities]
    limits = {
        "not in English": sum(bool(one.pieces) and not one.readable for one in unread),
        "with only a title": sum(not one.pieces for one in unread),
        "beyond its budget": sum(one.readable for one in unread),
    }
    counts = [f"{count:,} {why}" for why, count in limits.items() if count]
    if counts:
        sentences.append(f"Of {len(candidates):,} candidates, the model did not read {_joined(counts)}.")
    if without_vector:
        sentences.append(f"Records with no vector, which only their words can find: {without_vector:,}.")
    steps = {
        "loosen the filters": filters,
        "run `claimrank embed`": without_vector,
        "let the model read more": limits["beyond its budget"],
        "search for one element in other words": True,
    }
    return " ".join([*sentences, f"Next, {_joined([step for step, helps in steps.items() if helps], 'or')}."])


def _near(candidate: Candidate) -> bool:
    if candidate.match:
        return candidate.match == "close"
    return candidate.signals.get("embedding", 0) >= NEAR


def _hidden(ranking: Ranking, meanings: Meanings) -> list[str]:
    """Of the store's very best matches by words or meaning, those that are near and fail the filters."""
    search, about = ranking.search, [claim.text for claim in ranking.search.subject.queries]
    ids = meanings.nearest(about, Filters(exclude=search.filters.exclude), _BEST_NAMED)
    heads = [*search.store.heads(ids).values(), *ranking.found.best[:_BEST_NAMED]]
    best = list(map(Candidate.of, heads))
    cosines = meanings.cosines(about, best, embed=best)
    near = sorted((id for id in cosines if cosines[id] >= NEAR), key=lambda id: -cosines[id])
    passing = search.store.ids(among(search.filters, near)) if near else []
    return [id for id in near if id not in passing][:_BEST_NAMED]


def _joined(parts: list[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if parts[1:] else parts[0]
