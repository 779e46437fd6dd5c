"""Requests to Elasticsearch or OpenSearch, through the client that belongs to the server."""

import copy
import json
import re
import ssl
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_before_delay, wait_exponential

from indexer.errors import InputError, StoreError, StoreUnavailableError
from indexer.stores.cluster.clients import NO_ANSWER, ElasticsearchClient, OpenSearchClient

DEFAULT_INDEX = "claimrank"
# A search's callers give up at 30 s; a write may wait for a merge.
SEARCH_SECONDS, WRITE_SECONDS = 25.0, 120.0
# A search should fail soon; an import should outlast a restart.
SEARCH_PATIENCE_SECONDS, WRITE_PATIENCE_SECONDS = 3.0, 300.0
BUSY = frozenset({429, 502, 503, 504})
"""Worth another try. 500 is not: OpenSearch answers so to a query with too many clauses."""

_VERSIONS = {"Elasticsearch": (8, 9), "OpenSearch": (2, 3)}
_patient = ContextVar("patient", default=False)


@dataclass(frozen=True)
class ServerVersion:
    product: str
    version: str = ""
    """Empty where the server does not tell."""
    serverless: bool = False

    def __str__(self) -> str:
        return " ".join(filter(None, [self.product, "Serverless" if self.serverless else self.version]))

    @property
    def is_opensearch(self) -> bool:
        return self.product == "OpenSearch"

    @property
    def release(self) -> tuple[int, ...]:
        return tuple(map(int, re.findall(r"\d+", self.version)[:2]))

    @property
    def has_regexp_rule(self) -> bool:
        """Whether an `intervals` query takes a regular expression."""
        return self.is_opensearch or self.serverless or self.release >= (8, 16)

    @property
    def scales_bm25(self) -> bool | None:
        """Whether its BM25 has the factor k1 + 1, which OpenSearch 3 dropped. None if that is unknown."""
        if not self.is_opensearch:
            return True
        return self.release < (3,) if self.release else None


class RefusedError(StoreError):
    """The server understood a request and will not do it."""

    def __init__(self, where: str, status: int, answer: object) -> None:
        self.status, self.text = status, json.dumps(answer, default=str)
        super().__init__(f"The cluster at {where} answered {status}: {reason(answer)}")


