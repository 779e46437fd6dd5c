"""Requests to Elasticsearch or OpenSearch, through the client that belongs to the server."""

import json
import logging
import re
import ssl
from base64 import b64encode
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_before_delay, wait_exponential

from indexer.errors import InputError, StoreError, StoreUnavailableError

DEFAULT_INDEX = "claimrank"
# A search's callers give up at 30 s; a write may wait for a merge.
SEARCH_SECONDS, WRITE_SECONDS = 25.0, 120.0
BUSY = frozenset({429, 502, 503, 504})
"""Worth another try. 500 is not: OpenSearch answers so to a query with too many clauses."""

_VERSIONS = {"Elasticsearch": (8, 9), "OpenSearch": (2, 3)}
_NO_ANSWER = 0

# The clients log every failed try, with a traceback; the error that ends the tries says all that matters.
for _name in ("opensearch", "elastic_transport", "elasticsearch"):
    logging.getLogger(_name).addHandler(logging.NullHandler())
    logging.getLogger(_name).propagate = False


class RefusedError(StoreError):
    """The server understood a request and will not do it."""

    def __init__(self, where: str, status: int, answer: object) -> None:
        self.status, self.text = status, json.dumps(answer, default=str)
        super().__init__(f"The cluster at {where} answered {status}: {reason(answer)}")


class Connection:
    """To one index: the last part of the URL's path."""

    def __init__(
        self, url: str, api_key: str | None, user: str | None, password: str | None, ca: Path | None
    ) -> None:
        try:
            parts = urlsplit(url)
            port = parts.port or {"http": 80, "https": 443}[parts.scheme]
        except (ValueError, KeyError):
            raise InputError("The store's URL is malformed; write it like https://host:9200/index.") from None
        prefix, _, index = parts.path.rstrip("/").rpartition("/")
        self.index = index or DEFAULT_INDEX
        if not parts.hostname or not re.fullmatch(r"[a-z0-9][a-z0-9._-]*", self.index):
            raise InputError("The store's URL needs a host, and an index name in lower case, if it has one.")
        host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
        self.server = f"{parts.scheme}://{host}:{port}{prefix}"
        """Without credentials, so it may be shown."""

        user, password = user or unquote(parts.username or ""), password or unquote(parts.password or "")
        headers = {}
        if api_key:
            if not re.fullmatch(r"[!-~]+", api_key.strip()):
                raise InputError("The store's API key holds characters that no key has.")
            headers["authorization"] = f"ApiKey {api_key.strip()}"
        elif user:
            headers["authorization"] = f"Basic {b64encode(f'{user}:{password}'.encode()).decode()}"
        try:
            trust = ssl.create_default_context(cafile=ca) if parts.scheme == "https" else None
        except OSError as error:
            raise InputError(f"{ca} cannot be read as a CA certificate in PEM form: {error}") from error

        self.product, self.version = self._identify(headers, trust)
        client = _OpenSearchClient if self.product == "OpenSearch" else _ElasticsearchClient
        self._client = client(self.server, headers, trust)

    def request(self, method: str, path: str, body: Any, params: dict[str, str], patience: float) -> Any:
        """The answer to a request on the index. A body of bytes is JSON Lines."""
        seconds = WRITE_SECONDS if patience > SEARCH_SECONDS else SEARCH_SECONDS
        for attempt in attempts(patience):
            with attempt:
                status, answer = self._client.send(method, f"/{self.index}{path}", body, params, seconds)
                if status == _NO_ANSWER or status in BUSY:
                    raise self.unavailable(answer)
        if status >= 400:
            raise RefusedError(self.server, status, answer)
        return answer

    def unavailable(self, answer: object) -> StoreUnavailableError:
        return StoreUnavailableError(f"The cluster at {self.server} is not available: {reason(answer)}")

    def close(self) -> None:
        self._client.close()

    def _identify(self, headers: dict[str, str], trust: ssl.SSLContext | None) -> tuple[str, str]:
        try:
            for attempt in attempts(3):
                with attempt:  # The clients use no proxy either.
                    reply = httpx.get(self.server, headers=headers, verify=trust or False, trust_env=False)
                    if reply.status_code in BUSY:
                        raise self.unavailable(f"it answers {reply.status_code}.")
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            advice = "give its CA with --store-ca" if "CERTIFICATE" in str(error) else "check the URL"
            raise self.unavailable(f"{error or type(error).__name__}; {advice}.") from error
        if reply.status_code in (401, 403):
            raise StoreError(
                f"The cluster at {self.server} refused the credentials ({reply.status_code}); "
                "set CLAIMRANK_STORE_API_KEY, or CLAIMRANK_STORE_USER and CLAIMRANK_STORE_PASSWORD."
            )
        try:
            about = reply.json()["version"]
            version, major = about["number"], int(about["number"].partition(".")[0])
        except (ValueError, KeyError, TypeError):
            raise StoreError(f"{self.server} is neither Elasticsearch nor OpenSearch.") from None
        product = "OpenSearch" if about.get("distribution") == "opensearch" else "Elasticsearch"
        if major < _VERSIONS[product][0]:
            needed = " or ".join(map(str, _VERSIONS[product]))
            raise StoreError(f"{self.server} runs {product} {version}; claimrank needs {product} {needed}.")
        return product, version


