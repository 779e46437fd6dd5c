"""`claimrank matters`, from the first query to the report."""

import io
import json
from pathlib import Path

import pytest

from tests.fixtures.workbench import EXAMPLES


@pytest.fixture
def run(on_examples, matters_folder, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        code, out, errors = on_examples(*arguments)
        assert code == status, errors
        return errors if status else out.strip()

    return run


def test_a_search_is_carried_from_its_first_query_to_its_report(run):
    id = run("matters", "new", "Cold plate", "--client", "K-17")[:6]
    run("matters", "set", id, "--claim-file", EXAMPLES / "claim.txt", "--before", "20210601")
    run("search", "--matter", id, "--query", "valve")
    combined = json.loads(run("search", "--matter", id, "--query", "S1 AND wax", "--format", "json"))
    assert combined["search"] == "S2"
    run("matters", "watch", id, "s2")
    run("matters", "mark", id, "XX9000115B2", "--category", "X")
    run("matters", "finding", id, "XX9000115B2", "1c", "--verdict", "disclosed", "--location", "FIG. 9")
    shown = run("matters", "show", id)
    assert "S1 AND wax · before 2021-06-01 · watched" in shown
    assert "XX9000115B2        relevant X" in shown

    run("matters", "export", id, "--out", "report.html")
    assert all(
        text in Path("report.html").read_text() for text in ("K-17", "FIG. 9", "S1 AND wax", "Category X")
    )
    run("matters", "export", id)
    [report] = Path().glob("K-17-Cold-plate-report-*.docx")
    assert report.stat().st_mode & 0o777 == 0o600
    assert "exists" in run("matters", "export", id, status=2)


def test_matters_are_listed_renamed_saved_opened_and_deleted(run, monkeypatch):
    assert "no matters yet" in run("matters")
    first = run("matters", "new", "Draft")
    run("matters", "rename", first, "Kühlplatte")
    run("matters", "save", first, "--out", "saved.json")
    Path("saved.json").write_text(Path("saved.json").read_text("utf-8"), "utf-16")  # as PowerShell would
    second = run("matters", "open", "saved.json")
    listed = json.loads(run("matters", "--url", "https://search.example.com/", "--format", "json"))
    assert {(one["name"], one["link"]) for one in listed} == {
        ("Kühlplatte", f"https://search.example.com/#matter={id}") for id in (first, second)
    }
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    run("matters", "delete", second, status=1)
    run("matters", "delete", first, "--yes")
    monkeypatch.setenv("CLAIMRANK_PORT", "9000")
    assert run("matters").splitlines()[2:] == [f"  http://127.0.0.1:9000/#matter={second}"]
    monkeypatch.setenv("CLAIMRANK_PORT", "tcp://10.96.0.7:80")  # as Kubernetes sets it
    assert run("matters").splitlines()[2:] == [f"  http://127.0.0.1:8000/#matter={second}"]


def test_a_mistake_is_named_and_changes_nothing(run):
    id = run("matters", "new", "Cold plate")
    run("matters", "set", id, "--claim", "A pack comprising: a cold plate; and a valve.")
    run("matters", "mark", id, "XX9000115B2")
    Path("cut.json").write_text('{"format": "claimrank matter", "entries": [')
    before = run("matters", "show", id, "--format", "json")
    for arguments, status, reason in [
        (("set", id, "--client", "K", "--before", "soon"), 2, "soon"),
        (("mark", id, "XX8000104B1", "XX1A"), 1, "XX1A"),
        (("finding", id, "XX9000115B2", "9z", "--verdict", "disclosed"), 2, "It has 1a"),
        (("finding", id, "XX8000104B1", "1a", "--verdict", "disclosed"), 2, "as relevant first"),
        (("watch", id, "S1"), 2, "no search S1"),
        (("export", id, "--out", "report.pdf"), 2, ".docx"),
        (("open", "cut.json"), 2, "cut short"),
        (("mark", id, "XX9000115B2", "XX\udcb5"), 2, "character 3: this byte is no UTF-8"),
    ]:
        assert reason in run("matters", *arguments, status=status)
    assert "claim, character 8" in run("search", "--matter", id, "--claim", "A gap, \udcb5m wide", status=2)
    assert run("matters", "show", id, "--format", "json") == before


def test_a_finding_keeps_to_its_claim_and_quotes_only_its_document(run, on_examples):
    claims = "1. A pack comprising: a plate; and a wax valve.\n2. A car comprising: a wheel; and a wax valve."
    id = run("matters", "new", "Cold plate")
    run("matters", "set", id, "--claim", claims, "--claim-number", "all")
    run("matters", "mark", id, "XX8000104B1", "--category", "E")
    finding = (
        "matters",
        "finding",
        id,
        "XX8000104B1",
        "1c",
        "--verdict",
        "disclosed",
        "--passage",
        "pure gold",
    )
    assert "does not stand" in run(*finding, status=2)
    assert "verdict" not in run("matters", "show", id, "--format", "json")
    for _ in range(2):
        run(*finding, "--source", "translation")
    run("matters", "set", id, "--claim-number", "2")
    for options, count, fate in (((), 1, "printed apart"), (("--unplaced", "leave-out"), 0, "left out")):
        *_, errors = on_examples("matters", "export", id, "--out", "report.html", *options)
        assert fate in errors
        assert Path("report.html").read_text().count("pure gold") == count


def test_searches_and_earlier_wordings_are_erased_only_after_a_yes(run, monkeypatch):
    id = run("matters", "new", "Cold plate")
    for claim in ("A hafnium valve.", "A wax valve."):
        run("matters", "set", id, "--claim", claim)
    run("search", "--matter", id, "--query", "hafnium")
    run("search", "--matter", id, "--query", "S1 OR wax")
    erase = ("matters", "erase", id, "--search", "s1", "--search", "S2", "--wording", "1")
    monkeypatch.setattr("sys.stdin", io.StringIO("n\n"))
    run(*erase, status=1)
    assert "no search S7" in run(*erase, "--search", "S7", "--yes", status=2)
    assert run("matters", "show", id).count("hafnium") == 2
    run(*erase, "--yes")
    assert "hafnium" not in run("matters", "show", id)


def test_the_command_makes_a_matter_for_a_person_and_changes_its_members(run):
    for name in ("ann", "ben"):
        run("users", "add", name)
    assert "No one is called" in run("matters", "new", "Cold plate", "--owner", "carl", status=2)
    id = run("matters", "new", "Cold plate", "--owner", "Ann")
    run("matters", "give", id, "ben")
    assert "opens for ben (owner), ann" in run("matters")
    run("matters", "members", id, "--remove", "ann")
    assert json.loads(run("matters", "--format", "json"))[0]["members"] == ["ben"]
