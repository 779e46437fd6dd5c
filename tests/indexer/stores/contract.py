"""Shared by the tests of what every store does."""

from datetime import date

from indexer.prefilter.terms import claim_terms
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters

CUTOFF = date(2010, 6, 15)


def record(id, abstract="A pump.", **fields):
    return Patent(id=id, abstract=abstract, **fields)


def ids(store, claim=None, limit=None, sort="relevance", **filters):
    matches = store.matches(claim and claim_terms(claim), Filters(**filters), limit, sort)
    assert limit or matches.total == len(matches.heads)
    return [head.record.id for head in matches.heads]
