"""When a search may say that it found nothing close, and what it must say with that."""

from indexer.query.tree import Has
from indexer.stores.conditions import narrowed
from plugin_api.search.candidate import Candidate
from plugin_api.search.ranking import Ranking

NEAR = 0.45
"""A document that the model did not read may be close if its cosine with the claim is at least this.

Three in four papers reach it with the claim to their own invention.
"""
_BEST_NAMED = 3


def nothing_close(ranking: Ranking, filters: list[str], without_vector: int) -> str | None:
    """None unless the model has finished, and no candidate comes near, whether it was read or not."""
    request, candidates = ranking.search.request, ranking.candidates
    judged = ranking.meanings and ranking.final and request.ranks_candidates
    if not (judged and any("embedding" in one.scores for one in candidates)) or any(map(_near, candidates)):
        return None
    filters = [f"the keywords {request.query}", *filters] if request.query else filters
    where = f"within these filters: {_joined(filters)}" if filters else "in this store"
    sentences = [f"Nothing close was found {where}."]
    if hidden := _hidden(ranking):
        sentences.append(
            f"The filters leave out {_joined(hidden)}, among the best matches for the claim's words."
        )
    unread = [one for one in candidates if not one.probabilities]
    limits = {
        "not in English": sum(bool(one.pieces) and not one.readable for one in unread),
        "with only a title": sum(not one.pieces for one in unread),
        "beyond its budget": sum(one.readable for one in unread) * ranking.search.subject.english,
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
        "search with a translation into English": not ranking.search.subject.english,
        "search for one element in other words": True,
    }
    return " ".join([*sentences, f"Next, {_joined([step for step, helps in steps.items() if helps], 'or')}."])


def _near(candidate: Candidate) -> bool:
    if candidate.match:
        return candidate.match == "close"
    return candidate.signals.get("embedding", 0) >= NEAR


def _hidden(ranking: Ranking) -> list[str]:
    """Those of the very best matches that fail the filters."""
    best = tuple(head.record.id for head in ranking.found.best[:_BEST_NAMED])
    passing = ranking.search.store.ids(narrowed(ranking.search.filters, Has("id", best))) if best else []
    return [id for id in best if id not in passing]


def _joined(parts: list[str], word: str = "and") -> str:
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}" if parts[1:] else parts[0]
