"""What the callers of the load benchmark do. Their routines use every route."""

import json
import random
import re
import time
from base64 import b64encode
from dataclasses import dataclass
from html import escape
from typing import Any
from urllib.parse import quote

import httpx

from indexer.records.patent import Patent
from tests.servers.offices import Offices

UPLOAD = 20
"""Patents that are indexed at a time, once a second."""
OWNER, MEMBER = "Ada", "Grace"


@dataclass(frozen=True)
class Corpus:
    patents: list[Patent]
    claims: list[str]
    documents: int
    """Descriptions in a rerank request."""
    offices: Offices
    """The mocks that the server fetches from."""
    sheet: bytes
    write_key: str
    owners_key: str


@dataclass(frozen=True)
class Call:
    route: str
    seed: int
    status: int
    seconds: float
    reply: bytes


class GivenUpError(Exception):
    """The routine cannot go on: the time is up, or a call has failed."""


class Caller:
    """One run of a routine. Its seed decides the claim and the documents."""

    def __init__(self, http: httpx.Client, corpus: Corpus, seed: int, calls: list[Call], end: float) -> None:
        self._http, self._seed, self._calls, self._end = http, seed, calls, end
        self.claim = corpus.claims[seed % len(corpus.claims)]
        self.patents = random.Random(seed).sample(corpus.patents, max(corpus.documents, UPLOAD))
        self.documents = corpus.documents
        self.copy = f"copy {seed}"
        self._corpus, self._key = corpus, corpus.write_key

    def sign_in(self) -> None:
        self._key = self._corpus.owners_key

    def new_publication(self) -> str:
        """The number of one that the office has, with a drawing, and the store has not."""
        number, office = f"2010{(self._seed + 100) % 10**6:06}", self._corpus.offices.ops
        office.publish(f"WO.{number}.A1", f"<p>{escape(self.claim)}</p>", family=int(number))
        office.offer_sheets(f"WO.{number}.A1", [self._corpus.sheet])
        return f"WO{number}A1"

    def post(self, path: str, /, **body: Any) -> Any:
        return self.send("POST", path, path, json.dumps(body).encode())

    def send(self, method: str, route: str, path: str, content: bytes | None = None) -> Any:
        """Waits as Retry-After asks, and tries again."""
        while (started := time.monotonic()) < self._end:
            reply = self._http.request(method, path, content=content, headers={"X-API-Key": self._key})
            took = time.monotonic() - started
            self._calls.append(Call(f"{method} {route}", self._seed, reply.status_code, took, reply.content))
            if reply.is_success:
                return reply.json() if reply.headers["content-type"] == "application/json" else None
            if reply.status_code != 429:
                break
            time.sleep(max(0, min(int(reply.headers["Retry-After"]), self._end - time.monotonic())))
        raise GivenUpError

    def texts(self) -> list[str]:
        return ["\n\n".join(part.text for part in p.description) for p in self.patents[: self.documents]]

    def keywords(self) -> str:
        words = re.findall(r"[a-z]{6,}", self.claim.lower()) * 3
        return f"{words[0][:6]}* OR ({words[1]} NEAR10 {words[2][:5]}*)"


def index(caller: Caller) -> None:
    copies = [p.model_copy(update={"id": f"{p.id} {caller.copy}"}) for p in caller.patents[:UPLOAD]]
    caller.send("POST", "/v1/patents", "/v1/patents", "\n".join(p.to_json() for p in copies).encode())
    caller.send("DELETE", "/v1/patents/{id}", f"/v1/patents/{quote(copies[0].id)}")
    time.sleep(1)


def fetch(caller: Caller) -> None:
    (fetched,) = caller.post("/v1/fetch", numbers=[caller.new_publication()])["results"]
    if not fetched["sheets"]:
        raise SystemExit(f"Not fetched: {fetched}")
    time.sleep(1)


def rerank(caller: Caller) -> None:
    caller.post("/v1/rerank", query=caller.claim, documents=caller.texts())


def rerank_in_other_formats(caller: Caller) -> None:
    texts = [patent.summary for patent in caller.patents[:3]]
    caller.post("/v2/rerank", query=caller.claim, documents=texts)
    caller.post("/rerank", query=caller.claim, texts=texts)
    caller.post("/v1/score", claim=caller.claim, ids=[caller.patents[0].id], budget=4)


