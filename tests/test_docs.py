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


def test_a_command_offers_a_field_map_if_it_can_use_one():
    def options(command, name):
        yield name, {option for one in command.params if not one.hidden for option in one.opts}
        for subcommand in getattr(command, "commands", ()):
            yield from options(command.get_command(None, subcommand), f"{name} {subcommand}".strip())

    offered = dict(options(typer.main.get_command(app), ""))
    without = {name for name, given in offered.items() if "--store" in given and "--fields" not in given}
    assert {"--store", "--fields"} <= offered["search"] & offered["matters export"]
    # These write to the store, or ask when its records were added.
    assert without == {"fetch", "delete", "migrate", "watch"}
