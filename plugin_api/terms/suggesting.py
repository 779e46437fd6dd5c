"""Suggesting other wordings of a phrase."""

from contextlib import suppress
from itertools import islice

from indexer.errors import InputError
from indexer.query import parse
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.terms import TermsRequest, TermsResult
from plugin_api.context import admit
from plugin_api.resources import Resources
from plugin_api.search import cost
from plugin_api.search.meaning import Meanings
from plugin_api.search.texts import StoredTexts
from plugin_api.terms import sources
from plugin_api.terms.abbreviations import counterparts
from plugin_api.terms.choosing import chosen
from plugin_api.terms.neighbours import neighbours
from plugin_api.terms.phrase import Phrase
from plugin_api.terms.scoring import scored

PAIRS = 150
"""What a request costs, in the unit of admission."""
USUAL_SHARE = 0.02
"""Even for a rare phrase, another wording may well find this share of the store."""
_ABOVE_ALL = 9.0
_ABSENT = "No record has this phrase, so these wordings may be far from it. Check its spelling."


def suggest_terms(request: TermsRequest, resources: Resources) -> TermsResult:
    phrase, store = Phrase(request.phrase), resources.store
    admit(PAIRS, cost.of_matching(1, phrase.keywords, store))
    meanings = Meanings(resources, StoredTexts(store))

    own_count, having = sources.with_the_phrase(phrase, store)
    texts = list(having.values())
    about, beside = phrase.untruncated(texts), neighbours(phrase, texts)
    # An abbreviation says little to the embedder, so what it stands for is sought too.
    meant = [*about, *(text for text in counterparts(about, texts)[:1] if " " in text)]
    if request.like:
        texts = sources.of_liked(request.like, meant, store)
    else:
        texts += sources.without_the_phrase(phrase, meant, beside, store, meanings, known=having)

    scores = scored(phrase, meant, list(beside)[:10], texts, resources.embedder)
    scores |= dict.fromkeys(counterparts(about, texts), _ABOVE_ALL)
    usual = max(own_count, USUAL_SHARE * store.count(Filters()), 10)
    terms = chosen(scores, phrase, about, lambda query: _count(query, store), usual)
    warnings = [*meanings.lost, *([] if own_count else [_ABSENT])]
    return TermsResult(terms=list(islice(terms, request.top)), warnings=warnings)


def _count(query: str, store: StoreReader) -> int:
    with suppress(InputError):  # A user's own index may be unable to search for it.
        return store.count(Filters(parse(query)))
    return 0
