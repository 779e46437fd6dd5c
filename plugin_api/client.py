"""Calling a claimrank server, with the requests and results that `Searcher` has in process."""

import json
import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any, Literal, Self, TypeVar
from urllib.parse import quote, unquote

import httpx
from pydantic import BaseModel, TypeAdapter
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from indexer.records.patent import Patent
from plugin_api.actor import ASSISTANT_HEADER
from plugin_api.api.chart import Chart, ChartRequest
from plugin_api.api.classes import ClassesRequest, ClassesResult
from plugin_api.api.classify import ClassifyRequest, ClassifyResult
from plugin_api.api.drawings import SheetList
from plugin_api.api.score import Scored, ScoreRequest, ScoreResult
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.api.store import Deleted, Health, IndexReport, index_in_batches
from plugin_api.api.terms import TermsRequest, TermsResult
from plugin_api.matter_calls import MatterCalls
from plugin_api.reports.files import File
from plugin_api.settings import FromEnvironment

Reply = TypeVar("Reply", bound=BaseModel)

_TRY_AGAIN = (429, 502, 503, 504)
_LONGEST_PAUSE = 30
_PATIENT = httpx.Timeout(None, connect=5)


class ClientError(Exception):
    """The server refused or could not be reached. `status` is None if no reply came."""

    def __init__(self, message: str, status: int | None = None, retry_after: str | None = None) -> None:
        super().__init__(message)
        self.status = status
        self.retry_after = int(retry_after) if retry_after and retry_after.isdecimal() else None


class _Defaults(FromEnvironment):
    api_key: str = ""


