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


def routes_in_tables(page):
    """The method and path of each route that stands in the first cell of a table's row."""
    first_cells = re.findall(r"^\| (`(?:GET|POST|PUT|PATCH|DELETE|/).*?) \|", page.read_text("utf-8"), re.M)
    return [
        (method.lower(), path)
        for cell in first_cells
        for method in re.findall(r"`(GET|POST|PUT|PATCH|DELETE)", cell) or ["unnamed"]
        for path in re.findall(r"/[^`?]*", cell)
    ]


def test_the_api_page_lists_every_route_once():
    paths = create_app(Searcher()).openapi()["paths"]
    served = [("get", "/"), *((method, path) for path in paths for method in paths[path])]
    assert sorted(routes_in_tables(ROOT / "docs" / "api.md")) == sorted(served)


def test_no_other_page_has_a_table_of_routes():
    assert [page.name for page in (ROOT / "docs").glob("*.md") if routes_in_tables(page)] == ["api.md"]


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
