"""Looking classes up, on the command and through the API."""

import httpx
import pytest


def codes(classes):
    return [one["code"] for one in classes]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("cooling of a battery", ["H01M10/60", "H01M10/613"]),
        ("LITHIUM", ["H01M10/052"]),
        ("polym*", ["B29K2023/04", "B29K2023/10"]),
        ('"cold" OR -(', ["H01M10/613"]),
        ("B12", []),
    ],
)
def test_a_word_counts_in_a_title_or_in_one_above_it(command, scheme, words, found):
    assert codes(command("classes", words, "--format", "json").json["classes"]) == found


def test_if_no_class_has_every_word_the_nearest_are_given_as_such(command, scheme):
    done = command("classes", "lithium", "battery", "teapot")
    assert ("H01M10/052" in done.out, "H01M10/60" in done.out, "No class has all" in done.err) == (
        True,
        False,
        True,
    )


def test_a_class_is_shown_between_its_parents_and_children(command, scheme):
    lines = [line.strip() for line in command("classes", "h01m", "10/60").out.splitlines()]
    assert [line.split("  ")[0] for line in lines] == [
        "H",
        "H01",
        "H01M",
        "H01M10/00",
        ">",
        "H01M10/61",
        "H01M10/6556",
    ]


def test_a_retired_class_and_a_missing_scheme_each_get_a_way_out(command, scheme, monkeypatch, tmp_path):
    assert "try its main group, H01M10/00" in command("classes", "H01M10/50").err
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "elsewhere"))
    assert "claimrank fetch cpc" in command("classes", "cooling").err


def test_a_running_server_sees_a_scheme_that_is_loaded_later(storeless_url, no_scheme, request):
    def ask(**body):
        return httpx.post(f"{storeless_url}/v1/classes", json=body)

    assert (ask().status_code, "fetch cpc" in ask().text) == (404, True)
    request.getfixturevalue("scheme")
    assert codes(ask().json()["classes"]) == ["B", "H"]
    assert codes(ask(codes=["H01M 10/44", "H01M2/10"]).json()["classes"]) == ["H01M10/44"]
    assert ask(query="cooling", top=1).json()["total"] == 2
    assert ask(query="?").status_code == 422
    one = httpx.get(f"{storeless_url}/v1/classes/H01M10/052").json()
    assert (codes(one["parents"])[-1], codes(one["children"])) == ("H01M10/05", ["H01M10/0525"])
    assert httpx.get(f"{storeless_url}/v1/classes/H01M2/10").status_code == 404
