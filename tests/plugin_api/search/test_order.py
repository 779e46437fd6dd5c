"""Paging, families, sorting and facets, on every store."""

import random
from collections import Counter

import pytest

from indexer.records.patent import Patent

CLAIM = "A valve comprising a zirconia seat and a tungsten spring."
WORDS = "seat spring stem housing gasket nozzle hose pump piston lever zirconia tungsten brass".split()  # noqa: SIM905
MATCHES = 330


def made_up(number):
    """Every third record shares a family with one that is far from it in any order."""
    rng = random.Random(number)
    return Patent(
        id=f"US{7_000_000 + number}B2",
        title="Valve",
        abstract=f"A valve with a {' and a '.join(rng.choices(WORDS, k=rng.randint(1, 4)))}.",
        published=None if number % 50 == 0 else f"{2000 + number % 17}-0{1 + number % 9}-15",
        family=f"{1000 + number % 55}" if number % 3 == 0 else None,
        applicants=[("Acme", 'Zed "Flow*" GmbH', "Acme")[number % 3]],
        inventors=[f"Inventor {'ABCD'[number % 4]}"],
        cpc=[f"F16K{1 + number % 3}/14"],
        citations=[f"US{7_000_000 + rng.randrange(MATCHES)}"],
    )


@pytest.fixture(scope="module")
def valves(new_location, searcher_for):
    searcher = searcher_for(new_location())
    searcher.index(map(made_up, range(MATCHES)))
    return searcher


@pytest.fixture
def searcher_with(store_location, searcher_for):
    def make(*records):
        searcher = searcher_for(store_location)
        searcher.open_store(create=True).write(records)
        return searcher

    return make


def ids(hits):
    return [hit.id for hit in hits]


def all_pages(searcher, top, **fields):
    hits = []
    while True:
        page = searcher.search(top=top, offset=len(hits), **fields)
        hits += page.hits
        if not page.has_more:
            return hits


@pytest.mark.parametrize("collapse", [True, False])
@pytest.mark.parametrize(
    "search",
    [
        {"query": "valve OR spring"},
        {"query": "valve", "sort": "newest"},
        {"query": "valve", "claim": CLAIM, "sort": "oldest", "budget": 8},
        {"claim": CLAIM, "no_rerank": True},
        {"claim": CLAIM, "budget": 8},
    ],
)
def test_pages_give_every_match_exactly_once(valves, search, collapse):
    hits = all_pages(valves, 90, collapse=collapse, **search)
    shown = Counter(id for hit in hits for id in (hit.id, *ids(hit.family)))
    assert (len(shown), set(shown.values())) == (MATCHES, {1})
    assert (len(hits) < MATCHES) == collapse
    assert ids(hits) == ids(valves.search(top=MATCHES, collapse=collapse, **search).hits)


def test_a_stated_number_of_candidates_ends_the_list(valves):
    assert len(all_pages(valves, 20, claim=CLAIM, candidates=30, budget=4)) == 30


def test_hits_beyond_the_candidates_show_no_score_and_are_said_to_be_unread(valves):
    result = valves.search(claim=CLAIM, offset=99, top=2, exhaustive=True)
    assert [(bool(hit.match), bool(hit.score)) for hit in result.hits] == [(True, True), (False, False)]
    assert "more candidates" in result.warnings[0]


@pytest.mark.parametrize("sort", ["newest", "oldest"])
def test_keywords_sort_over_all_matches_and_a_claim_over_its_candidates(valves, sort):
    claim, keywords = {"claim": CLAIM, "budget": 4}, {"query": "valve"}
    for search, count in ((keywords, MATCHES), (claim | keywords, MATCHES), (claim, 100)):
        days = [hit.published for hit in valves.search(sort=sort, top=1000, collapse=False, **search).hits]
        dated = sorted(filter(None, days), reverse=sort == "newest")
        assert days == dated + [None] * (count - len(dated))


def test_facets_count_all_keyword_matches_and_each_narrows_the_search_to_its_count(valves):
    facets = valves.search(query="valve", facets=True).facets
    assert [(f.value, f.count) for f in facets["applicant"]] == [("Acme", 220), ('Zed "Flow*" GmbH', 110)]
    for name in ("applicant", "inventor", "cpc", "year", "country"):
        facet = facets[name][-1]
        assert valves.search(query=f"valve AND {facet.query}").matched == facet.count


def test_facets_of_a_claim_count_its_candidates(valves):
    result = valves.search(claim=CLAIM, facets=True, budget=4, top=100)
    counted = {facet.value: facet.count for facet in result.facets["inventor"]}
    assert counted == Counter(hit.inventors[0] for hit in result.hits)


def test_family_is_ranked_and_read_by_its_best_qualifying_member(searcher_with):
    parent = {
        "id": "US7000009B2",
        "abstract": "A garden hose on a reel, with a valve.",
        "published": "2006-01-03",
    }
    searcher = searcher_with(
        Patent(**parent, family="77", filed="2004-01-05"),
        Patent(id="US8000001B2", abstract=CLAIM, published="2016-01-05", filed="2012-01-05", family="77"),
        Patent(id="US7000002B2", abstract="A valve with a brass seat and a spring.", published="2006-01-03"),
    )
    first, _ = searcher.search(claim=CLAIM, before="2015-01-01").hits
    assert (first.id, first.match, ids(first.family)) == ("US8000001B2", "close", ["US7000009B2"])
    assert ids(searcher.search(claim=CLAIM, before="2010-01-01").hits) == ["US7000002B2", "US7000009B2"]


def test_of_members_that_say_the_same_the_strongest_art_is_shown(searcher_with):
    both = {"abstract": CLAIM, "family": "77", "filed": "2004-01-05"}
    searcher = searcher_with(
        Patent(id="US6000001B2", published="2016-01-05", **both),
        Patent(id="US7000001B2", published="2006-01-03", **both),
    )
    (hit,) = searcher.search(claim=CLAIM, before="2015-01-01", no_rerank=True).hits
    assert (hit.id, hit.art, hit.family[0].art) == ("US7000001B2", "published", "earlier-filed")


def test_no_number_of_bare_titles_buries_a_full_text(searcher_with):
    filler = "The housing is cast in one piece and bolted to a flange of the pipe. " * 60
    titles = [
        Patent(id=f"US{6_000_000 + n}B1", title="Valve with zirconia seat and tungsten spring")
        for n in range(200)
    ]
    strangers = [Patent(id=f"US{5_000_000 + n}A", title="Fitting", abstract=filler[:70]) for n in range(300)]
    text = Patent(id="US8000001B2", title="Fitting", description=[CLAIM, filler])
    searcher = searcher_with(*titles, *strangers, text)
    assert "US8000001B2" not in ids(searcher.search(claim=CLAIM, no_rerank=True, top=150).hits)
    first, second = searcher.search(claim=CLAIM, top=2).hits
    assert (first.id, second.match, second.score) == ("US8000001B2", None, None)
