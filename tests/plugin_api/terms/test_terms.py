"""Other wordings of a phrase."""

from uuid import uuid4

import httpx
import pytest

from indexer.errors import InputError, NotFoundError
from indexer.records.patent import Patent
from plugin_api import Client, Searcher
from plugin_api.api.matters import Mark
from plugin_api.embedding import embed_all
from plugin_api.matters import database, entries
from plugin_api.terms.abbreviations import counterparts
from plugin_api.terms.wordings import Wordings
from tests.fixtures.models import printed_json
from tests.fixtures.stores import drop
from tests.indexer.stores.shapes import BARE, FLAT, NESTED
from tests.indexer.stores.test_reading import RECORDS as OTHER_RECORDS

ABSTRACTS = {
    "soc": "The state of charge (SOC) of the battery is estimated from the voltage of a cell.",
    "limit": "A controller limits the current if the state of charge of the battery is low.",
    "display": "A display shows the state of charge of the battery, and a low state of charge warning.",
    "gauge": "A gauge reads the state of charge of the battery in the vehicle.",
    "capacity": "The remaining capacity of the battery is estimated from the current.",
    "range": "The range of the vehicle follows from the remaining capacity of the battery.",
    "level": "The charge level of the batteries is shown. Both charge levels are stored in an accumulator.",
    "hose": "A garden hose with a nozzle that is near field drains, and a pick and place robot.",
}
FOREIGN = {
    "de": "Der Ladezustand der Batterie wird aus der Spannung bestimmt, und der Ladezustand wird angezeigt.",
    "zh": "根据电池的荷电状态，控制充电电流。电池由换热器冷却。",
    "ja": "バッテリーの充電状態を推定する。バッテリーは車両に搭載される。",
}
FULL_TEXT = Patent(
    id="full",
    title="Power supply",
    description=[
        *["The housing has a lid and a hinge. " * 30] * 40,
        "The state of charge, also called the fill grade, is sent to a charger. The fill grade is a number.",
    ],
)
RECORDS = [
    *(Patent(id=id, abstract=text) for id, text in ABSTRACTS.items()),
    *(Patent(id=code, abstract=text, language=code) for code, text in FOREIGN.items()),
    FULL_TEXT,
]


@pytest.fixture(scope="module")
def searcher(tmp_path_factory, searcher_for):
    searcher = searcher_for(tmp_path_factory.mktemp("terms"))
    searcher.open_store(create=True).write(RECORDS)
    embed_all(searcher)
    return searcher


def suggested(searcher, phrase, **fields):
    return [one.term for one in searcher.terms(phrase, **fields).terms]


def test_every_store_without_vectors_gives_wordings_with_the_counts_of_a_search(
    store, store_location, searcher_for
):
    store.write(RECORDS)
    searcher = searcher_for(store_location)
    result = searcher.terms("state of charge")
    assert result.terms[0].term == "SOC"
    assert {"remaining capacity", "charge level"} <= {one.term for one in result.terms}
    assert all(one.count == searcher.search(query=one.query).matched > 0 for one in result.terms)
    assert not result.warnings


@pytest.mark.parametrize("shape", [FLAT, NESTED, BARE], ids=["flat", "nested", "bare"])
def test_a_users_own_index_gives_the_wordings_that_it_can_search_for(
    shape, opensearch, tmp_path, shipped_reranker
):
    url = f"{opensearch}/claimrank-test-{uuid4().hex}"
    both = [Patent(id=id, abstract=text, description=[text]) for id, text in ABSTRACTS.items()]
    shape.fill(url, [*OTHER_RECORDS, *both])
    with Searcher(store=url, store_fields=shape.save_map(tmp_path)) as searcher:
        searcher.reranker = shipped_reranker
        terms = searcher.terms("battery").terms
        assert "accumulator" in {one.term for one in terms}
        assert all(one.count == searcher.search(query=one.query).matched for one in terms)
        if shape is not BARE:
            assert searcher.search(query="(remaining ADJ2 capacity) NEAR3 battery").matched == 2
    drop(url)


