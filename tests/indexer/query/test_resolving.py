"""Classes, citations and families in the keywords, on every store."""

from contextlib import closing

import pytest

from indexer.errors import InputError
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.protocol import Filters

CPC = "H01M10/00 H01M10/60 H01M10/613 H01M10/6556 H01M10/44 H01M10/50 H01M100/00 H01M4/02 H01M2004/021"
RECORDS = [
    *(Patent(id=code, title="Classified", cpc=[code]) for code in CPC.split()),
    Patent(id="ipc-cooling", title="Classified", ipc=["H01M10/613", "B29K23/06"]),
    Patent(id="ipc-charging", title="Classified", ipc=["H01M10/44"]),
    Patent(
        id="US7000001B2",
        title="Grant",
        application="US10111222",
        family="77",
        citations=[{"id": "EP1000002B1"}, {"id": "US5000009A"}],
    ),
    Patent(id="US20040000001A1", title="Application", application="US10111222", published="2012"),
    Patent(id="EP1000002A1", title="Cited"),
    Patent(id="US8000003B1", title="Citing", citations=[{"id": "US7000001"}]),
]


@pytest.fixture(scope="module")
def filled(new_location):
    with closing(open_store(new_location(), create=True)) as store:
        store.write(RECORDS)
        yield store


def search(store, query=None, **filters):
    matches = store.matches(None, Filters(keywords=query and parse(query), **filters), 100)
    return {head.record.id for head in matches.heads}, " ".join(matches.notes)


def test_a_subgroup_matches_those_below_it_and_what_only_a_main_group_can_judge(filled, scheme):
    found, notes = search(filled, cpc=("H01M10/60",))
    assert found == {"H01M10/60", "H01M10/613", "H01M10/6556", "H01M10/50", "ipc-cooling", "ipc-charging"}
    assert "lacks H01M10/50" in notes
    assert search(filled, "cpc=H01M10/60/low")[0] == found


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cpc=H01M10/60/exact", {"H01M10/60"}),
        ("cpc=H01M10/00/exact", {"H01M10/00"}),
        ("cpc=H01M4/00", {"H01M4/02", "H01M2004/021"}),
        ("cpc=H01M4/02", {"H01M4/02", "H01M2004/021"}),
        ("cpc=H01M2004/021", {"H01M2004/021"}),
        ("cpc=H01M100/00", {"H01M100/00"}),
        ("ipc=B29K23/04", {"ipc-cooling"}),
        ("ipc=B29K23/10", set()),
        ("ipc=H01M10/61 AND NOT cpc=H01M10/00/exact AND ipc=B29", {"ipc-cooling"}),
    ],
)
def test_a_class_matches_by_the_tree(filled, scheme, query, expected):
    assert search(filled, query)[0] == expected


def test_a_long_list_of_classes_stays_within_a_clusters_limit_on_clauses(filled, scheme):
    codes = [f"H01M10/{number}/exact" for number in range(11, 700) if number % 10]
    expected = {"H01M10/44", "H01M10/613", "ipc-cooling", "ipc-charging"}
    assert search(filled, cpc=tuple(codes))[0] == search(filled, f"cpc=({' OR '.join(codes)})")[0] == expected


def test_not_a_subgroup_removes_no_record_for_its_main_group(filled, scheme):
    everything, _ = search(filled, "ti=classified")
    below = {"H01M10/60", "H01M10/613", "H01M10/6556", "ipc-cooling"}
    assert everything - search(filled, "ti=classified NOT cpc=H01M10/60")[0] == below
    assert everything - search(filled, "ti=classified NOT cpc=H01M10/50")[0] == {"H01M10/50"}
    assert search(filled, "NOT (NOT cpc=H01M10/60)")[0] == search(filled, "cpc=H01M10/60")[0]


def test_a_retired_subgroup_is_judged_by_its_main_group_and_the_result_says_so(filled, scheme):
    found, notes = search(filled, "cpc=H01M10/50")
    assert (found, "judged by its main group" in notes) == (search(filled, "cpc=H01M10/00")[0], True)


def test_without_the_scheme_only_a_subgroup_is_refused(filled, no_scheme):
    with pytest.raises(InputError, match=r"fetch cpc.*H01M10/60/exact"):
        search(filled, cpc=("H01M10/60",))
    assert search(filled, cpc=("H01M10/60/exact", "H01M4"))[0] == {"H01M10/60", "H01M4/02", "H01M2004/021"}


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("cites=7,000,001", {"US8000003B1"}),
        ("cites=EP1000002A1", {"US7000001B2"}),
        ("cites=US5000009", {"US7000001B2"}),
        ("citedby=US7000001", {"EP1000002A1"}),
        ('family="US20040000001A1"', {"US7000001B2", "US20040000001A1"}),
        ("family=77", {"US7000001B2"}),
        ("application=10/111,222", {"US7000001B2", "US20040000001A1"}),
        ("kind=B", {"US7000001B2", "US8000003B1"}),
        ("kind=A1 NOT country=US", {"EP1000002A1"}),
        ("pd=2012-01 AND pd=2012-07-04", {"US20040000001A1"}),
    ],
)
def test_citations_families_applications_kinds_and_partial_dates_are_searchable(filled, query, expected):
    assert search(filled, query)[0] == expected


def test_citations_that_the_store_lacks_are_never_passed_over_in_silence(filled):
    assert "lacks 1 of the 2" in search(filled, "citedby=US7000001")[1]
    assert "lists no citations" in search(filled, "citedby=EP1000002")[1]
    with pytest.raises(InputError, match="US5000009 is not in the store"):
        search(filled, "citedby=US5000009")


def test_cites_follows_an_application_to_its_grant_and_back_but_not_to_other_relatives(tmp_path):
    one_application = {"application": "10/111,222", "family": "7700001"}
    cited = {"US8000001B2": "US20040000001A1", "US8000002B2": "US7000001B2", "US8000003B2": "US7000009B2"}
    with closing(open_store(tmp_path / "store", create=True)) as store:
        store.write(
            [
                Patent(id="US20040000001A1", title="Filed", **one_application),
                Patent(id="US7000001B2", title="Granted", **one_application),
                Patent(id="US7000009B2", title="Continued", application="11/333,444", family="7700001"),
                *(Patent(id=id, title="Citing", citations=[other]) for id, other in cited.items()),
            ]
        )
        for number in ("US20040000001A1", "US7000001"):
            assert search(store, f"cites={number}")[0] == {"US8000001B2", "US8000002B2"}
