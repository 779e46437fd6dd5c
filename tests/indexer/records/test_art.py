"""The date and family rules, through each store."""

import pytest

from indexer.records.patent import Patent
from plugin_api.api.search import SearchRequest
from plugin_api.search.results import Results
from plugin_api.search.running import run
from plugin_api.search.search import Search

CLAIM = "A valve comprising a ceramic ball."


def record(id, **fields):
    return Patent(id=id, **{"title": "Valve", "description": "A valve has a ceramic ball."} | fields)


def grant(id, application, published):
    earlier = [{"id": application, "date": published}]
    return record(id, filed="2009-01-01", published="2012-01-03", also_published=earlier)


def search(store, **fields):
    asked = Search(SearchRequest(no_rerank=True, top=50, **fields), store)
    return Results(asked).of(run(asked, resources=None))


def labels(result):
    return {hit.id: hit.art for hit in result.hits}


AROUND_THE_CUTOFF = [
    (record("US7000001B1", filed="2008-01-01", published="2010-06-14"), "published"),
    (record("US7000002B1", filed="2008-01-01", published="2010-06-15"), "earlier-filed"),
    (record("US7000003B1", filed="2010-06-14", published="2012-01-03"), "earlier-filed"),
    (record("US7000004B1", filed="2010-06-15", published="2012-01-03"), None),
    (
        record("US7000005B1", priority="2010-06-14", filed="2011-06-01", published="2012-01-03"),
        "earlier-filed",
    ),
    (record("US7000006B1", priority="2010-06-15", filed="2011-06-01", published="2012-01-03"), None),
    (record("US7000007B1"), "undated"),
    (record("US7000008B1", filed="2010-06-14"), "undated"),
    (record("US7000009B1", filed="2010-06-15"), None),
    (record("US7000010B1", published="2010-06-15"), "undated"),
    (record("paper of the eve", published="2010-06-14"), "published"),
    (record("paper of the day", published="2010-06-15"), None),
    (record("paper of the month before", published="2010-05"), "published"),
    (record("paper of the month", published="2010-06"), "undated"),
    (record("paper of the year after", published="2011"), None),
    (grant("US7000011B2", "US20100000011A1", "2010-06-14"), "published"),
    (grant("US7000012B2", "US20100000012A1", "2010-06-15"), "earlier-filed"),
]


def test_each_document_around_the_cutoff_day_gets_its_label_or_is_not_returned(store):
    store.write([patent for patent, _ in AROUND_THE_CUTOFF])
    expected = {patent.id: label for patent, label in AROUND_THE_CUTOFF if label}

    result = search(store, claim=CLAIM, before="2010-06-15")
    assert labels(result) == expected
    assert result.matched == len(expected)
    named = {hit.id: hit.published_as.id for hit in result.hits if hit.published_as}
    assert named == {"US7000011B2": "US20100000011A1"}

    result = search(store, claim=CLAIM, before="2010-06-15", published_only=True)
    assert labels(result) == {id: label for id, label in expected.items() if label == "published"}
    assert result.matched == len(result.hits)


SUBJECT = record(
    "US9000000B2",
    claims=["1. (canceled)", f"2. {CLAIM}"],
    filed="2012-03-01",
    published="2015-01-06",
    related=[
        {"number": "12/000,001", "kind": "continuation-in-part", "date": "2009-03-02"},
        {"number": "12/000,002", "kind": "division", "date": "2010-01-04", "publication": "US7999999"},
    ],
    citations=[{"id": "US20080000001A1", "by": "examiner"}, {"id": "US5000000A"}],
)


def test_patent_is_searched_to_its_filing_date_and_art_since_its_priority_intervenes(store):
    days = ["2009-03-01", "2009-03-02", "2012-02-29", "2012-03-01"]
    store.write(
        [SUBJECT, *(record(f"US700000{i}B1", filed="2007-01-01", published=d) for i, d in enumerate(days))]
    )

    result = search(store, patent="US 9,000,000")
    assert result.claim.number == 2
    assert [label for _, label in sorted(labels(result).items())] == [
        "published",
        "intervening",
        "intervening",
        "earlier-filed",
    ]
    assert len(search(store, patent="US9000000", published_only=True).hits) == 3


def test_art_that_was_filed_after_the_priority_date_says_on_what_it_depends(store):
    days = ["2009-03-01", "2009-03-02"]
    filings = (record(f"US700000{i}B1", filed=day, published="2013-01-01") for i, day in enumerate(days))
    store.write([SUBJECT, *filings])

    hits = sorted(search(store, patent=SUBJECT.id).hits, key=lambda hit: hit.id)
    assert ["if the claim lacks the 2009-03-02 priority" in hit.art_note for hit in hits] == [False, True]


def test_own_family_is_not_ranked_but_its_early_members_are_listed(store):
    parent = record("US20100000500A1", application="12/000,001", filed="2009-03-02", published="2010-09-02")
    sibling = record("US9100000B2", filed="2012-05-01", published="2015-08-04", related=SUBJECT.related)
    cited = record("US7000001B2", published="2010-01-05", also_published=[{"id": "US20080000001A1"}])
    store.write([SUBJECT, parent, sibling, cited, record("US7000002B1", published="2001-01-02")])

    result = search(store, patent="US9000000B2")
    assert {hit.id: hit.cited and hit.cited.by for hit in result.hits} == {
        cited.id: "examiner",
        "US7000002B1": None,
    }
    assert [(member.id, member.art, member.in_store) for member in result.patent.relatives] == [
        (parent.id, "intervening", True),
        ("US7999999", "undated", False),
    ]
    assert [str(link.date) for link in result.patent.priority_chain] == ["2009-03-02", "2010-01-04"]
    assert result.patent.cited_not_in_store == ["US5000000A"], "the other is stored as its grant"


@pytest.mark.parametrize(("published_only", "relatives"), [(False, ["US8000001B2"]), (True, [])])
def test_family_is_shown_by_the_member_that_qualifies_best(store, published_only, relatives):
    closer = "A valve comprising a ceramic ball. The ceramic ball closes the valve."
    store.write(
        [
            record("US8000001B2", family="7", filed="2008-01-01", published="2011-08-16", description=closer),
            record("EP2000001A1", family="7", filed="2008-01-01", published="2009-07-08"),
        ]
    )
    (hit,) = search(store, claim=CLAIM, before="2010-01-01", published_only=published_only).hits
    assert (hit.id, hit.art, [member.id for member in hit.family]) == ("EP2000001A1", "published", relatives)
    assert len(search(store, claim=CLAIM, collapse=False).hits) == 2


def test_one_large_family_does_not_use_up_the_candidates(store):
    members = [record(f"US80000{n}B2", family="7", title="Valve with a ceramic ball") for n in range(10, 22)]
    store.write([*members, record("EP2000001A1"), record("EP2000002A1")])
    assert len(search(store, claim=CLAIM, candidates=3).hits) == 3
