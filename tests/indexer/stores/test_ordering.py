"""The embedded store's order where more records tie than it fetches."""

import random
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.embedded import ordering
from indexer.stores.protocol import Filters

STEMS = ["US70", "US7000", "A long name that no part holds ", "Über Ventile ", "Handbuch über Ventile ", "阀"]
TEXTS = ["A valve.", "A valve.", "A valve.", "A valve with a seat.", "A seat.", "A hinge."]
DAYS = [None, date(2001, 1, 2), date(2001, 1, 2), date(2002, 1, 8)]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    chance, store = random.Random(0), open_store(tmp_path_factory.mktemp("ties"), create=True)
    for _ in range(3):
        ids = (f"{chance.choice(STEMS)}{chance.randrange(10_000, 10_300)}" for _ in range(200))
        store.write(
            [Patent(id=id, abstract=chance.choice(TEXTS), published=chance.choice(DAYS)) for id in ids]
        )
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(ordering, "MARGIN", 2)
        patch.setattr(ordering, "BATCH", 7)
        yield store


@pytest.fixture(scope="module")
def records(store):
    return [head.record for head in store.heads(store.ids(Filters())).values()]


@given(st.sampled_from([None, "valve", "valve seat"]), st.integers(1, 200))
def test_equal_scores_go_by_id(store, words, limit):
    terms = words and claim_terms(words)
    whole = sorted(store.ranked(terms, Filters(), None), key=lambda one: (-one[1], one[0]))
    assert store.ranked(terms, Filters(), limit) == whole[:limit]


@given(st.sampled_from(["newest", "oldest"]), st.integers(1, 600))
def test_equal_dates_go_by_id(store, records, sort, limit):
    sign = -1 if sort == "newest" else 1
    whole = sorted((not r.published, sign * (r.published or date.min).toordinal(), r.id) for r in records)
    assert [id for id, _ in store.ranked(None, Filters(), limit, sort)] == [id for *_, id in whole[:limit]]


def test_a_scan_gives_every_record_in_the_order_of_the_ids(store, records):
    assert [record.id for record in store.scan()] == sorted(record.id for record in records)


@pytest.mark.parametrize(
    "first",
    [
        lambda store: store.ranked(claim_terms("valve"), Filters(), 3),
        lambda store: store.ranked(None, Filters(keywords=parse("valve")), 3),
        lambda store: store.ranked(None, Filters(), 3, "newest"),
        lambda store: next(store.scan()),
    ],
    ids=["score", "id", "date", "scan"],
)
def test_the_first_of_many_that_tie_come_without_fetching_all(store, records, first, monkeypatch):
    sizes, top = [], ordering.Ordering._top
    monkeypatch.setattr(
        ordering.Ordering,
        "_top",
        lambda self, query, size, *by: sizes.append(size) or top(self, query, size, *by),
    )
    assert first(store)
    assert max(sizes) < len(records) / 5
