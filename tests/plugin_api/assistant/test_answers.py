"""Answers stay short, and lose nothing that a searcher must know."""

import json

import pytest

from indexer.errors import InputError
from indexer.records.patent import Patent
from plugin_api import Searcher
from plugin_api.api.matters import Entry, Matter
from plugin_api.assistant import document
from plugin_api.assistant.answers import as_text
from plugin_api.assistant.hits import brief
from plugin_api.assistant.views import matter_view

JAPANESE = "冷却板の流路には、冷却液の流量を調整する弁が設けられている。"


def on_the_wire(answer):
    """With all but ASCII escaped, which is the longest that any client makes it."""
    return len(json.dumps({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"text": as_text(answer)}]}}))


def test_ten_foreign_hits_with_large_families_keep_their_dates_and_caveats(tmp_path):
    facts = {"title": JAPANESE * 9, "applicants": [JAPANESE] * 5, "abstract": JAPANESE * 40, "language": "ja"}
    dates = {"published": "2021-03-04", "filed": "2019-09-02", "priority": "2018-09-03"}
    records = [
        {
            "id": f"JP2021{family:02}{member:04}A",
            "family": str(family),
            "cpc": ["H01M10/613"],
            **facts,
            **dates,
        }
        for family in range(10, 21)
        for member in range(1, 21)
    ]
    records += [
        {"id": f"US90000{family}B2", "family": str(family), "abstract": "A valve."}
        for family in range(10, 21)
    ]
    with Searcher(store=tmp_path) as searcher:
        searcher.index(records, vectors=False)
        within = [one["id"] for one in records] + [f"US{number}A" for number in range(5_000_000, 5_000_100)]
        result = searcher.search(query="冷却", before="2020-01-01", within=within, facets=True)
    answer = brief(result, 0)
    assert on_the_wire(answer) < 9_800
    assert answer["warnings"] == result.warnings != []
    assert (len(answer["hits"]), answer["more"]) == (10, "Call again with offset=10")
    for short, hit in zip(answer["hits"], result.hits, strict=True):
        for name in ("id", "published", "filed", "priority", "art", "art_note", "note"):
            assert short[name] == getattr(hit, name) is not None
        assert short["family"][-1].endswith("more")
        assert hit.english_relative.id in short["english_relative"]


PATENT = Patent(
    id="XX1A",
    abstract="A cooled battery.",
    claims=["1. A valve.", "2. The valve of claim 1, of wax."],
    description=[
        {"number": "0001", "text": "The valves 32 open thermostatically. " * 400},
        {"number": "0002", "text": JAPANESE * 200},
        {"number": "0012", "text": "A wax motor 7 moves the stem."},
    ],
)


def test_the_pages_of_a_document_hold_all_its_text_once():
    texts, page = [], {"more": "=0"}
    while "more" in page:
        page = document.read(PATENT, None, None, int(page["more"].rpartition("=")[2]))
        assert on_the_wire(page) < 9_800
        texts += [passage["text"] for passage in page["passages"]]
    whole = [PATENT.abstract, *(paragraph.text for paragraph in PATENT.description), *PATENT.claims]
    assert "".join(texts).replace(" ", "") == "".join(whole).replace(" ", "")


@pytest.mark.parametrize(
    ("words", "place", "first"),
    [
        ("wax motors", None, "[0012]"),
        ("thermo*", None, "[0001]"),
        ("7", None, "[0012]"),
        ("流量", None, "[0002]"),
        ("wax", "claims", "Claim 2"),
        (None, "12", "[0012]"),
        (None, "[0002]–[0012]", "[0002]"),
        (None, "claim 2", "Claim 2"),
        (None, "Claims, at “1. A valve…”", "Claim 1"),
    ],
)
def test_a_passage_is_found_by_its_words_or_its_place(words, place, first):
    assert document.read(PATENT, words, place, 0)["passages"][0]["at"] == first


def test_a_place_that_is_not_there_is_answered_with_some_that_are():
    with pytest.raises(InputError, match=r"Abstract; .*Claim 2"):
        document.read(PATENT, None, "[0003]", 0)


def test_a_matter_in_which_a_person_has_cited_a_drawing_can_be_read():
    cited = {"location": "FIG. 3", "passage": "", "sheet": 2, "turn": 90}
    entry = Entry(key=("citation", "XX1A", "a valve", "1"), value=cited, revision=1)
    [work] = matter_view(Matter(matter="m", revision=1, entries=[entry]), {}, 0)["work"]
    assert work["citation"] == "FIG. 3 (drawing sheet 2)"