def test_foreign_wordings_are_found_by_meaning(searcher):
    assert {"Ladezustand", "荷电状态", "充電状態"} <= set(suggested(searcher, "state of charge"))
    assert {"batteries", "Batterie", "电池", "バッテリー"} <= set(suggested(searcher, "battery"))
    assert "battery" in suggested(searcher, "电池", top=5)


def test_no_place_goes_to_a_part_to_what_the_phrase_finds_or_to_a_near_duplicate(searcher):
    terms = suggested(searcher, "state of charge", top=100)
    assert not {"state", "charge"} & set(terms)
    assert len({"charge level", "charge levels"} & set(terms)) == 1
    assert not [term for term in suggested(searcher, "batter*", top=100) if "batter" in term.lower()]


@pytest.mark.parametrize("phrase", ['"state of charge"', "State-of-Charge", "ab=“state of charg*”"])
def test_a_phrase_may_be_written_as_a_keyword(searcher, phrase):
    assert "SOC" in suggested(searcher, phrase, top=1)


@pytest.mark.parametrize("phrase", ["near field", "pick and place", 'garden "hose', "S1", "the", "zzzz*"])
def test_what_is_no_keyword_is_taken_as_words(searcher, phrase):
    assert all(one.count == searcher.search(query=one.query).matched for one in searcher.terms(phrase).terms)


def test_an_abbreviation_leads_to_what_it_stands_for(searcher):
    assert suggested(searcher, "soc", top=1) == ["state of charge"]


def test_named_documents_are_the_only_source_and_are_read_in_full(searcher):
    terms = suggested(searcher, "state of charge", like=["full"])
    assert "fill grade" in terms
    assert "SOC" not in terms
    with pytest.raises(NotFoundError, match="US1234567 is not in the store"):
        searcher.terms("battery", like=["US1234567"])


def test_a_phrase_that_no_record_has_gives_a_warning(searcher):
    assert "No record has this phrase" in searcher.terms("batery").warnings[0]


def test_a_phrase_without_a_word_is_refused(searcher):
    with pytest.raises(InputError, match="has no word"):
        searcher.terms(' "*" ')


@pytest.mark.parametrize(
    ("phrase", "text", "found"),
    [
        ("electric vehicle", "Many electric vehicles (EVs) wait.", ["EVs"]),
        ("small interfering RNA", "with siRNA (small interfering RNA) in it", ["siRNA"]),
        ("PCM", "It holds a phase change material (PCM; see below).", ["phase change material"]),
        ("PCM", 'A phase "change* material (PCM).', []),
        ("state of charge", "The SoC is low.", ["SoC"]),
        ("state of charge", "The state of charge (12) and the state of charge (ABS) of a soc.", []),
    ],
)
def test_abbreviations_are_read_both_ways(phrase, text, found):
    assert counterparts([phrase], [text]) == found


def test_no_wording_crosses_punctuation_or_a_function_word():
    found = Wordings(["The anti-lock brake, valve and state of charge (12) 回生ブレーキの制御"])
    assert {"anti-lock brake", "state of charge", "回生ブレーキ", "ブレーキ", "制御"} <= found.keys()
    assert not {"brake valve", "valve and state", "state of", "12", "ブレーキ制御"} & found.keys()


def test_the_route_and_the_client_give_what_the_searcher_gives(searcher, serve):
    url = serve(searcher)
    with Client(url) as client:
        assert client.terms("battery", top=3) == searcher.terms("battery", top=3)
    assert httpx.post(f"{url}/v1/terms", json={"phrase": "a", "top": 0}).status_code == 422


def test_the_command_draws_on_what_a_matter_marks_relevant(searcher, matters_folder):
    store = ("--store", searcher.settings.store)
    matter = entries.start({})
    with database.writing(matter) as saved:
        for id, mark in {"level": "relevant", "soc": "seen", "deleted since": "relevant"}.items():
            saved.put(("mark", id), Mark(mark=mark).model_dump())
    printed = printed_json("terms", "state", "of", "charge", "--matter", matter, *store)
    assert printed == searcher.terms("state of charge", like=["level"]).model_dump()
