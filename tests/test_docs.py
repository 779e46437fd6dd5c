"""The reference pages say what the product does today."""

import re
import subprocess
import sys

import typer.main

from plugin_api import Searcher
from plugin_api.cli import app
from plugin_api.http.app import create_app
from tests.conftest import ROOT

REFERENCE = "-m typer plugin_api.cli utils docs --name claimrank --title Commands"


def test_the_command_reference_is_the_help_text():
    fresh = subprocess.check_output([sys.executable, *REFERENCE.split()], cwd=ROOT, encoding="utf-8")
    written = (ROOT / "docs" / "commands.md").read_text("utf-8")
    assert written == fresh, f"Run `make docs`, or: python {REFERENCE} > docs/commands.md"


def test_the_api_page_lists_every_route():
    paths = create_app(Searcher()).openapi()["paths"]
    first_cells = re.findall(
        r"^\| (`[A-Z].*?) \|", (ROOT / "docs" / "api.md").read_text("utf-8"), re.MULTILINE
    )
    listed = {
        (method.lower(), path)
        for cell in first_cells
        for method in re.findall(r"`(GET|POST|PUT|PATCH|DELETE)", cell)
        for path in re.findall(r"/[^`?]*", cell)
    }
    assert listed - {("get", "/")} == {(method, path) for path in paths for method in paths[path]}


def test_every_command_that_takes_a_store_takes_a_field_map():
    def commands(group):
        for command in group.commands.values():
            yield from commands(command) if hasattr(command, "commands") else [command]

    options = {
        c.name: {o for p in c.params if not p.hidden for o in p.opts}
        for c in commands(typer.main.get_command(app))
    }
    assert "--store" in options["search"]
    assert [name for name, given in options.items() if "--store" in given and "--fields" not in given] == []
