"""Art in any language, and the place of what the model did not read."""

import pytest

from indexer.errors import InputError
from indexer.records.patent import Patent
from plugin_api import Searcher
from reranker.errors import ModelError

CLAIM = "A beehive comprising a scale under the brood box and a radio that reports a sudden loss of weight."
GERMAN = (
    "Ein Bienenstock hat eine Waage unter dem Brutraum und einen Funksender, der einen plötzlichen "
    "Gewichtsverlust meldet, sodass der Imker einen Schwarm bemerkt."
)
CHINESE = "本发明公开了一种蜂箱，育虫箱下方设有电子秤，当重量突然下降时由无线电发射器发出报告。"
THINGS = ["gate", "trough", "ladder", "barrow", "fence", "bucket", "harrow", "trailer"]
FILLERS = [
    Patent(
        id=f"US{6_000_000 + n}B1",
        title=thing.capitalize(),
        abstract=f"The {thing} has a frame with a box under it, and its weight is low.",
        description=[f"The frame of the {thing} is welded from tubes and painted against rust. " * 20],
        published="2005-01-04",
    )
    for n, thing in enumerate(THINGS)
]
FOREIGN = [
    {"id": "DE102010000001A1", "abstract": GERMAN, "published": "2011-01-05"},
    {"id": "CN100000001A", "abstract": CHINESE, "published": "2012-01-04"},
    {"id": "DE102010000002A1", "abstract": "Die Gefällestrecke der Rutsche endet an einer Düse für Öl."},
]


@pytest.fixture(scope="module")
def world(new_location, searcher_for):
    searcher = searcher_for(new_location())
    assert not searcher.index([*FILLERS, *FOREIGN]).warnings
    return searcher


@pytest.fixture
def searcher_with(tmp_path, searcher_for):
    def make(*records, **options):
        searcher = searcher_for(tmp_path / "store")
        searcher.index([*FILLERS, *records], **options)
        return searcher

    return make


def ids(hits):
    return [hit.id for hit in hits]


def found(searcher, query):
    return set(ids(searcher.search(query=query, top=100).hits))


def test_foreign_records_that_disclose_the_claim_stand_above_what_the_model_read(world):
    result = world.search(claim=CLAIM)
    assert {(hit.id, hit.language, hit.match) for hit in result.hits[:2]} == {
        ("DE102010000001A1", "de", None),
        ("CN100000001A", "zh", None),
    }
    assert result.hits[0].reasons == ["near in meaning"]
    assert (result.nothing_close, result.without_vector, result.warnings) == (False, 0, [])
    assert "CN100000001A" not in ids(world.search(claim=CLAIM, no_rerank=True).hits)


def test_the_date_binds_what_is_found_by_meaning(world):
    hits = world.search(claim=CLAIM, before="2011-06-01", published_only=True).hits
    assert hits[0].id == "DE102010000001A1"
    assert "CN100000001A" not in ids(hits)


def test_a_foreign_claim_and_more_like_this_cross_languages(world, searcher_with):
    assert world.search(like=["CN100000001A"]).hits[0].id == "DE102010000001A1"
    searcher = searcher_with(Patent(id="US7000001B2", abstract=CLAIM))
    for claim in (GERMAN, CHINESE):
        result = searcher.search(claim=claim)
        assert (result.hits[0].id, result.reranked, result.nothing_close) == ("US7000001B2", 0, False)


def test_a_rerank_call_scores_an_unread_record_above_those_that_it_outranks(world):
    results = world.score(CLAIM, ids=[FILLERS[0].id, "CN100000001A", FILLERS[1].id]).results
    assert results[0].id == "CN100000001A"
    assert 1 > results[0].score > results[1].score > results[2].score > 0


def test_a_rerank_call_ranks_foreign_texts_by_meaning_and_scores_a_foreign_stranger_low(world):
    texts = [FILLERS[0].abstract, FOREIGN[2]["abstract"], GERMAN, FILLERS[1].abstract]
    best, *others = world.score(CLAIM, texts=texts).results
    assert (best.index, best.scores.best) == (2, None)
    assert all(one.score < best.score for one in others)
    assert world.score(CHINESE, texts=texts).results[0].index == 2
    assert world.score(CLAIM, texts=texts[1:2]).results[0].score < 0.2