def search(caller: Caller) -> None:
    caller.post("/v1/search", claim=caller.claim, facets=True)


def browse(caller: Caller) -> None:
    """The page's light requests."""
    id = caller.patents[0].id
    caller.post("/v1/search/stream", query=caller.keywords(), facets=True, sort="newest")
    caller.post("/v1/search", query="cpc=H OR cpc=F OR cpc=G", offset=5000)
    caller.post("/v1/search", query=f"cites={id} OR family={id}")
    caller.send("GET", "/v1/patents/{id}", f"/v1/patents/{id}")
    caller.send("GET", "/v1/patents/{id}/drawings", f"/v1/patents/{id}/drawings")
    caller.send("GET", "/v1/patents/{id}/drawings/{n}", f"/v1/patents/{id}/drawings/1?size=thumbnail")
    caller.post("/v1/text", id=id, claim=caller.claim)
    caller.post("/v1/numbers", file=b64encode(id.encode()).decode())
    caller.post("/v1/claim-text", file=b64encode(caller.claim.encode()).decode(), name="claim.txt")
    caller.post("/v1/classify", claim=caller.claim)
    caller.post("/v1/terms", phrase="control signal")
    caller.post("/v1/classes", query="battery cooling")
    caller.send("GET", "/v1/classes/{code}", "/v1/classes/H01M10/60")
    caller.send("GET", "/health", "/health")
    caller.send("GET", "/metrics", "/metrics")
    time.sleep(1)


def chart(caller: Caller) -> None:
    caller.post("/v1/chart/elements", claim=caller.claim)
    caller.post("/v1/chart/claims", claim=caller.claim)
    caller.post("/v1/chart/cover", claim=caller.claim, id=caller.patents[0].id)
    built = caller.post("/v1/chart", claim=caller.claim, ids=[caller.patents[0].id])
    caller.post("/v1/chart/pairs", **built)
    caller.post("/v1/chart/export", chart=built, format="xlsx")


def matter(caller: Caller) -> None:
    """From the first query to the report."""
    caller.post("/v1/me")
    caller.post("/v1/search/check", claim=caller.claim)
    id = caller.post("/v1/matters", name="Load")["matter"]
    caller.sign_in()
    caller.post("/v1/matters/take", matter=id)
    caller.post("/v1/matters/members", matter=id, add=[MEMBER])
    caller.post("/v1/matters/list", known=[id])
    caller.post("/v1/matters/search", matter=id, request={"query": caller.keywords()})
    caller.post("/v1/matters/search/stream", matter=id, request={"query": "S1 AND method"})
    caller.post("/v1/matters/count", matter=id, search="S1", keywords=["country=US"])
    caller.post("/v1/matters/result", matter=id, search="S1")
    changes = [
        {"key": ["claim"], "value": caller.claim},
        {"key": ["mark", caller.patents[0].id], "value": {"mark": "relevant"}},
        {"key": ["watched", "S1"], "value": True},
    ]
    caller.post("/v1/matters/change", matter=id, changes=changes)
    caller.post("/v1/matters/set", matter=id, summary="Not new.")
    caller.post("/v1/matters/mark", matter=id, documents=[caller.patents[0].id], category="X")
    label = caller.post("/v1/chart/elements", claim=caller.claim)[0]["label"]
    caller.post(
        "/v1/matters/finding", matter=id, document=caller.patents[0].id, element=label, comment="Yes."
    )
    caller.post("/v1/matters/read", matter=id)
    caller.post("/v1/matters/open", **caller.post("/v1/matters/save", matter=id))
    caller.post("/v1/matters/watch", matter=id)
    caller.post("/v1/matters/chart", matter=id, build=1)
    caller.post("/v1/matters/export", matter=id, format="docx")
    caller.post("/v1/matters/delete", matter=id)


MIX = (rerank, search, browse, chart, matter, rerank, rerank_in_other_formats, rerank)
"""The callers take these in turn."""
WRITERS = (index, fetch)
"""Each has one more caller."""
