"""The method, for one claim. Each stage takes candidates and returns candidates."""

from indexer.prefilter.clues import Clues
from plugin_api.search.candidate import Candidate
from plugin_api.search.ordering import by_promise, fuse, most_promising
from plugin_api.search.prefilter import Found, best_matches, by_clues, by_meaning, by_words
from plugin_api.search.reading import Reading, read_pages_in_full, read_within_budget, with_english_parts
from plugin_api.search.search import Search
from plugin_api.search.signals import with_clues, with_embedding, with_kept_embedding, with_words_and_date


def rank(found: Found, reading: Reading, search: Search) -> list[Candidate]:
    """The best documents for a claim, from what the prefilter found for its words."""
    best = best_matches(found, reading, search)
    clues = Clues(best, search.subject.own_records, search.store.class_frequencies)
    candidates = by_words(found, search)
    candidates += by_clues(clues, candidates, found, search)
    candidates += by_meaning(reading, candidates, found, search)
    candidates = with_kept_embedding(candidates, reading)
    candidates = with_words_and_date(candidates, reading.language)
    candidates = with_clues(candidates, clues)
    candidates = most_promising(candidates, search.request.candidate_limit, reading.fusion)
    return rerank(candidates, reading)


def rerank(candidates: list[Candidate], reading: Reading) -> list[Candidate]:
    """The models' stages. A rerank call runs them on the documents that its caller has found."""
    candidates = with_embedding(candidates, reading)
    candidates = by_promise(candidates, reading.fusion)
    candidates = with_english_parts(candidates, reading)
    candidates = read_within_budget(candidates, reading)
    candidates = read_pages_in_full(candidates, reading)
    return fuse(candidates, reading.fusion, reading.order_by)