class Connection:
    """To one index, alias or pattern: the last part of the URL's path."""

    def __init__(
        self,
        url: str,
        api_key: str | None = None,
        user: str | None = None,
        password: str | None = None,
        ca: Path | None = None,
        aws_region: str | None = None,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        self._check = check
        try:
            parts = urlsplit(url.strip())
            port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        except (ValueError, KeyError):
            raise InputError("The store's URL is malformed; write it like https://host:9200/index.") from None
        prefix, _, index = parts.path.rstrip("/").rpartition("/")
        self.index = unquote(index) or DEFAULT_INDEX
        if not parts.hostname or not re.fullmatch(r"[a-z0-9*][a-z0-9.,*+_-]*", self.index):
            raise InputError("The store's URL needs a host, and an index name in lower case, if it has one.")
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        self._address = f"{parts.scheme}://{host}:{port}{prefix}"
        """Without credentials, so it may be shown."""

        user, password = user or unquote(parts.username or ""), password or unquote(parts.password or "")
        headers = {}
        if api_key:
            if not re.fullmatch(r"[!-~]+", api_key.strip()):
                raise InputError("The store's API key holds characters that no key has.")
            headers["authorization"] = f"ApiKey {api_key.strip()}"
        elif user:
            headers["authorization"] = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
        trust = _trust(ca) if parts.scheme == "https" else None

        self._client: OpenSearchClient | ElasticsearchClient
        if aws_region:
            self._client = OpenSearchClient(self._address, {}, trust, aws_region)
            self.server = self._described(self.to("").request("GET", "/"))
        else:
            self.server = self._identify(headers, trust)
            client = OpenSearchClient if self.server.is_opensearch else ElasticsearchClient
            self._client = client(self._address, headers, trust)

    def __str__(self) -> str:
        return f"{self._address}/{self.index}"

    def to(self, index: str) -> "Connection":
        """The same connection for another index or, with no name, for the server itself."""
        other = copy.copy(self)
        other.index = index
        return other

    def request(self, method: str, path: str, body: Any = None, params: dict[str, str] | None = None) -> Any:
        """The answer to a request on the index. A body of bytes is JSON Lines."""
        seconds = WRITE_SECONDS if _patient.get() else SEARCH_SECONDS
        path = f"/{self.index}{path}" if self.index else path
        for attempt in attempts():
            with attempt:
                self._check()
                status, answer = self._client.send(method, path, body, params or {}, seconds)
                if status == NO_ANSWER or status in BUSY:
                    raise self.unavailable(answer)
        if status >= 400:
            raise RefusedError(self._address, status, answer)
        return answer

    def unavailable(self, answer: object) -> StoreUnavailableError:
        return StoreUnavailableError(f"The cluster at {self._address} is not available: {reason(answer)}")

    def close(self) -> None:
        self._client.close()

    def _identify(self, headers: dict[str, str], trust: ssl.SSLContext | None) -> ServerVersion:
        try:
            for attempt in attempts():
                with attempt:  # The clients use no proxy either.
                    reply = httpx.get(self._address, headers=headers, verify=trust or False, trust_env=False)
                    if reply.status_code in BUSY:
                        raise self.unavailable(f"it answers {reply.status_code}.")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            advice = "give its CA with --store-ca" if "CERTIFICATE" in str(error) else "check the URL"
            raise self.unavailable(f"{error or type(error).__name__}; {advice}.") from error
        if reply.status_code == 403 and "security_exception" in reply.text:  # the user may only read indices
            return ServerVersion("Elasticsearch" if "x-elastic-product" in reply.headers else "OpenSearch")
        if reply.status_code in (401, 403):
            raise StoreError(
                f"The cluster at {self._address} refused the credentials ({reply.status_code}); set "
                "CLAIMRANK_STORE_API_KEY, CLAIMRANK_STORE_USER and CLAIMRANK_STORE_PASSWORD, or "
                "CLAIMRANK_STORE_AWS_REGION."
            )
        try:
            return self._described(reply.json())
        except ValueError:
            return self._described(None)

    def _described(self, greeting: Any) -> ServerVersion:
        try:
            about = greeting["version"]
            version, serverless = str(about["number"]), about.get("build_flavor") == "serverless"
        except (KeyError, TypeError):
            raise StoreError(f"{self._address} is neither Elasticsearch nor OpenSearch.") from None
        if about.get("distribution") == "opensearch":
            server = ServerVersion("OpenSearch", version)
        elif "OpenSearch" in greeting.get("tagline", ""):
            return ServerVersion("OpenSearch")  # Amazon's compatibility mode claims to be Elasticsearch 7.10
        else:
            server = ServerVersion("Elasticsearch", version, serverless)
        if server.release < _VERSIONS[server.product][:1]:
            needed = " or ".join(map(str, _VERSIONS[server.product]))
            raise StoreError(f"{self._address} runs {server}; claimrank needs {server.product} {needed}.")
        return server


@contextmanager
def patient() -> Iterator[None]:
    """Meanwhile, this thread's requests wait as long as a write should."""
    token = _patient.set(True)
    try:
        yield
    finally:
        _patient.reset(token)


def attempts() -> Retrying:
    """Try again while the cluster is not available, with growing pauses."""
    patience = WRITE_PATIENCE_SECONDS if _patient.get() else SEARCH_PATIENCE_SECONDS
    busy, pauses = retry_if_exception_type(StoreUnavailableError), wait_exponential(0.1, max=5)
    return Retrying(retry=busy, wait=pauses, stop=stop_before_delay(patience), reraise=True)


def reason(answer: object) -> str:
    """The innermost cause in a server's error, on one line."""
    while isinstance(answer, dict):
        inner = answer.get("error") or answer.get("caused_by") or answer.get("root_cause", [None])[:1]
        inner = inner[0] if isinstance(inner, list) and inner else inner
        answer = inner or answer.get("reason") or answer.get("type") or json.dumps(answer)
    return " ".join(str(answer).split())[:400]


def _trust(ca: Path | None) -> ssl.SSLContext:
    try:
        trust = ssl.create_default_context(cafile=ca)
    except OSError as error:
        raise InputError(f"{ca} cannot be read as a CA certificate in PEM form: {error}") from error
    if ca:  # Until 2025, Elasticsearch made its CA without the key usage that Python 3.13 insists on.
        trust.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return trust
