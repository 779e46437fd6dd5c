"""`claimrank mcp` as the library's own client meets it, over standard input and output."""

import json
import os
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client as McpClient
from mcp import StdioServerParameters

from plugin_api import Client, SearchRequest, people
from tests.conftest import ROOT

CLAIM = "1. A battery pack comprising: a cold plate; and a valve that meters a coolant."


class RefusedError(Exception):
    pass


@contextmanager
def assistant(*options, **settings):
    """Yields the tools' descriptions, and a function that calls one."""
    arguments = ["-m", "plugin_api", "mcp", *options]
    command = StdioServerParameters(
        command=sys.executable, args=arguments, env=os.environ | settings, cwd=ROOT
    )
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(McpClient(command)) as client:

        def call(tool, **fields):
            result = portal.call(client.call_tool, tool, fields)
            assert len(result.model_dump_json().encode()) < 10_000
            if result.is_error:
                raise RefusedError(result.content[0].text)
            return json.loads(result.content[0].text)

        yield {tool.name: tool for tool in portal.call(client.list_tools).tools}, call


@pytest.mark.parametrize("way", ["store", "server"])
def test_an_assistant_goes_from_a_search_to_a_report(way, examples, examples_url, matters_folder):
    key = people.add("Ann Lee")
    settings = {"XDG_DATA_HOME": str(matters_folder.parents[1]), "CLAIMRANK_API_KEY": key}
    options = ["--url", examples_url] + ["--store", examples.settings.store, "--owner", "ann lee"] * (
        way == "store"
    )
    with Client(examples_url, key, timeout=120) as ann:
        named, hidden = (ann.matters.start(name, claim=CLAIM).matter for name in ("Named", "Hidden"))
        ann.matters.set(named, notes="Fee dispute.")
        with assistant(*options, "--matter", named[:8], **settings) as (tools, call):
            assert tools["search"].input_schema["properties"].keys() > SearchRequest.model_fields.keys()
            started = call("start_matter", name="../Cold plate", claim=CLAIM, before="2021-06-01")
            matter = started["matter"]
            found = call("search", matter=matter)
            assert (found["search"], found["before"], len(found["hits"])) == ("S1", "2021-06-01", 10)
            assert call("search", matter=matter, offset=10, continues="S1")["search"] == "S1"
            id = call("search", matter=matter, query="S1 AND wax NEAR3 element")["hits"][0]["id"]
            assert id in [hit["id"] for hit in call("related", id=id, relation="family")["hits"]]
            assert call("terms", phrase="cold plate")["terms"]
            passage = call("read_document", id=id, words="valve")["passages"][0]

            call("mark", matter=matter, ids=[id], category="X")
            label = call("chart", matter=matter)["cells"][2]["element"]
            cell = {"matter": matter, "id": id, "element": label, "location": passage["at"]}
            call("finding", **cell, verdict="not disclosed", comment="A first thought.")
            call("finding", **cell, verdict="disclosed", passage=passage["text"], withdraw=True)
            call("update_matter", matter=matter, summary="One document comes close.")
            first, second = (Path(call("report", matter=matter, format="html")["path"]) for _ in range(2))

            for tool, fields, message in [
                ("finding", cell | {"passage": "a flux capacitor"}, r"does not stand in .*Correct it\.$"),
                (
                    "finding",
                    cell | {"passage": "a flux capacitor", "source": "drawing"},
                    "source: Unexpected",
                ),
                ("search", {"query": "valve", "befor": "2020-01-01"}, "befor: Extra"),
                ("search", {"query": "a OR b AND c"}, "without brackets"),
                ("search", {"query": "valve", "matter": hidden}, "no matter with this id"),
                ("read_matter", {"matter": hidden}, "no matter with this id"),
                ("report", {"matter": hidden}, "no matter with this id"),
                ("update_matter", {"matter": named, "before": "1990-01-01"}, "only a person"),
            ]:
                with pytest.raises(RefusedError, match=message):
                    call(tool, **fields)
            assert {one["matter"] for one in call("list_matters")["matters"]} == {named, matter}
            assert "dispute" not in str(call("read_matter", matter=named))
            assert all(one["suggested"] for one in call("read_matter", matter=matter)["work"])

        assert started["link"] == f"{examples_url}/#matter={matter}"
        assert (ann.matters.list()[0].matter, ann.matters.list()[0].owner) == (matter, "Ann Lee")
    assert (first.parent, first.stat().st_mode & 0o777) == (matters_folder.parent / "reports", 0o600)
    assert first != second
    report = first.read_text()
    assert report.count("suggestion (unconfirmed):") == 3
    assert "(assistant of Ann Lee)" in report
    assert passage["text"][:40] in report
    assert "A first thought." not in report


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--matter", "0" * 32], "No matter has this id"),
        (["--owner", "nobody"], "No one is called"),
        (["--url", "localhost:8000"], "http"),
        (["--url", "http://ann:hush@127.0.0.1:8000"], "password"),
        (["--url", "http://127.0.0.1:8000", "--owner", "ann"], "the key names the owner"),
    ],
)
def test_a_wrong_option_is_named_at_the_start(on_examples, matters_folder, options, message):
    status, out, error = on_examples("mcp", *options)
    assert (bool(status), out, message in error) == (True, "", True)