def test_lang_selects_and_counts_the_language_of_the_text(world):
    assert found(world, "lang=zh") == found(world, "la=Chinese") == {"CN100000001A"}
    assert found(world, "lang=en") == found(world, "NOT lang=de,zh AND frame") == set(ids(FILLERS))
    facet = world.search(query="frame OR Waage OR Rutsche", facets=True).facets["language"]
    assert [(one.query, one.count) for one in facet] == [("lang=en", 8), ("lang=de", 2)]
    with pytest.raises(InputError, match="its language is ja"):
        world.search(query="lang=JP")


@pytest.mark.parametrize(
    "query", ["Gefaellestrecke", "Gefaelle*", "Duese NEAR3 Oel", '"Duese fuer Oel"', "ab=gefaellestrecke"]
)
def test_an_umlaut_is_found_by_its_two_letters(world, query):
    assert found(world, query) == {"DE102010000002A1"}


def test_two_letters_are_found_by_their_umlaut_and_english_words_stay_apart(searcher_with):
    searcher = searcher_with(
        *FOREIGN,
        Patent(id="DE1000003A1", title="Gefaellestrecke", applicants=["Müller"]),
        Patent(id="US7000001B2", abstract="A pot is fixed to the frame."),
    )
    assert found(searcher, "Gefällestrecke") == {"DE102010000002A1", "DE1000003A1"}
    assert found(searcher, "pa=Mueller") == {"DE1000003A1"}
    assert found(searcher, "poet OR toe") == set()


@pytest.mark.parametrize("part", [{"abstract": CLAIM}, {"claims": [CLAIM]}])
def test_the_english_part_of_a_foreign_record_is_read_and_labelled(searcher_with, part):
    searcher = searcher_with({"id": "EP1000001B1", "description": [GERMAN] * 30, **part})
    hit = searcher.search(claim=CLAIM).hits[0]
    assert (hit.id, hit.language, hit.match, hit.read) == (
        "EP1000001B1",
        "de",
        "close",
        "abstract and claims",
    )
    assert [(passage.text, passage.piece) for passage in hit.passages] == [(CLAIM, None)]


def test_a_foreign_hit_names_an_english_relative_that_is_too_late_to_stand_for_it(searcher_with):
    late = {"id": "US9000001B2", "abstract": CLAIM, "filed": "2014-01-02", "published": "2016-01-05"}
    searcher = searcher_with(FOREIGN[0] | {"family": "7"}, late | {"family": "7"})
    hit = searcher.search(claim=CLAIM, before="2012-01-01").hits[0]
    assert (hit.id, hit.english_relative.id, hit.english_relative.art) == (FOREIGN[0]["id"], late["id"], None)


def test_a_foreign_record_stands_for_its_family_if_its_english_relative_says_something_else(searcher_with):
    divisional = FILLERS[0].model_copy(update={"id": "US7000001B2", "family": "7700001"})
    result = searcher_with(FOREIGN[0] | {"family": "7700001"}, divisional).search(claim=CLAIM)
    best = result.hits[0]
    assert (best.id, best.english_relative.id, result.nothing_close) == (
        FOREIGN[0]["id"],
        divisional.id,
        False,
    )


def test_a_bare_title_stands_below_a_foreign_text_that_is_near(searcher_with):
    searcher = searcher_with(FOREIGN[0], {"id": "US7000001B2", "title": CLAIM})
    assert ids(searcher.search(claim=CLAIM).hits[:2]) == [FOREIGN[0]["id"], "US7000001B2"]


def test_nothing_close_is_not_said_of_a_claim_that_the_model_cannot_read(world):
    result = world.search(claim="一种从烟气中回收余热的换热器。")
    assert (result.nothing_close, "no hit can be rated" in result.warnings[0]) == (False, True)


def test_vectors_that_were_overwritten_are_counted_as_missing(searcher_with, tmp_path):
    searcher = searcher_with(FOREIGN[0])
    with (slots := tmp_path / "store" / "vectors" / "slots.int8").open("r+b") as file:
        file.write(bytes(slots.stat().st_size))
    assert "claimrank embed" in searcher.search(claim=CLAIM).warnings[0]


