from base64 import b64encode

import httpx
import pytest

from tests.fixtures.loading import pdf, word


@pytest.fixture
def upload(storeless_url):
    def send(content):
        body = {"file": b64encode(content).decode(), "name": "claims.pdf"}
        return httpx.post(f"{storeless_url}/v1/claim-text", json=body, timeout=60)

    return send


@pytest.mark.parametrize(
    "content",
    [pdf(["1. A pot."]), word("1. A pot."), "1. A pot.".encode("utf-16")],
    ids=["pdf", "word", "text"],
)
def test_claim_file_comes_back_as_text_without_a_store(upload, content):
    assert upload(content).json() == {"text": "1. A pot.", "warnings": []}


def test_scan_is_refused_by_name(upload):
    reply = upload(pdf(["picture"]))
    assert (reply.status_code, "claims.pdf: it is a scan" in reply.text) == (422, True)
