"""Suggesting other wordings of a phrase."""

import re
from collections import Counter

from indexer.prefilter.terms import STOP_WORDS, claim_terms
from indexer.query import parse
from indexer.stores.protocol import Filters
from indexer.words import words
from plugin_api.api.terms import Term, TermsRequest, TermsResult
from plugin_api.records import look_up
from plugin_api.resources import Resources
from plugin_api.terms.phrase import Phrase


def suggest_terms(request: TermsRequest, resources: Resources) -> TermsResult:
    phrase, store = Phrase(request.phrase), resources.store
    about = " ".join(phrase.written)
    records = [look_up(id, store).patent for id in request.like] or [
        head.record for head in store.matches(claim_terms(about), Filters(), 100).heads
    ]
    clauses = [words(clause) for record in records for clause in re.split(r"[,.;:()\n]", record.summary)]
    counts = Counter(
        " ".join(run)
        for clause in clauses
        for length in (1, 2, 3)
        for start in range(len(clause) - length + 1)
        if not {(run := clause[start : start + length])[0], run[-1]} & STOP_WORDS
        and not set(run) <= set(words(about))
    )
    texts = [text for text, _ in counts.most_common(600) if not phrase.pattern.search(text)]
    ranked = sorted(zip(resources.embedder.similarities(about, texts), texts, strict=True), reverse=True)
    queries = {text: f'"{text}"' for _, text in ranked[: request.top]}
    return TermsResult(
        terms=[
            Term(term=text, query=query, count=store.count(Filters(keywords=parse(query))))
            for text, query in queries.items()
        ]
    )