def test_a_bare_title_keeps_its_place_and_comes_near(searcher_with):
    title = Patent(id="US7000001B2", title="Beehive with a scale that reports loss of weight by radio")
    result = searcher_with(title).search(claim=CLAIM)
    assert (result.hits[0].id, result.hits[0].score, result.nothing_close) == (title.id, None, False)


def test_nothing_close_names_the_filters_what_they_hide_what_was_not_read_and_a_next_step(searcher_with):
    late = Patent(id="US9000001B2", abstract=CLAIM, filed="2014-01-02", published="2016-01-05")
    searcher = searcher_with(late, FOREIGN[2], Patent(id="US7000001B2", title="Door"))
    assert not searcher.search(claim=CLAIM).nothing_close_note
    result = searcher.search(claim=CLAIM, before="2010-01-01")
    assert result.nothing_close
    for part in (
        "before 2010-01-01",
        late.id,
        "1 not in English and 1 with only a title",
        "loosen the filters",
    ):
        assert part in result.nothing_close_note


def test_a_store_without_vectors_is_searched_and_says_so(searcher_with):
    searcher = searcher_with(Patent(id="US7000001B2", abstract=CLAIM), *FOREIGN, vectors=False)
    result = searcher.search(claim=CLAIM)
    assert (result.hits[0].id, result.hits[0].match, result.without_vector) == ("US7000001B2", "close", 12)
    assert result.warnings[0].startswith("12 records have no vector")
    searcher.index([Patent(id="US7000001B2", abstract=CLAIM)])
    later = searcher.search(claim=CLAIM)
    assert (later.hits[0].scores.embedding, later.without_vector) == (result.hits[0].scores.embedding, 11)


def test_a_record_that_another_program_changed_is_not_found_by_its_old_vector(searcher_with):
    searcher = searcher_with(*FOREIGN)
    vectors = searcher.store.vectors()
    old = vectors.get(["CN100000001A"])
    searcher.store.write([Patent(id="CN100000001A", abstract="一种水泵。", language="zh")])
    vectors.put(old)
    assert "CN100000001A" not in ids(searcher.search(claim=CLAIM, top=20).hits)


def test_damaged_vectors_fail_neither_a_search_nor_an_import(searcher_with, tmp_path):
    searcher = searcher_with(*FOREIGN)
    (tmp_path / "store" / "vectors" / "slots.sqlite").write_bytes(b"junk" * 100)
    report = searcher.index([Patent(id="US7000001B2", abstract=CLAIM), FOREIGN[1] | {"title": "蜂箱"}])
    assert (report.indexed, report.replaced, "claimrank embed" in report.warnings[0]) == (1, 1, True)
    result = searcher.search(claim=CLAIM)
    assert (result.hits[0].id, result.without_vector) == ("US7000001B2", 12)
    assert [warning.split(";")[0] for warning in result.warnings] == ["No record was found by its meaning"]


def test_an_embedder_that_cannot_be_had_fails_neither(tmp_path, monkeypatch):
    def refused(*_):
        raise ModelError("There is no network.")

    monkeypatch.setattr("reranker.models.embedder.Embedder.load", refused)
    with Searcher(store=tmp_path / "store") as searcher:
        report = searcher.index([*FILLERS, Patent(id="US7000001B2", abstract=CLAIM)])
        assert (report.indexed, "no network" in report.warnings[0]) == (9, True)
        result = searcher.search(claim=CLAIM)
    assert (result.hits[0].id, result.hits[0].match, result.nothing_close) == ("US7000001B2", None, False)
    assert ("no network" in result.warnings[0], result.without_vector) == (True, 9)


def test_a_disclosure_that_the_abstract_never_mentions_is_close(searcher_with):
    buried = (
        "The barrow also carries a beehive. A scale under the brood box of the beehive weighs it all day, "
        "and a radio reports a sudden loss of weight to the keeper, who then knows of the swarm."
    )
    paragraphs = [FILLERS[3].description[0].text, buried, FILLERS[4].description[0].text]
    searcher = searcher_with(Patent(id="US7000001B2", abstract=FILLERS[3].abstract, description=paragraphs))
    best = searcher.search(claim=CLAIM).hits[0]
    assert (best.id, best.match) == ("US7000001B2", "close")
