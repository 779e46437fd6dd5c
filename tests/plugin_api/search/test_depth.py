"""A late page is the same as that part of a list that was loaded whole, and costs less."""

import json
import random

import pytest

from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores.embedded.folder import Folder
from indexer.stores.protocol import Extent, Filters
from plugin_api.search import cost
from tests.plugin_api.search.test_order import CLAIM, WORDS

RECORDS = 260
SEARCHES = [
    {"query": "valve OR spring"},
    {"query": "cpc=F", "collapse": False},
    {"query": "valve", "sort": "newest"},
    {"query": "valve", "sort": "oldest", "before": "2015-01-01"},
    {"claim": CLAIM, "no_rerank": True, "before": "2015-01-01", "published_only": True},
    {"claim": CLAIM, "budget": 4},
]


def made_up(number):
    """Scores and dates tie often. Families are chains, whose middle member may not match."""
    rng = random.Random(number)
    return Patent(
        id=f"US{7_000_000 + number}B2",
        abstract=f"A {'valve' if number % 10 else 'hinge'} with a {' and a '.join(rng.choices(WORDS, k=2))}.",
        published=f"{rng.randint(2008, 2016)}-01-15" if number % 40 else None,
        filed=f"{rng.choice([2007, 2015])}-01-02",
        family=f"{rng.randint(1, 25)}" if rng.random() < 0.2 else None,
        application=f"US{11_000_000 + rng.randrange(25)}" if rng.random() < 0.2 else None,
        cpc=["F16K1/14"],
    )


@pytest.fixture(scope="module")
def valves(new_location, searcher_for):
    searcher = searcher_for(new_location())
    store, records = searcher.open_store(create=True), list(map(made_up, range(RECORDS)))
    random.Random(0).shuffle(records)
    store.write(records)
    store.write([record.model_copy(update={"title": "Fitting"}) for record in records[:20]])
    return searcher


def rounded(hits):
    """On a cluster, the last digit of a relative's score depends on the query that fetched it."""
    return [json.loads(hit.model_dump_json(), parse_float=lambda text: f"{float(text):.4g}") for hit in hits]


@pytest.mark.parametrize("search", SEARCHES, ids=range(len(SEARCHES)))
def test_a_late_page_is_that_part_of_the_whole_list(valves, search):
    whole, chance = valves.search(top=RECORDS, **search), random.Random(str(search))
    for offset in chance.randrange(100, len(whole.hits) - 5), len(whole.hits) - chance.randrange(5):
        page = valves.search(offset=offset, top=(top := chance.randint(5, 30)), **search)
        assert rounded(page.hits) == rounded(whole.hits[offset : offset + top])
        assert (page.has_more, page.main_groups) == (len(whole.hits) > offset + top, whole.main_groups)


def test_families_by_ids_are_those_of_the_records(valves):
    store = valves.open_store()
    ids = store.ids(Filters())[::3]
    families = store.families([head.record for head in store.heads(ids).values()])
    assert store.family_ids(ids) == [[member.id for member in family] for family in families]
    assert max(map(len, families)) > 5


def test_the_skipped_records_are_not_loaded(valves, monkeypatch):
    loaded, validate = set(), Patent.model_validate
    monkeypatch.setattr(Patent, "model_validate", lambda fields: loaded.add(fields["id"]) or validate(fields))
    assert len(valves.search(query="cpc=F", offset=240, top=5, collapse=False).hits) == 5
    assert len(loaded) == 101 + 5


def test_a_first_search_sends_a_handful_of_queries(searcher_for, tmp_path, monkeypatch):
    classes = ([f"F16K{n}/{10 + m}" for m in range(10)] for n in range(1, 31))
    records = [made_up(n).model_copy(update={"cpc": cpc}) for n, cpc in enumerate(classes)]
    (searcher := searcher_for(tmp_path)).open_store(create=True).write(records)
    asked, take = [], Folder.searcher
    monkeypatch.setattr(Folder, "searcher", lambda self: asked.append(self) or take(self))
    assert searcher.search(claim=CLAIM, budget=4).hits
    assert len(asked) < 60


def test_a_large_store_costs_more_but_its_rare_words_little(valves, monkeypatch):
    store = valves.open_store()
    common, rare = (parse(f"valve NEAR3 (with ADJ5 {word})") for word in ("a", "platinum"))
    small = cost.of_matching(0, common, store)
    monkeypatch.setattr(store, "extent", lambda: Extent(RECORDS, 10**8))
    assert small < 0.1
    assert cost.of_matching(0, rare, store) < 1 < 100 < cost.of_matching(0, common, store)
