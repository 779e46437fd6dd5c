import csv
import io
import json
import subprocess
import sys

import pytest

from indexer.errors import NotFoundError
from indexer.records.patent import Patent
from plugin_api import SearchRequest
from plugin_api.typed_files import numbers_in, split_numbers
from tests.fixtures.loading import read_path

VALVED, ROUTE, WAX = "XX2016000101A1", "XX2018000102A1", "XX8000104B1"
ABSTRACT_ONLY, GERMAN, TITLE_ONLY = "XX2013000112A1", "XX2017000113A1", "XX2012000114U"


def ids(result):
    return [hit.id for hit in result.hits]


def test_stream_starts_with_the_keyword_order_and_ends_with_the_search_result(examples, example_claim):
    request = SearchRequest(claim=example_claim, budget=12, top=5)
    first, *_, last = examples.stream(request)
    assert (first.final, first.pairs) == (False, 0)
    assert ids(first) == ids(examples.search(claim=example_claim, no_rerank=True, top=5))
    assert last.final
    assert 0 < last.pairs <= 12
    assert last == examples.search(request)


def test_pages_join_up_to_the_whole_ranking(examples, example_claim):
    pages = [examples.search(claim=example_claim, budget=12, top=4, offset=offset) for offset in (0, 4, 8)]
    assert [hit for page in pages for hit in page.hits] == examples.search(
        claim=example_claim, budget=12, top=12
    ).hits


def test_exact_reads_the_hits_shown_in_full(examples, example_claim):
    fields = {"claim": example_claim, "within": [VALVED, ROUTE], "top": 2, "score": "sigmoid"}
    assert any(hit.pieces.scored < hit.pieces.total for hit in examples.search(budget=3, **fields).hits)
    assert (
        examples.search(budget=3, exact=True, **fields).hits
        == examples.search(exhaustive=True, **fields).hits
    )


def test_exact_pages_never_repeat_or_skip_a_hit(examples, example_claim):
    pages = [
        examples.search(claim=example_claim, budget=4, exact=True, top=3, offset=n) for n in range(0, 18, 3)
    ]
    everything = examples.search(claim=example_claim, budget=4, top=20)
    assert sorted(id for page in pages for id in ids(page)) == sorted(ids(everything))


def test_match_says_how_close_a_hit_is_whatever_its_rank(examples, example_claim):
    near = examples.search(claim=example_claim, within=[VALVED])
    assert (near.hits[0].match, near.nothing_close) == ("close", False)
    far = examples.search(claim="An antibody comprising a heavy chain that binds a tumour cell antigen.")
    assert {hit.match for hit in far.hits} - {None} == {"distant"}
    assert far.nothing_close


def test_every_independent_claim_is_searched_into_one_list(examples, example_claim):
    wax = examples.store.get([WAX])[WAX].patent.abstract
    claims = f"1. {example_claim.removeprefix('1. ')}\n2. The module of claim 1, being red.\n3. {wax}"
    assert examples.search(claim=claims, no_rerank=True).other_claims == [3]
    assert examples.search(patent="XX9000115B2", claim_number="all", no_rerank=True).other_claims == []
    for options in ({"budget": 40}, {"no_rerank": True}):
        result = examples.search(claim=claims, claim_number="all", top=20, **options)
        best = {hit.id: hit.claim_number for hit in result.hits}
        assert ([claim.number for claim in result.claims], len(best)) == ([1, 3], len(result.hits))
        assert (best[VALVED], best[WAX]) == (1, 3)


def test_a_claim_that_is_not_english_is_not_given_to_the_cross_encoder(examples):
    result = examples.search(
        claim="Batteriemodul mit einer Kühlplatte, dadurch gekennzeichnet, dass ein Ventil schließt."
    )
    assert (result.reranked, result.final) == (0, True)
    assert GERMAN in [hit.id for hit in result.hits[:5]]
    assert "not in English" in result.warnings[0]


def test_a_phrase_search_shows_the_phrase(searcher_for, tmp_path):
    decoy, filler = "A cell on a stem. " * 30, "and so it goes on " * 20
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write(
        [
            Patent(
                id="US20130230857A1",
                description=[decoy, f"The stem of a cell {filler} to Stem-Cells {filler}."],
            )
        ]
    )
    (hit,) = searcher.search(query='"stem cell*"').hits
    assert "Stem-Cells" in hit.passages[0].excerpt
    assert hit.links.google_patents.endswith("/US20130230857A1")
    assert hit.links.espacenet.endswith("US2013230857A1")


