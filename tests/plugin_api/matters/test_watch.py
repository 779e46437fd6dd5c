"""A watch reports each new hit once."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from indexer.errors import StoreError
from indexer.records.language import foreign_language
from indexer.records.patent import Patent
from indexer.stores.protocol import Prepared
from plugin_api import SearchRequest
from plugin_api.matters import database, entries, news, saving, searches, watch
from plugin_api.resources import Resources
from plugin_api.settings import Settings
from reranker.errors import ModelError

WAX = "A wax element opens the valve as the coolant warms."
BREAD = "An oven comprising a plate, on which each loaf of bread is baked at a temperature set by the baker."


def record(number, text):
    language = foreign_language(text)
    return Patent(
        id=f"XX{number}B2", title=f"Title {number}", abstract=text, published="2024-01-02", language=language
    )


class Watching:
    def __init__(self, searcher):
        self.searcher, self.matter = searcher, entries.start({"name": "Cold plate"})

    def add(self, *records):
        self.searcher.open_store(create=True).write(records)

    def search(self, watched=True, **fields):
        name = searches.search(self.matter, SearchRequest(**fields), self.searcher).search
        saving.overwrite(self.matter, {("watched", name): watched})

    def run(self):
        reports = watch.run(self.matter, self.searcher)
        assert not any(report.problem for report in reports)
        return sorted(hit.id for report in reports for hit in report.hits)


@pytest.fixture
def everywhere(store_location, searcher_for, matters_folder):
    return Watching(searcher_for(store_location))


@pytest.fixture
def embedded(tmp_path, searcher_for, matters_folder):
    watching = Watching(searcher_for(tmp_path / "store"))
    watching.add(record(1, WAX))
    return watching


def test_what_the_store_gained_or_changed_is_reported_once(everywhere):
    everywhere.add(record(1, WAX), record(2, WAX), record(3, BREAD))
    everywhere.search(query="wax", top=1)
    everywhere.search(query="bread", watched=False)
    assert everywhere.run() == []
    everywhere.add(*(record(n, WAX) for n in range(10, 25)), record(4, BREAD))
    assert everywhere.run() == [f"XX{n}B2" for n in range(10, 25)]
    assert everywhere.run() == []
    everywhere.add(record(1, WAX), record(2, WAX))  # loaded again, unchanged
    everywhere.add(record(3, f"{BREAD} It is wrapped in wax paper."), record(10, f"{WAX} Corrected."))
    assert everywhere.run() == ["XX3B2"]


def test_a_claims_watch_reports_what_comes_close_and_passes_over_strangers(
    everywhere, fictional_patents, example_claim
):
    disclosing = next(patent for patent in fictional_patents if patent.id == "XX9000115B2")
    everywhere.add(*(patent for patent in fictional_patents[:6] if patent is not disclosing))
    everywhere.search(claim=example_claim, budget=8, top=3)
    everywhere.add(disclosing, record(4, BREAD))
    assert everywhere.run() == ["XX9000115B2"]


def test_a_foreign_record_that_was_loaded_without_a_vector_is_reported(embedded, monkeypatch):
    def full(*_):
        raise StoreError("The disk is full.")

    embedded.search(claim=WAX)
    embedded.add(record(2, "Ein Wachselement öffnet das Ventil, wenn sich das Kühlmittel erwärmt."))
    with monkeypatch.context() as patched:
        patched.setattr("indexer.vectors.local.LocalVectors.put", full)
        assert embedded.run() == ["XX2B2"]


def test_without_the_embedder_a_claims_watch_waits_and_the_others_run(embedded, monkeypatch):
    def absent(_):
        raise ModelError("The embedder cannot be downloaded.")

    embedded.search(claim=WAX)
    embedded.search(query="wax")
    embedded.add(record(2, WAX))
    with monkeypatch.context() as patched:
        patched.setattr(Resources, "embedder", property(absent))
        claim, keywords = watch.run(embedded.matter, embedded.searcher)
    assert (claim.hits, "cannot be downloaded" in claim.problem, len(keywords.hits)) == ([], True, 1)
    assert embedded.run() == ["XX2B2"]


def test_a_claims_watch_reads_every_new_record_whatever_its_budget(embedded):
    embedded.search(claim=WAX, budget=1, candidates=2, top=1)
    embedded.add(*(record(n, f"{WAX} It is valve {n}.") for n in range(10, 35)), record(4, BREAD))
    [report] = watch.run(embedded.matter, embedded.searcher)
    assert [hit.id for hit in report.hits if hit.match == "close"] == [f"XX{n}B2" for n in range(10, 35)]
    assert len(report.hits) == 25


def test_every_near_foreign_record_is_reported_and_no_far_one(embedded):
    near = "Ein Wachselement öffnet das Ventil {}, wenn sich das Kühlmittel erwärmt."
    embedded.search(claim=WAX, top=1)
    embedded.add(*(record(n, near.format(n)) for n in (2, 3, 4)))
    assert embedded.run() == ["XX2B2", "XX3B2", "XX4B2"]
    embedded.add(record(5, "Eine Haarbürste hat Borsten aus Bambus, die in einem weichen Kissen sitzen."))
    assert embedded.run() == []


def test_a_distant_record_is_reported_if_the_search_would_now_show_it(embedded, example_claim):
    embedded.search(claim=example_claim, budget=8)
    embedded.add(record(4, BREAD))
    [report] = watch.run(embedded.matter, embedded.searcher)
    assert [(hit.id, hit.match) for hit in report.hits] == [("XX4B2", "distant")]


def test_a_combination_sees_the_new_hits_of_the_ranked_search_that_it_names(embedded):
    embedded.search(claim=WAX, no_rerank=True, watched=False)
    embedded.search(query="S1 AND brass")
    embedded.add(record(2, WAX), record(3, f"{WAX} It is of brass."))
    assert embedded.run() == ["XX3B2"]


def test_after_a_crash_the_next_run_prints_just_the_hits_that_were_kept_back(
    embedded, on_examples, monkeypatch
):
    embedded.search(query="wax")
    embedded.add(record(2, WAX), record(3, WAX), record(4, WAX))
    printed = []

    def print_one_and_fail(hit):
        if printed:
            raise OSError("No space left on device")
        printed.append(hit["id"])

    monkeypatch.setattr("plugin_api.cli.watch.print_json", print_one_and_fail)
    assert on_examples("watch", "--store", embedded.searcher.settings.store, "--format", "json")[0] == 1
    embedded.add(record(5, WAX))
    assert sorted(printed + embedded.run()) == ["XX2B2", "XX3B2", "XX4B2", "XX5B2"]
    assert embedded.run() == []


def test_a_record_that_was_still_being_written_during_a_run_is_not_missed(embedded):
    embedded.search(query="wax")
    assert embedded.run() == []
    # The record's date then lies before that run's start, as with a long batch or a slow clock.
    with database.writing(embedded.matter) as stored:
        [(key, last)] = stored.of_kind("last_watch").items()
        started = watch.LastWatch(**last).started + timedelta(minutes=5)
        stored.put(("last_watch", *key), last | {"started": started.isoformat()})
    embedded.add(record(2, WAX))
    assert embedded.run() == ["XX2B2"]


def test_a_record_that_was_still_being_written_during_the_first_search_is_not_missed(embedded):
    dated = datetime.now(UTC)
    embedded.search(query="wax")
    embedded.add(Prepared(record(2, WAX), None, dated))
    assert embedded.run() == ["XX2B2"]


def test_each_store_is_watched_from_its_own_last_run(embedded, searcher_for, tmp_path):
    embedded.search(query="wax")
    other = searcher_for(tmp_path / "other")
    other.open_store(create=True).write([record(2, WAX)])
    assert embedded.run() == []
    embedded.searcher = other
    assert embedded.run() == ["XX2B2"]


def test_a_search_that_cannot_run_holds_up_no_other_and_loses_nothing(embedded, on_examples):
    embedded.search(like="XX1B2", no_rerank=True)
    embedded.search(query="brass")
    embedded.add(record(2, WAX), record(3, f"{WAX} It is of brass."))
    embedded.searcher.store.delete(["XX1B2"])
    command = ("watch", "--store", embedded.searcher.settings.store, "--format", "json")
    status, out, errors = on_examples(*command)
    assert (status, json.loads(out)["search"]) == (1, "S2")
    assert "S1 of matter" in errors
    embedded.add(record(1, WAX))
    assert [json.loads(line)["search"] for line in on_examples(*command)[1].splitlines()] == ["S1", "S1"]


def test_a_flood_is_reported_whole_and_the_watch_moves_on(embedded):
    embedded.search(query="wax")
    flood = [record(n, "Wax.") for n in range(2, 5502)]
    embedded.add(*flood)
    assert embedded.run() == sorted(one.id for one in flood)
    embedded.add(record(6000, WAX))
    assert embedded.run() == ["XX6000B2"]


def test_a_server_reports_a_flood_in_parts_and_each_request_moves_on(embedded, serve, monkeypatch):
    import httpx

    from tests.fixtures.matters import Caller

    monkeypatch.setattr(news, "PART", 2)
    monkeypatch.setattr(news, "PART_TO_READ", 2)
    embedded.search(query="wax")
    embedded.search(claim=WAX)
    embedded.add(*(record(n, WAX) for n in (4, 5, 6)), record(3, "A candle is made of wax."))
    found = {"S1": [], "S2": []}
    with httpx.Client(base_url=serve(embedded.searcher, deadline=1e-6), timeout=120) as http:

        def remaining():
            reports = Caller(http, embedded.matter).ask("watch")
            for report in reports:
                found[report["search"]] += [hit["id"] for hit in report["hits"]]
                assert bool(report["problem"]) == bool(report["remaining"])
            return [report["remaining"] for report in reports]

        assert remaining() == [2, 4]
        embedded.add(record(2, WAX))  # Its id lies in the part that is done.
        assert [remaining() for _ in range(5)] == [[1, 5], [0, 5], [0, 3], [0, 1], [0, 0]]
    assert sorted(found["S1"]) == [f"XX{n}B2" for n in range(2, 7)]
    assert sorted(id for id in found["S2"] if id != "XX3B2") == ["XX2B2", "XX4B2", "XX5B2", "XX6B2"]


def test_a_flood_leaves_room_in_its_matter_and_goes_on_once_hits_are_dismissed(embedded, monkeypatch):
    monkeypatch.setattr(database, "MAX_BYTES", 400_000)
    monkeypatch.setattr(news, "PART", 5)
    embedded.search(query="wax")
    flood = [record(n, WAX).model_copy(update={"title": "Valve " * 600}) for n in range(10, 130)]
    embedded.add(*flood)
    [report] = watch.run(embedded.matter, embedded.searcher)
    assert "Dismiss" in report.problem
    saving.overwrite(embedded.matter, {("notes",): "Still saved. " * 400})
    saving.overwrite(embedded.matter, {("new", "S1", hit.id): None for hit in report.hits})
    assert sorted([hit.id for hit in report.hits] + embedded.run()) == sorted(one.id for one in flood)


def test_a_run_while_a_backup_is_being_restored_hides_none_of_its_news(embedded):
    def days_ago(days):
        return datetime.now(UTC) - timedelta(days=days)

    embedded.search(query="wax")
    with database.writing(embedded.matter) as stored:
        [key] = stored.keys_of("last_watch")
        stored.put(key, {"started": days_ago(7).isoformat(), "recent": 0})
    embedded.searcher.store.delete(["XX1B2"])
    for number in (2, 3):
        assert embedded.run() == []
        embedded.add(Prepared(record(number, WAX), None, days_ago(3)))
        assert embedded.run() == [f"XX{number}B2"]


@pytest.mark.parametrize(
    ("sound", "damaged"),
    [
        (b"SQLite format", b"SQLite firmat"),
        (b"CREATE TABLE", b"CREATE T\xffBLE"),
        (b"Secret name", b"Secret n\xffme"),
        (b'["watched","S1"]', b'["watched","S!"]'),
        (b'["watched","S1"]', b"1234567890123456"),
        (b"watchedtrue", b"watchidtrue"),
        (b'"hits":', b'"hits";'),
        (b'"query":"wax"', b'"qvery":"wax"'),
        (b"+00:00", b"+00:0x"),
        (b"\0\0\0\4" + bytes(28), bytes(32)),
    ],
)
def test_a_damaged_matter_costs_only_itself(sound, damaged, embedded, on_examples):
    other = Watching(embedded.searcher)
    saving.overwrite(other.matter, {("name",): "Secret name"})
    for one in (embedded, other):
        one.search(query="wax")
    embedded.add(record(2, WAX))
    file = database.path_of(other.matter)
    assert sound in file.read_bytes()
    file.write_bytes(file.read_bytes().replace(sound, damaged))

    status, out, errors = on_examples("watch", "--store", embedded.searcher.settings.store)
    assert (status, "XX2B2" in out, errors.count("\n"), "Secret" in errors) == (1, True, 1, False)
    assert f"`claimrank matters delete {other.matter[:8]}`" in errors
    status, out, _ = on_examples("matters")
    assert (status, embedded.matter in out, other.matter in out) == (0, True, True)
    assert on_examples("matters", "delete", other.matter[:8], "--yes")[0] == 0


def test_an_emptied_matter_is_reported_and_not_passed_over(embedded, on_examples):
    embedded.search(query="wax")
    database.path_of(embedded.matter).write_bytes(b"")
    status, _, errors = on_examples("watch", "--store", embedded.searcher.settings.store)
    assert (status, "it is damaged" in errors) == (1, True)
    assert embedded.matter in on_examples("matters")[1]


def test_the_command_is_silent_without_news_and_never_prints_a_whole_id(embedded, on_examples, monkeypatch):
    assert "No search is watched" in on_examples("watch")[2]
    embedded.search(claim=WAX, budget=2)
    embedded.search(query="wax")
    command = ("watch", "--store", embedded.searcher.settings.store)
    with monkeypatch.context() as patch:
        patch.delattr(Settings, "load_reranker")
        assert on_examples(*command) == (0, "", "")
    embedded.add(record(2, WAX).model_copy(update={"title": "Wax\x1b[2J valve"}))
    status, out, _ = on_examples(*command)
    assert status == 0
    assert (
        f"Cold plate · matter {embedded.matter[:8]}: S2 has 1 new hit\n  XX2B2  2024-01-02  Wax [2J valve"
        in out
    )
    assert embedded.matter not in out


def test_the_page_can_run_the_watch_and_sees_a_hit_as_new_until_it_is_dismissed(embedded, serve):
    import httpx

    from tests.fixtures.matters import Caller

    embedded.search(query="wax")
    embedded.add(record(2, WAX))
    with httpx.Client(base_url=serve(embedded.searcher), timeout=120) as http:
        tab = Caller(http, embedded.matter)
        assert [hit["id"] for hit in tab.ask("watch")[0]["hits"]] == ["XX2B2"]
        assert tab.values()["new", "S1", "XX2B2"]["title"] == "Title 2"
        tab.set({("new", "S1", "XX2B2"): None})
        embedded.add(record(2, f"{WAX} Corrected."))
        assert tab.ask("watch")[0]["hits"] == []
        assert ("new", "S1", "XX2B2") not in tab.values()


def exported(command, searcher, file):
    file.write_text(command("export", "--store", searcher.settings.store).out)
    return file


def test_a_restored_backup_is_no_news_but_what_was_news_in_it_still_is(
    everywhere, embedded, command, tmp_path
):
    embedded.add(record(2, WAX), record(3, WAX))
    embedded.search(query="wax", top=1)
    embedded.add(record(4, WAX))
    backup = exported(command, embedded.searcher, tmp_path / "backup.jsonl")
    done = command("index", backup, "--no-vectors", "--store", everywhere.searcher.settings.store)
    assert (done.status, "ignored" in done.err) == (0, False)
    assert exported(command, everywhere.searcher, tmp_path / "again.jsonl").read_text() == backup.read_text()
    embedded.searcher = everywhere.searcher
    assert embedded.run() == ["XX4B2"]


def test_an_export_hides_nothing_from_the_watches_of_a_store_that_has_records(everywhere, command, tmp_path):
    everywhere.add(record(1, WAX), record(2, BREAD))
    everywhere.search(query="wax")
    old = {"added": "2020-01-01T00:00:00.000+00:00"}
    export = tmp_path / "theirs.jsonl"
    export.write_text("".join(json.dumps(record(n, WAX).to_dict() | old) + "\n" for n in (1, 2, 3)))
    command("index", export, "--no-vectors", "--store", everywhere.searcher.settings.store)
    assert everywhere.run() == ["XX2B2", "XX3B2"]


@pytest.mark.parametrize(
    "added", ["2020-01-01", "2999-01-01T00:00:00Z", "0001-01-01T00:00:00+01:00", 7, None]
)
def test_a_record_counts_as_added_now_unless_all_its_lines_give_a_past_moment(added, command, tmp_path):
    start, file = datetime.now(UTC) - timedelta(seconds=1), tmp_path / "own.jsonl"
    lines = [{"added": added}, {"added": "2020-01-01T00:00:00Z", "inventors": ["Ann Lee"]}]
    file.write_text("".join(json.dumps(record(1, WAX).to_dict() | line) + "\n" for line in lines))
    assert "'added'" in command("index", file, "--no-vectors").err
    assert start < datetime.fromisoformat(json.loads(command("export").out)["added"]) < datetime.now(UTC)
