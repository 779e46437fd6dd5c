"""The reference pages say what the product does today."""

import re
import subprocess
import sys

from plugin_api import Searcher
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
