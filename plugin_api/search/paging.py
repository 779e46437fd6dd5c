"""The matches after the first. Only their ids and families are looked up, until a page shows them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from plugin_api.context import admit_search
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.prefilter import Found, as_candidates
from plugin_api.search.search import Search

_FAMILIES_AT_ONCE = 5000


class Unloaded(NamedTuple):
    """A family's first match, or any match where families are not collapsed."""

    id: str
    family_id: str
    score: float


def later_matches(found: Found, search: Search) -> list[Unloaded]:
    """Those that follow `found.in_order`, up to the first one after the page."""
    request, store = search.request, search.store
    wanted = request.page_end + 1 - len(found.in_order)
    if not request.lists_all_matches or wanted <= 0 or len(found.in_order) < (request.matches_needed or 0):
        return []
    later: list[Unloaded] = []
    seen = {member.id for one in found.in_order for member in (one.record, *one.family)}
    # Families shrink the list, so fetch a margin, and more if that was too little.
    limit = (request.page_end + 1) * (2 if request.collapse else 1)
    reach = request.page_end if found.matches.more else min(request.page_end, found.matches.total)
    admit_search(cost.of_skipping(reach) + cost.of_candidates(min(request.top, reach)))
    while True:
        scores = dict(store.ranked(found.terms, search.filters, limit, search.engine_sort))
        ids, start = list(scores), 0
        while start < len(ids) and len(later) < wanted:
            end = start + min(2 * (wanted - len(later)), _FAMILIES_AT_ONCE)
            new, start = [id for id in ids[start:end] if id not in seen], end
            families = store.family_ids(new) if request.collapse and new else [[id] for id in new]
            for id, family in zip(new, families, strict=True):
                if id not in seen:
                    later.append(Unloaded(id, family[0], scores[id]))
                    seen.update(family)
        if len(later) >= wanted or len(ids) < limit:
            return later[:wanted]
        limit *= 4


def loaded(page: Sequence[Candidate | Unloaded], found: Found, search: Search) -> list[Candidate]:
    """A record that was deleted meanwhile is left out."""
    scores = {one.id: one.score for one in page if isinstance(one, Unloaded)}
    stored = search.store.heads(list(scores)) if scores else {}
    heads = [replace(head, score=scores[id]) for id, head in stored.items()]
    by_member = {
        member.id: one for one in as_candidates(heads, found.terms, search) for member in one.members
    }
    shown = (by_member.get(one.id) if isinstance(one, Unloaded) else one for one in page)
    return list(filter(None, shown))
