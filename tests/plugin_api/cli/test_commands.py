"""What all commands share: loading on demand, their options, and how they print."""

import json
import os
import subprocess
import sys
from contextlib import suppress

import pytest

from plugin_api.cli import COMMANDS
from tests.fixtures.models import run_claimrank
from tests.fixtures.scheme import title_list


def modules_after(*arguments):
    script = "import atexit, sys; from plugin_api.cli import main;"
    script += "atexit.register(lambda: print(*sys.modules, file=sys.stderr)); main()"
    command = [sys.executable, "-c", script, *arguments]
    return set(subprocess.run(command, capture_output=True, text=True, check=True).stderr.split())


def test_the_list_of_commands_imports_none_of_them():
    loaded = {name for name in modules_after("--help") if name.startswith("plugin_api.")}
    assert loaded == {"plugin_api.actor", "plugin_api.cli", "plugin_api.cli.lazy"}


@pytest.mark.parametrize("name", ["index", "search", "status", "matters", "serve"])
def test_a_command_starts_without_a_models_libraries(name):
    assert not {"torch", "transformers"} & (loaded := modules_after(name, "--help"))
    assert name == "serve" or not {"onnxruntime", "rich"} & loaded


def test_help_lists_every_command_and_a_misspelt_one_gets_a_suggestion(command):
    listed = command("--help").out.partition("Commands:\n")[2]
    assert [line.split()[0] for line in listed.splitlines()] == list(COMMANDS)
    misspelt = command("matters", "renam")
    assert (misspelt.status, "Did you mean 'rename'" in misspelt.err) == (2, True)


def test_an_option_counts_before_the_environment(command, load, tmp_path):
    load({"id": "EP1A1", "title": "Kettle"})
    assert command("status", "--format", "json").json["documents"] == 1
    assert command("status", "--format", "json", "--store", tmp_path / "other").json["documents"] == 0


def test_show_keeps_its_lines_and_cannot_steer_the_terminal(command, load):
    load({"id": "EP1A1", "title": "Kettle \u202eeltsihw", "abstract": "It whistles."})
    lines = command("show", "EP1A1").out.splitlines()
    assert (lines[0].isprintable(), lines[-1]) == (True, "It whistles.")


def test_no_format_lets_a_record_steer_the_terminal(command, load):
    title = "Kettle \x1b[2J\x9b2J\r\u202eeltsihw"
    load({"id": "EP1A1", "title": title})
    search = ("search", "--query", "kettle", "--format")
    asked = [(*search, "csv"), (*search, "json"), ("show", "EP1A1", "--format", "json"), ("export",)]
    printed = [command(*arguments).out for arguments in asked]
    for text in printed:
        assert "eltsihw" in text
        assert text.replace("\r\n", "").replace("\n", "").isprintable()
    assert json.loads(printed[-1])["title"] == title
    assert command("show", title).err.rstrip("\n").isprintable()


def test_json_is_utf8_whatever_the_encoding_of_the_pipe(no_scheme, command, tmp_path):
    (tmp_path / "titles.zip").write_bytes(title_list({"A": "A||Crème brûlée"}))
    assert command("index", "titles.zip").status == 0
    narrow = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = run_claimrank("classes", "A", "--format", "json", env=narrow, encoding="utf-8")
    assert json.loads(done.stdout)["classes"][0]["title"] == "Crème brûlée"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no pseudo-terminals")
def test_a_terminal_sees_the_progress_of_a_search(examples, shipped_reranker):
    search = ["search", "--claim", "A cold plate.", "--budget", "8", "--top", "1", "--format", "json"]
    command = [sys.executable, "-m", "plugin_api", *search, "--store", examples.settings.store]
    screen, terminal = os.openpty()
    shown, xterm = b"", os.environ | {"TERM": "xterm"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, env=xterm) as process:
        os.close(terminal)
        # On Linux, a terminal that has been closed gives an error in place of an empty read.
        with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
            while chunk := stream.read(4096):
                shown += chunk
        assert json.load(process.stdout)["final"]
    assert b"Reading" in shown
