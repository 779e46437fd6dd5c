"""Where candidates come from: the store's matches for a claim's words, its clues and its meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from indexer.errors import EmptyStoreError
from indexer.prefilter import feedback
from indexer.prefilter.clues import BEST_MATCHES, Clues
from indexer.prefilter.terms import Terms, claim_terms, keyword_terms
from indexer.query.tree import Has, Node, Not
from indexer.records.art import STRONGEST_FIRST, art
from indexer.stores.conditions import READABLE, among, narrowed
from indexer.stores.protocol import Filters, Head, Matches
from indexer.vectors.protocol import gist
from plugin_api.context import admit_search
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.families import one_per_family
from plugin_api.search.ordering import LEAST_TEXTS
from plugin_api.search.reading import Reading
from plugin_api.search.search import Search

PER_CLUE = 200
LEAST_NEAREST = 150


@dataclass(frozen=True)
class Found:
    best: list[Head]
    """The best matches of any date and class. An excluded record is never among them."""
    terms: Terms | None
    """What the store was asked for: the claim's words with those of its best matches, or the keywords."""
    matches: Matches
    in_order: list[Candidate]
    """The first matches in the engine's order. Fetching more only adds to their end."""


def prefilter(text: str | None, wanted: int | None, search: Search) -> Found:
    """So many matches of a text, or with no text of the keywords alone. If `wanted` is None, all."""
    store, request, filters = search.store, search.request, search.filters
    best, terms = _terms_for(text, search)
    # Families shrink the list, so fetch a margin, and more if that was too little.
    limit = wanted and wanted + wanted // 4 * request.collapse
    while True:
        if limit is None or limit > cost.FREE_CANDIDATES:
            total = store.count(filters, terms)
            admit_search(cost.of_candidates(min(total, limit or total)))
        facets = request.facets and not request.ranks_candidates
        matches = store.matches(terms, filters, limit, search.engine_sort, facets)
        in_order = as_candidates(matches.heads, terms, search)
        if not (wanted and limit) or len(matches.heads) < limit or len(in_order) >= wanted:
            break
        limit *= 2
    if not matches.total and not store.count(Filters()):
        raise EmptyStoreError("The store is empty. Load patents with `claimrank index PATH`.")
    return Found(best, terms, matches, in_order[:wanted])


def best_matches(found: Found, reading: Reading, search: Search) -> list[Head]:
    """Where the clues come from. A foreign claim's words may match by chance, so its meaning counts."""
    if reading.language == "en":
        return found.best
    ids = reading.meanings.nearest(reading.about, Filters(exclude=search.filters.exclude), BEST_MATCHES)
    heads = search.store.heads(ids)
    cosines = reading.meanings.cosines(reading.about, list(map(Candidate.of, heads.values())))
    return [replace(heads[id], score=cosines[id]) for id in ids if cosines.get(id, 0) > 0] or found.best


def by_words(found: Found, search: Search) -> list[Candidate]:
    return found.in_order[: search.request.candidate_limit]


def by_clues(clues: Clues, known: Sequence[Candidate], found: Found, search: Search) -> list[Candidate]:
    """Further candidates, which the best matches cite or resemble. They need not share a word."""
    conditions, limit = clues.conditions(), search.request.candidate_limit
    if len(known) == limit and sum(candidate.readable for candidate in known) < min(LEAST_TEXTS, limit):
        conditions.append(_best_readable(found.terms, search))
    seen = [record.id for candidate in known for record in candidate.records]
    heads: list[Head] = []
    for condition in conditions:
        new = Not(Has("id", (*seen, *(head.record.id for head in heads))))
        heads += search.store.matches(found.terms, narrowed(search.filters, condition, new), PER_CLUE).heads
    return as_candidates(heads, found.terms, search)


def by_meaning(reading: Reading, known: Sequence[Candidate], found: Found, search: Search) -> list[Candidate]:
    """Further candidates, whose vectors are nearest to that of the claim. They may be in any language."""
    about = [*reading.about, *(map(gist, search.subject.liked) if search.subject.has_own_text else ())]
    passing = cache(partial(search.store.count, search.filters))
    limit = search.request.candidate_limit
    count = passing() if limit is None else max(limit, LEAST_NEAREST)
    if count > cost.FREE_CANDIDATES:
        admit_search(cost.of_candidates(min(count, passing())))
    seen = {record.id for candidate in known for record in candidate.records}
    new = tuple(id for id in reading.meanings.nearest(about, search.filters, count) if id not in seen)
    if not new:
        return []
    heads = search.store.matches(found.terms, among(search.filters, new), len(new)).heads
    # A record that has changed must not be found by its old vector.
    unchanged = reading.meanings.kept(list(map(Candidate.of, heads)))
    reading.meanings.unusable |= {head.record.id for head in heads} - unchanged.keys()
    return as_candidates([head for head in heads if head.record.id in unchanged], found.terms, search)


def _terms_for(text: str | None, search: Search) -> tuple[list[Head], Terms | None]:
    """The best matches, and the terms to search with."""
    if not text:
        return [], keyword_terms(search.filters.keywords) if search.filters.keywords else None
    terms, count = claim_terms(text), BEST_MATCHES if search.request.reranks else feedback.RECORDS
    best = search.store.matches(terms, Filters(exclude=search.filters.exclude), count).heads
    return best, feedback.with_feedback(terms, best)


def _best_readable(terms: Terms | None, search: Search) -> Node:
    """The condition for the best matches that have a text to read and a word of the claim."""
    own_words = terms and replace(terms, feedback={})
    ranked = search.store.ranked(own_words, narrowed(search.filters, READABLE), LEAST_TEXTS)
    return Has("id", tuple(id for id, score in ranked if score))


def as_candidates(heads: Sequence[Head], terms: Terms | None, search: Search) -> list[Candidate]:
    """Those that are prior art, and one for each family unless the request wants all."""
    candidates = _prior_art(heads, search)
    if not (search.request.collapse and candidates):
        return candidates
    families = search.store.families([candidate.record for candidate in candidates])
    family_of = {member.id: family for family in families for member in family}
    # Each family is completed, so that it does not depend on how many matches were fetched.
    if absent := sorted(family_of.keys() - {candidate.id for candidate in candidates}):
        relatives = among(search.filters, absent)
        candidates += _prior_art(
            search.store.matches(terms, relatives, len(absent), search.engine_sort).heads, search
        )
    members = [replace(candidate, family=family_of.get(candidate.id, ())) for candidate in candidates]
    return one_per_family(members, keep_first=search.engine_sort != "relevance")


def _prior_art(heads: Sequence[Head], search: Search) -> list[Candidate]:
    """Those that are prior art, each with its label. With no date, all are."""
    if not (cutoff := search.subject.cutoff):
        return [Candidate.of(head) for head in heads]
    labels = STRONGEST_FIRST[:2] if search.request.published_only else STRONGEST_FIRST
    candidates = (Candidate.of(head, art(head.record, cutoff)) for head in heads)
    return [candidate for candidate in candidates if candidate.art and candidate.art.label in labels]
