"""A matter's chart follows its claim, date, marks and splits, and loses no finding."""

import pytest

from indexer.records.patent import Patent
from plugin_api.matters import charting, entries, saving

WAX, COOLING = "XX8000104B1", "XX9000115B2"
RELEVANT = {"mark": "relevant"}
CLAIMS = """1. A pack comprising: a cold plate; and a wax valve.
2. A method comprising: pumping coolant; and metering it."""


def texts(answer):
    return [element["text"] for element in answer["chart"]["elements"]]


def verdicts(answer):
    return [(cell["review"] or {}).get("verdict") for cell in answer["chart"]["documents"][0]["cells"]]


@pytest.fixture
def charted(matter):
    matter.set({"claim": CLAIMS, ("mark", WAX): RELEVANT, ("category", WAX): "X"})
    valve = texts(matter.ask("chart", build=1))[-1]
    matter.set({("verdict", WAX, valve): "disclosed"})
    return matter


def test_documents_are_charted_as_asked_and_only_once(charted, examples):
    charted.set({("mark", COOLING): RELEVANT, ("mark", "XX1A"): RELEVANT, ("mark", "XX2A"): {"mark": "seen"}})
    scored = examples.reranker.pairs_scored
    answer = charted.ask("chart")
    assert (answer["pending"], list(answer["refused"]), verdicts(answer)[-1]) == (
        [COOLING],
        ["XX1A"],
        "disclosed",
    )
    assert examples.reranker.pairs_scored == scored
    assert charted.ask("chart", build=1)["pending"] == []


def test_another_date_is_never_shown_the_old_labels(charted):
    charted.set({"before": "2001-01-01"})
    assert charted.ask("chart")["pending"] == [WAX]
    assert charted.ask("chart", build=1)["chart"]["documents"][0]["too_late"]


def test_one_changed_word_keeps_the_work_or_names_what_no_longer_fits(charted):
    charted.set({"claim": CLAIMS.replace("cold plate", "flat plate")})
    answer = charted.ask("chart", build=1)
    assert (verdicts(answer)[-1], answer["chart"]["documents"][0]["category"]) == ("disclosed", "X")
    valve = texts(answer)[-1]
    charted.set({"claim": CLAIMS.replace("wax", "brass")})
    assert charted.ask("chart", build=1)["unplaced"] == [[WAX, valve]]


def test_each_claim_keeps_its_own_split_and_findings(charted):
    second = ["A method", "pumping and metering coolant"]
    charted.set({"claim_number": "2", ("split", "2"): {"elements": second}})
    answer = charted.ask("chart")
    assert (texts(answer), answer["unplaced"]) == (second, [])
    charted.set({"claim_number": "1"})
    assert verdicts(charted.ask("chart"))[-1] == "disclosed"
    charted.set({"claim_number": "all"})
    assert texts(charted.ask("chart"))[-2:] == second


def test_a_split_outlives_a_change_of_its_claim_and_says_so(charted):
    split = {"elements": ["A pack with a cold plate", "a wax valve"]}
    charted.set({("split", "1"): split, "claim": CLAIMS.replace("pumping", "moving")})
    assert charted.ask("chart")["changed_splits"] == []
    charted.set({"claim": CLAIMS.replace("wax", "brass")})
    answer = charted.ask("chart")
    assert (texts(answer), answer["changed_splits"]) == (split["elements"], [1])
    assert b"changed after it was split" in charted.export("html")
    charted.set({("split", "1"): split})
    assert charted.ask("chart")["changed_splits"] == []


def test_the_searched_patent_is_not_charted_against_itself(matter):
    matter.set({"source": "patent", "patent": COOLING, ("mark", COOLING): RELEVANT})
    assert list(matter.ask("chart")["refused"]) == [COOLING]


@pytest.mark.parametrize(
    ("facts", "reason"), [({}, "no claim yet"), ({"claim": CLAIMS, "before": "soon"}, "before")]
)
def test_an_unfinished_form_is_saved_but_not_charted(matter, facts, reason):
    matter.set(facts)
    reply = matter.post("chart")
    assert (reply.status_code, reason in reply.text) == (422, True)


def test_a_column_follows_its_record_and_outlives_it(searcher_for, tmp_path, matters_folder):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({"claim": CLAIMS})
    store = searcher.open_store(create=True)
    saving.overwrite(matter, {("mark", WAX): RELEVANT})

    def read():
        return charting.chart(matter, searcher, build=1).chart.documents[0].read

    store.write([Patent(id=WAX, title="Wax valve")])
    assert read() == "title only"
    store.write([Patent(id=WAX, title="Wax valve", description="A wax valve sits in the cold plate.")])
    assert read() == "description"
    store.delete([WAX])
    assert read() == "description"


def test_a_corrected_paragraph_is_charted_anew_and_a_new_release_keeps_what_it_cannot_chart(
    searcher_for, tmp_path, matters_folder, monkeypatch
):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({"claim": CLAIMS})
    store = searcher.open_store(create=True)
    saving.overwrite(matter, {("mark", WAX): RELEVANT})

    def quoted():
        return charting.chart(matter, searcher, build=1).chart.documents[0].cells[-1].passage.text

    for material in ("brass", "steel"):
        # The correction lies beyond the opening words, which a head has.
        description = ["The housing is painted. " * 110, f"A wax valve of {material} sits in the cold plate."]
        store.write([Patent(id=WAX, title="Wax valve", description=description)])
        assert material in quoted()
    store.delete([WAX])
    monkeypatch.setattr(charting, "_RELEASE", "99.0")
    assert "steel" in quoted()