def test_a_number_that_the_store_has_under_another_kind_is_offered(searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write([Patent(id="EP1004359B1", claims=["1. A valve."])])
    with pytest.raises(NotFoundError, match="Did you mean EP1004359B1"):
        searcher.search(patent="EP1004359A1")


def test_exclude_takes_a_file_of_numbers(on_examples, tmp_path):
    (tmp_path / "seen.txt").write_text(f"{WAX}\r\n{VALVED}\r\n")
    arguments = ("search", "--query", "valve*", "--format", "json")
    before, after = (
        json.loads(on_examples(*arguments, *more)[1]) for more in ([], ["--exclude", tmp_path / "seen.txt"])
    )
    assert {hit["id"] for hit in before["hits"]} - {hit["id"] for hit in after["hits"]} == {WAX, VALVED}


def test_hit_says_what_there_was_to_read(examples, example_claim):
    result = examples.search(claim=example_claim, within=[VALVED, ABSTRACT_ONLY, GERMAN, TITLE_ONLY])
    hits = {hit.id: hit for hit in result.hits}
    assert result.reranked == 3
    assert hits[VALVED].note is None
    assert (hits[ABSTRACT_ONLY].read, hits[ABSTRACT_ONLY].pieces.scored) == ("abstract and claims", 1)
    assert (hits[GERMAN].read, "only its English" in hits[GERMAN].note) == ("abstract and claims", True)
    bare = hits[TITLE_ONLY]
    assert bare.note.startswith("Not assessed")
    assert (bare.pieces.scored, bare.scores.best, bare.passages) == (0, None, [])


def test_best_passage_is_verbatim_and_numbered(examples, example_claim):
    (hit,) = examples.search(claim=example_claim, within=[VALVED]).hits
    paragraphs = {p.number: p.text for p in examples.store.get([VALVED])[VALVED].patent.description}
    passage = hit.passages[0]
    assert passage.probability == hit.scores.best
    assert passage.text.split("\n")[0] in paragraphs[passage.paragraph]
    assert "coolant" in passage.matches
    assert "the" not in passage.matches


def test_dependent_claim_is_searched_with_its_parent_and_its_limitation_counts(examples):
    parent, dependent = (
        examples.search(patent="XX9000115B2", claim_number=n, no_rerank=True) for n in (1, 2)
    )
    assert dependent.claim.text.startswith(parent.claim.text)
    assert dependent.claim.limitation == "each valve is moved by a wax element or a stepper motor."
    assert ids(dependent).index(WAX) < ids(parent).index(WAX)


def test_pasted_claim_set_is_searched_like_the_patent(examples):
    claims = "\n".join(examples.store.get(["XX9000115B2"])["XX9000115B2"].patent.claims)
    pasted = examples.search(claim=claims, claim_number=3, no_rerank=True)
    assert pasted.claim == examples.search(patent="XX9000115B2", claim_number=3, no_rerank=True).claim
    assert "Claim 1 was used" in examples.search(claim=claims, no_rerank=True).warnings[0]


def test_search_from_a_marked_document_finds_its_like_and_leaves_it_out(examples):
    plain = examples.search(claim="A battery module.", no_rerank=True, top=20)
    widened = examples.search(claim="A battery module.", like=[WAX], no_rerank=True, top=20)
    assert WAX in ids(plain)
    assert WAX not in ids(widened)
    assert "XX2020000107A1" in set(ids(widened)) - set(ids(plain))


def test_keywords_alone_are_a_boolean_search_with_their_words_marked(examples):
    result = examples.search(query="paraff* AND NOT graphite")
    assert (ids(result), result.matched, result.model) == ([WAX], 1, None)
    assert result.hits[0].passages[0].matches == ["paraffin"]


def test_class_filter_counts_the_records_without_a_class(searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write(
        [Patent(id="EP1A1", title="Valve", cpc=["F16K1/14", "F16K1/16"]), Patent(id="EP2A1", title="Valve")]
    )
    result = searcher.search(query="valve", cpc="F16K")
    assert result.unclassified == 1
    assert "passed over 1 record" in result.warnings[0]
    assert [(group.code, group.hits) for group in result.main_groups] == [("F16K1/00", 1)]


def test_real_patent_shows_its_priority_chain_and_early_relatives(data, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write(
        list(read_path(data / "formats/uspto-grant-v4/ipg130416.small.xml"))
    )
    result = searcher.search(patent="US8420883", no_rerank=True)
    assert (str(result.before), str(result.patent.priority_chain[0].date)) == ("2011-11-22", "1994-11-28")
    assert "US5643588" in [member.id for member in result.patent.relatives]
    assert "US8420883B2" not in ids(result)


def test_table_shows_each_hit_with_its_passage_and_label(on_examples):
    status, out, _ = on_examples("search", "--patent", "XX9000115B2", "--within", f"{VALVED},XX2020000107A1")
    assert status == 0
    for expected in (
        "19000095, provisional",
        VALVED,
        "intervening",
        "[000",
        "Already cited by the examiner",
    ):
        assert expected in out


def test_no_rerank_imports_no_model_runtime(examples):
    script = (
        "import atexit, sys; from plugin_api.cli import main;"
        "slow = {'onnxruntime', 'tokenizers', 'torch', 'filelock', 'plugin_api.searcher'};"
        "atexit.register(lambda: print(slow & set(sys.modules))); main()"
    )
    arguments = ["search", "--claim", "A cold plate.", "--no-rerank", "--store", examples.settings.store]
    out = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=True
    ).stdout
    assert WAX in out
    assert out.endswith("set()\n")


def test_hostile_title_stays_text_in_a_table_and_in_csv(on_examples, searcher_for, tmp_path):
    title = "=cmd|' /C calc'!A0 [bold]valve[/bold] \x1b[2J"
    searcher_for(tmp_path / "store").open_store(create=True).write([Patent(id="EP1A1", title=title)])
    arguments = ("search", "--query", "valve", "--store", tmp_path / "store")
    table = on_examples(*arguments)[1]
    assert "[bold]valve[/bold]" in table
    assert "\x1b" not in table
    (row,) = csv.DictReader(io.StringIO(on_examples(*arguments, "--format", "csv")[1]))
    assert row["title"] == "'" + title.replace("\x1b", " ")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_claim_file_reads_the_same_in_any_usual_encoding(on_examples, tmp_path, encoding):
    claim = "A “cold plate” comprising:\na channel 50 µm wide, at 20–30 °C."
    (tmp_path / "claim.txt").write_bytes(claim.replace("\n", "\r\n").encode(encoding))
    _, out, _ = on_examples(
        "search", "--claim-file", tmp_path / "claim.txt", "--no-rerank", "--format", "json"
    )
    assert json.loads(out)["claim"]["text"] == claim


def test_within_names_the_numbers_that_the_store_lacks(on_examples, tmp_path):
    (tmp_path / "list.txt").write_text(f"{WAX}\nUS 7,654,321 B2\n")
    _, out, err = on_examples(
        "search", "--query", "valve", "--within", tmp_path / "list.txt", "--format", "json"
    )
    assert [hit["id"] for hit in json.loads(out)["hits"]] == [WAX]
    assert json.loads(out)["not_in_store"] == ["US7654321B2"]
    assert "US7654321B2" in err


@pytest.mark.parametrize(
    "text", ["US 7,654,321 B2, EP 1 004 359 A1", "US7654321B2 EP1004359A1", "US-7654321-B2 OR ep1004359a1;"]
)
def test_typed_list_splits_between_numbers_and_not_inside_them(text):
    assert split_numbers(text) == ["US7654321B2", "EP1004359A1"]


def test_within_takes_another_tools_export(data):
    export = data / "formats/google-csv/gp-search.csv"
    assert set(numbers_in(export.read_bytes(), export.name)) == {patent.id for patent in read_path(export)}


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([], 2, "give a claim"),
        (["--claim", " "], 2, "empty"),
        (["--claim", "a " * 60_000], 2, "limit is 100,000"),
        (["--claim", "A valve", "--cpc", "valves"], 2, "no IPC or CPC class"),
        (["--claim", "A valve", "--before", "03/04/2020"], 2, "03/04/2020"),
        (["--claim", "A valve", "--published-only"], 2, "needs a date"),
        (["--claim", "A valve", "--no-rerank", "--score", "best"], 2, "no-rerank"),
        (["--claim", "A valve", "--candidates", "many"], 2, "--candidates"),
        (["--claim", "A valve", "--within", "missing.csv"], 1, "missing.csv"),
        (["--patent", "XX9000115B2", "--claim-number", "1", "--claim-number", "2"], 2, "once"),
        (["--query", "S1 AND valve"], 2, "S1"),
        (["--patent", "US1"], 1, "not in the store"),
        (["--patent", "XX9000115B2", "--claim-number", "9"], 2, "no live claim 9"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(on_examples, arguments, status, cause):
    code, out, err = on_examples("search", *arguments)
    assert (code, out, err.count("\n")) == (status, "", 1)
    assert cause in err


def test_truncated_keywords_order_the_hits_and_an_excerpt_opens_at_the_proximity(searcher_for, tmp_path):
    filler = "The frame is long and has a seat on it. " * 9
    texts = {
        "AU1000001A": f"A battery is there. {filler} It has regenerative brakes.",
        "US9000001B2": f"Batteries are regenerated. {filler} So regenerative brakes charge batteries.",
    }
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write([Patent(id=id, abstract=text) for id, text in texts.items()])
    assert [hit.id for hit in searcher.search(query="regenerat* AND batter*").hits] == list(texts)[::-1]
    [hit] = searcher.search(query="regenerat* ADJ3 batter*").hits
    assert "charge batteries" in " ".join(hit.passages[0].excerpt.split()[:22])