class Client:
    """Threads may share one. A busy, starting or unreachable server is tried `retries` more times.

    The key defaults to CLAIMRANK_API_KEY; to index or delete, pass the write key. `timeout` is the longest
    silence in seconds, and does not apply to indexing, exhaustive requests, or a matter's chart, export or
    watch. With `assistant`, what it writes into a matter is a suggestion, and it cannot write to the store.
    """

    def __init__(
        self,
        url: str = "http://127.0.0.1:8000",
        api_key: str | None = None,
        *,
        timeout: float | None = 30,
        retries: int = 3,
        assistant: bool = False,
    ) -> None:
        key = (api_key or _Defaults().api_key).strip()
        self._retrying = Retrying(
            retry=retry_if_exception(_may_pass),
            stop=stop_after_attempt(retries + 1),
            wait=_pause,
            reraise=True,
        )
        self._http = httpx.Client(
            base_url=url,
            headers={b"Authorization": f"Bearer {key}".encode()} if key else None,
            timeout=httpx.Timeout(timeout, connect=5),
            # HTTP_PROXY must not take a claim that is meant for this machine off it.
            mounts={f"all://{host}": None for host in ("127.0.0.1", "localhost", "[::1]")},
        )
        if assistant:
            self._http.headers[ASSISTANT_HEADER] = "1"

    def search(self, request: SearchRequest | None = None, **fields: Any) -> SearchResult:
        """Takes a request or its fields: `search(claim="A valve…", before="2020-01-31")`."""
        return self._post("/v1/search", SearchRequest(**dict(request or ()) | fields), SearchResult)

    def stream(self, request: SearchRequest | None = None, **fields: Any) -> Iterator[SearchResult]:
        """The keyword order at once, then each refinement. Closing the iterator stops the server's work."""
        body = SearchRequest(**dict(request or ()) | fields)
        with self._reply("POST", "/v1/search/stream", **_sending(body)) as response:
            # Not iter_lines, which also splits at the Unicode line separators that a passage may hold.
            pending = b""
            for chunk in response.iter_bytes():
                *lines, pending = (pending + chunk).split(b"\n")
                for line in map(json.loads, lines):
                    if "detail" in line:
                        raise ClientError(line["detail"])
                    yield SearchResult.model_validate(line)

    def score(self, claim: str, texts: Sequence[str] | None = None, **fields: Any) -> ScoreResult:
        """Ranks `texts`, or stored `ids`, with all scores and passages."""
        return self._post("/v1/score", ScoreRequest(claim=claim, texts=texts, **fields), ScoreResult)

    def rerank(self, claim: str, texts: Sequence[str], top: int | None = None) -> list[Scored]:
        """The best texts first, each with its `index` in `texts` and its `score`."""
        return self.score(claim, texts, passages=0).results[:top]

    def chart(self, request: ChartRequest | None = None, **fields: Any) -> Chart:
        """Takes a request or its fields: `chart(claim="A valve…", ids=["US5643588A"])`."""
        return self._post("/v1/chart", ChartRequest(**dict(request or ()) | fields), Chart)

    def classify(self, claim: str, top: int = 5, **fields: Any) -> ClassifyResult:
        return self._post("/v1/classify", ClassifyRequest(claim=claim, top=top, **fields), ClassifyResult)

    def classes(self, query: str | None = None, **fields: Any) -> ClassesResult:
        """Classes by the words of their titles, or by `codes`, with their parents and children."""
        return self._post("/v1/classes", ClassesRequest(query=query, **fields), ClassesResult)

    def terms(self, phrase: str, **fields: Any) -> TermsResult:
        """Other wordings of the phrase in the nearest records, or in those of `like`, with their counts."""
        return self._post("/v1/terms", TermsRequest(phrase=phrase, **fields), TermsResult)

    @property
    def matters(self) -> MatterCalls:
        """The operations on the server's matters."""
        return MatterCalls(self._ask_of_matters)

    def index(
        self, records: Iterable[Patent | Mapping[str, Any]], *, replace: bool = False, vectors: bool = True
    ) -> IndexReport:
        """A bad record stops no other: look at `failed`. With `replace`, nothing is merged."""
        params = {"replace": replace, "vectors": vectors}
        sending = {"headers": {"Content-Type": "application/x-ndjson"}, "params": params}
        send = partial(self._call, "POST", "/v1/patents", IndexReport, timeout=_PATIENT, **sending)
        return index_in_batches(records, lambda lines: send(content=lines))

    def get(self, id: str) -> Patent:
        return self._call("GET", _patent_path(id), Patent)

    def drawings(self, id: str) -> SheetList:
        return self._call("GET", f"{_patent_path(id)}/drawings", SheetList)

    def sheet(self, id: str, number: int, size: Literal["full", "thumbnail"] = "full") -> bytes:
        """A drawing sheet, from 1, as a PNG."""
        with self._reply("GET", f"{_patent_path(id)}/drawings/{number:d}", params={"size": size}) as response:
            return response.read()

    def delete(self, id: str) -> str:
        """Returns the id under which it was stored."""
        return self._call("DELETE", _patent_path(id), Deleted).deleted

    def health(self) -> Health:
        """Raises unless the model is loaded and the store, if there is one, answers."""
        return self._call("GET", "/health", Health)

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _ask_of_matters(self, name: str, request: Any, result: type) -> Any:
        sending = _sending(request) if isinstance(request, BaseModel) else {"json": request}
        sending |= {"timeout": _PATIENT} if name in ("/chart", "/export", "/watch") else {}
        with self._reply("POST", f"/v1/matters{name}", **sending) as response:
            if result is File:
                return File(_file_name(response), response.read())
            return TypeAdapter(result).validate_json(response.read())

    def _post(self, path: str, body: BaseModel, reply: type[Reply]) -> Reply:
        return self._call("POST", path, reply, **_sending(body))

    def _call(self, method: str, path: str, reply: type[Reply], **sending: Any) -> Reply:
        with self._reply(method, path, **sending) as response:
            return reply.model_validate_json(response.read())

    @contextmanager
    def _reply(self, method: str, path: str, **sending: Any) -> Iterator[httpx.Response]:
        try:
            request = self._http.build_request(method, path, **sending)
            with closing(self._retrying(self._send, request)) as response:
                yield response
        except httpx.HTTPError as error:
            # Only its kind: the message may quote a header or a URL, and so a credential.
            server = self._http.base_url.netloc.decode()
            raise ClientError(f"No answer from {server} ({type(error).__name__}).") from None

    def _send(self, request: httpx.Request) -> httpx.Response:
        response = self._http.send(request, stream=True)
        if response.is_success:
            return response
        with closing(response):
            raise ClientError(_reason(response), response.status_code, response.headers.get("Retry-After"))


def _may_pass(error: BaseException) -> bool:
    # A read timeout is not tried again: asking a slow server twice only adds to its load.
    lost = isinstance(error, httpx.NetworkError | httpx.ConnectTimeout | httpx.RemoteProtocolError)
    return lost or (isinstance(error, ClientError) and error.status in _TRY_AGAIN)


def _pause(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "retry_after", None)
    return min(float(asked or 2**state.attempt_number / 4), _LONGEST_PAUSE) * random.uniform(1, 1.25)


def _sending(body: BaseModel) -> dict[str, Any]:
    fields = body.model_dump(mode="json", exclude_defaults=True)
    is_long = fields.get("request", fields).keys() & {"exhaustive", "exact"}
    return {"json": fields} | ({"timeout": _PATIENT} if is_long else {})


def _file_name(response: httpx.Response) -> str:
    """Of its two spellings, the last is the one in full."""
    name = response.headers["Content-Disposition"].rpartition("; ")[2].partition("=")[2]
    return unquote(name.removeprefix("UTF-8''").strip('"'))


def _patent_path(id: str) -> str:
    return f"/v1/patents/{quote(id, safe='')}"


def _reason(response: httpx.Response) -> str:
    try:
        body = json.loads(response.read())
        return str(body.get("detail") or f"The server is not ready: {body['status']}.")
    except (ValueError, KeyError, AttributeError):  # a proxy's own error page
        return f"The server answered {response.status_code} {response.reason_phrase}."
