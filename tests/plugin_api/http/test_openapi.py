import subprocess
import sys

from plugin_api.api.score import ScoreRequest
from tests.fixtures.loading import read_path
from tests.fixtures.server import EXAMPLES

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_schemathesis_finds_no_crash_and_no_reply_outside_the_schema(serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write(list(read_path(EXAMPLES))[-4:])
    url = serve(searcher)
    options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "15", "--seed", "1"]
    options += ["--request-timeout", "600", "--suppress-health-check", "all", "--no-color", "--no-shrink"]
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{url}/openapi.json", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "generated" in done.stdout


def test_the_docs_page_tries_a_route_and_makes_no_outside_request(browser, storeless_url):
    asked, complaints = [], []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.goto(f"{storeless_url}/docs#/default/rerank_tei")
        page.get_by_role("button", name="Try it out").click()
        with page.expect_response("**/rerank") as reply:
            page.get_by_role("button", name="Execute").click()
        assert [rank["index"] for rank in reply.value.json()] == [1, 0]
    assert [url for url in asked if not url.startswith((storeless_url, "data:"))] == []
    assert complaints == []


def test_fields_are_described_by_their_docstrings():
    budget = ScoreRequest.model_json_schema()["properties"]["budget"]
    assert budget["description"] == "How many (claim, piece) pairs the model may score."