def attempts(patience: float) -> Retrying:
    """Try again while the cluster is not available, with growing pauses, for `patience` seconds."""
    busy, pauses = retry_if_exception_type(StoreUnavailableError), wait_exponential(0.1, max=5)
    return Retrying(retry=busy, wait=pauses, stop=stop_before_delay(patience), reraise=True)


def reason(answer: object) -> str:
    """The innermost cause in a server's error, on one line."""
    while isinstance(answer, dict):
        inner = answer.get("error") or answer.get("caused_by") or answer.get("root_cause", [None])[:1]
        inner = inner[0] if isinstance(inner, list) and inner else inner
        answer = inner or answer.get("reason") or answer.get("type") or json.dumps(answer)
    return " ".join(str(answer).split())[:400]


class _ElasticsearchClient:
    def __init__(self, server: str, headers: dict[str, str], trust: ssl.SSLContext | None) -> None:
        from elasticsearch import Elasticsearch

        tls: dict[str, Any] = {"ssl_context": trust} if trust else {}
        self._client = Elasticsearch(server, headers=headers, max_retries=0, **tls)
        self.close = self._client.close

    def send(
        self, method: str, path: str, body: Any, params: dict[str, str], seconds: float
    ) -> tuple[int, Any]:
        from elasticsearch import ApiError, TransportError, UnsupportedProductError

        headers = {"accept": "application/json"}
        if body is not None:
            headers["content-type"] = (
                "application/x-ndjson" if isinstance(body, bytes) else "application/json"
            )
        client = self._client.options(request_timeout=seconds)
        try:
            return 200, client.perform_request(method, path, params=params, headers=headers, body=body).body
        except UnsupportedProductError as error:
            return 400, error.message
        except ApiError as error:
            return error.status_code, error.body
        except TransportError as error:
            return _NO_ANSWER, error


class _OpenSearchClient:
    def __init__(self, server: str, headers: dict[str, str], trust: ssl.SSLContext | None) -> None:
        from opensearchpy import OpenSearch

        tls: dict[str, Any] = {"ssl_context": trust} if trust else {}
        self._client = OpenSearch(server, headers=headers, max_retries=0, pool_maxsize=10, **tls)
        self.close = self._client.close

    def send(
        self, method: str, path: str, body: Any, params: dict[str, str], seconds: float
    ) -> tuple[int, Any]:
        from opensearchpy import TransportError

        headers = {"content-type": "application/x-ndjson"} if isinstance(body, bytes) else None
        try:
            return 200, self._client.transport.perform_request(
                method, path, {**params, "request_timeout": seconds}, body, headers=headers
            )
        except TransportError as error:
            if isinstance(error.status_code, int):
                return error.status_code, error.info or error.error
            return _NO_ANSWER, error.error
