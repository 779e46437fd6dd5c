"""The best matches' classes and citations add candidates and weigh in the order, on every store."""

import pytest

from indexer.records.patent import Patent

CLAIM = "A brake that stores the energy of a slowing vehicle in a flywheel and returns it to the wheels."
SEARCHED, TWIN, CITED, SAME_CLASS, OWN_CLASS, ANSWER, TOO_LATE = (f"US{7_000_001 + n}B2" for n in range(7))
LATER = [f"US{9_000_001 + n}B2" for n in range(3)]
PAPER = "doi:10.1000/flywheel"
OLD = {"published": "2001-01-02", "filed": "1999-01-04"}
NEW = {"published": "2020-01-07", "filed": "2018-01-04"}


@pytest.fixture(scope="module")
def brakes(new_location, searcher_for):
    searcher = searcher_for(new_location())
    own = {
        "abstract": CLAIM,
        "family": "5",
        "citations": [ANSWER],
        "filed": "2010-01-04",
        "published": "2012-01-03",
    }
    unrelated = "Rotating mass accumulator for trams."
    searcher.open_store(create=True).write(
        [
            Patent(id=SEARCHED, cpc=["F03G3/08"], **own),
            Patent(id=TWIN, **own),
            *(
                Patent(
                    id=id,
                    abstract="A flywheel stores brake energy of a vehicle.",
                    cpc=["B60K6/105"],
                    citations=[CITED[:-2], TOO_LATE],
                    **NEW,
                )
                for id in LATER
            ),
            Patent(id=CITED, abstract=unrelated, cpc=["B61C9/00"], **OLD),
            Patent(id=ANSWER, abstract=unrelated, cpc=["B61C9/00"], **OLD),
            Patent(id=TOO_LATE, abstract=unrelated, **NEW),
            Patent(id=SAME_CLASS, abstract=unrelated, cpc=["B60K6/105"], **OLD),
            Patent(id=OWN_CLASS, abstract=unrelated, cpc=["F03G3/08"], **OLD),
            Patent(id="US6000001B1", abstract="A vehicle with painted wheels.", cpc=["B60B7/00"], **OLD),
            Patent(id=PAPER, abstract=f"We built this. {CLAIM}", published="2001-01-02"),
        ]
    )
    return searcher


def by_id(result):
    return {hit.id: hit for hit in result.hits}


def test_later_matches_lead_to_what_they_cite_and_to_their_class(brakes):
    hits = by_id(brakes.search(claim=CLAIM, before="2010-01-04", exclude=[SEARCHED, TWIN]))
    assert set(hits) == {PAPER, CITED, SAME_CLASS, "US6000001B1"}, "the date binds every hit"
    assert hits[CITED].reasons == ["cited by 3 of the best matches"]
    assert hits[CITED].rank < hits["US6000001B1"].rank


def test_filters_bind_the_added_candidates(brakes):
    assert set(by_id(brakes.search(claim=CLAIM, query="painted"))) == {"US6000001B1"}
    assert set(by_id(brakes.search(claim=CLAIM, within=[PAPER, CITED]))) == {PAPER, CITED}
    assert CITED not in by_id(brakes.search(claim=CLAIM, exclude=[CITED[:-2]], top=20))


def test_the_searched_patent_gives_its_classes_but_neither_it_nor_its_family_their_citations(brakes):
    result = brakes.search(patent=SEARCHED)
    assert (result.claim.text, result.claim.number) == (CLAIM, None)
    assert "abstract" in result.warnings[0]
    assert by_id(result)[OWN_CLASS].reasons == ["in F03G3/08, like the patent searched from"]
    assert ANSWER not in by_id(result)
    assert ANSWER in by_id(brakes.search(claim=CLAIM, exclude=[SEARCHED], top=20)), "the twin may speak here"


def test_a_paper_that_discloses_the_claim_comes_first_without_class_or_citation(brakes):
    first = brakes.search(patent=SEARCHED).hits[0]
    assert (first.id, first.match, first.links) == (PAPER, "close", None)


def test_more_like_this_needs_no_claim(brakes):
    hits = by_id(brakes.search(like=LATER[0], top=20))
    assert next(iter(hits)) in LATER[1:]
    assert {CITED, SAME_CLASS} <= hits.keys()
    assert LATER[0] not in hits


def test_a_patent_that_discloses_the_claim_stays_ahead_of_all_that_it_cites(searcher_for, tmp_path):
    cited = [
        Patent(id=f"US{5_000_000 + n}A", abstract=f"A vehicle brake with {n} pads.", cpc=["B60K6/105"])
        for n in range(120)
    ]
    discloser = Patent(id=SEARCHED, abstract=CLAIM, cpc=["F03G3/08"], citations=[old.id for old in cited])
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write([discloser, *cited])
    first, second = searcher.search(claim=CLAIM, budget=8, top=2).hits
    assert first.id == SEARCHED
    assert "cited by 1 of the best matches" in second.reasons
