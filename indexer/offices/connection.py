"""Polite HTTP: one request at a time, with retries, and a key that goes to its own host only."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import httpx
from tenacity import RetryCallState, retry, retry_if_exception_type, wait_exponential

from indexer.errors import AbsentError, BlockedError, FetchError, LimitedError, MissingError
from indexer.offices.turns import Turns

ATTEMPTS_WHEN_LIMITED = 3  # after a 429 that names no time to wait
FIRST_WAIT = 5.0


class Patience(NamedTuple):
    attempts: int = 5
    longest_wait: float = 900.0


PATIENT = Patience()


class Access(NamedTuple):
    """How this process reaches one office."""

    folder: Path
    """For its downloads, and for what the processes that call it must know of each other."""
    mirror: str | None = None
    patience: Patience = PATIENT


class BusyError(Exception):
    """The request is worth another attempt, after `wait` seconds if that is known."""

    def __init__(self, response: httpx.Response, wait: float | None = None) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.request, self.limited = response.request, response.status_code == 429
        self.wait = _retry_after(response) if wait is None else wait


def _retry_after(response: httpx.Response) -> float | None:
    asked = response.headers.get("retry-after", "")
    if moment := parsedate_tz(asked):
        return max(0, mktime_tz(moment) - time.time())
    return int(asked) if asked.isdecimal() else None


def _wait(state: RetryCallState) -> float:
    """What the office asked for, or else a wait that doubles."""
    asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
    return asked or wait_exponential(FIRST_WAIT)(state)


def _is_hopeless(state: RetryCallState) -> bool:
    error, (attempts, longest_wait) = state.outcome and state.outcome.exception(), state.args[0].patience
    if isinstance(error, BusyError) and error.limited and error.wait is None:
        attempts = min(attempts, ATTEMPTS_WHEN_LIMITED)
    return bool(state.attempt_number >= attempts or _wait(state) > longest_wait)


def _give_up(state: RetryCallState) -> NoReturn:
    error: Any = state.outcome and state.outcome.exception()
    kind = BlockedError if _wait(state) > state.args[0].patience.longest_wait else FetchError
    kind = LimitedError if getattr(error, "limited", False) else kind
    cause = str(error) or type(error).__name__
    failed = "limits our requests" if kind is LimitedError else "failed"
    raise kind(f"{error.request.url.host} {failed} ({cause}). Rerun later; what is done is kept.")


_retried = retry(
    retry=retry_if_exception_type((httpx.RequestError, BusyError)),
    wait=_wait,
    stop=_is_hopeless,
    retry_error_callback=_give_up,
)


class OfficeConnection:
    def __init__(
        self,
        url: str,
        access: Access,
        *,
        key: dict[str, str] | None = None,
        pause: float = 0,
        bytes_a_second: float = float("inf"),
    ) -> None:
        """`url` is the office's own address, and `pause` the least time from one call to the next."""
        self._official, self.base = url, (access.mirror or url).rstrip("/")
        self.patience, self._turns = access.patience, Turns(access.folder, access.patience.longest_wait)
        self._key, self._pause, self._bytes_a_second = key or {}, pause, bytes_a_second
        self._client = httpx.Client(timeout=60, headers={"User-Agent": "claimrank"})

    def close(self) -> None:
        self._client.close()

    def url(self, path: str, **query: str | int) -> str:
        return str(httpx.URL(f"{self.base}/{path}".rstrip("/"), params=query or None))

    def text(self, path: str, **query: str | int) -> str:
        return self.read(self.url(path, **query)).decode(errors="replace")

    @_retried
    def read(
        self,
        address: str,
        limit: int = 200_000_000,
        headers: dict[str, str] | None = None,
        form: dict[str, str] | None = None,
    ) -> bytes:
        """With `form`, it is a POST."""
        body = bytearray()
        with self._send(address, headers or {}, form) as response:
            for chunk in self._chunks(response):
                body += chunk
                if len(body) > limit:
                    raise _too_large(limit)
        return bytes(body)

    @_retried
    def save(self, address: str, path: Path, limit: int) -> None:
        """Resumes from the bytes that an earlier attempt or run left. `path` appears only when whole."""
        part = path.with_name(f"{path.name}.part")
        have = part.stat().st_size if part.exists() else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        with self._send(address, headers) as response:
            if response.status_code == 416:
                part.unlink()
                raise BusyError(response)
            with part.open("ab" if response.status_code == 206 else "wb") as file:
                for chunk in self._chunks(response):
                    if file.write(chunk) and file.tell() > limit:
                        part.unlink()
                        raise _too_large(limit)
        part.replace(path)

    def _chunks(self, response: httpx.Response) -> Iterator[bytes]:
        """No faster than the office allows."""
        started = time.monotonic()
        for chunk in response.iter_bytes():
            yield chunk
            due = started + response.num_bytes_downloaded / self._bytes_a_second
            time.sleep(max(0, due - time.monotonic()))

    def _credentials(self, url: httpx.URL) -> dict[str, str]:
        return self._key

    def _service(self, url: httpx.URL) -> str:
        """Names what the office throttles as one."""
        return httpx.URL(self.base).netloc.decode()

    def _heed(self, response: httpx.Response) -> None:
        """Acts on what only this office's answers say. It is not given another host's."""

    @contextmanager
    def _send(
        self, address: str, headers: dict[str, str], form: dict[str, str] | None = None
    ) -> Iterator[httpx.Response]:
        url, base = self._located(address), httpx.URL(self.base)
        key, service = self._credentials(url), self._service(url)
        with self._turns.taken(service):
            if self._pause:
                self._turns.put_off({service: self._pause})
            # Redirects are followed by hand, since httpx would hand the key's header to any host.
            for _ in range(10):
                own = (url.scheme, url.netloc) == (base.scheme, base.netloc)
                request = self._client.build_request(
                    "POST" if form else "GET", url, headers=headers | (key if own else {}), data=form
                )
                with closing(self._client.send(request, stream=True)) as response:
                    if response.next_request:
                        url = response.next_request.url
                        continue
                    if own:
                        self._heed(response)
                    self._check_status(response, own)
                    yield response
                    return
        raise MissingError(f"{url.host} redirects in a circle.")

    def _located(self, address: str) -> httpx.URL:
        """A mirror's answers may still link to the office, for which the mirror stands."""
        if address.startswith(f"{self._official}/") and not address.startswith(f"{self.base}/"):
            address = self.base + address.removeprefix(self._official)
        try:
            if (url := httpx.URL(address)).scheme in ("http", "https"):
                return url
        except httpx.InvalidURL:
            pass
        raise MissingError("the office links to it by an address that is none.")

    def _check_status(self, response: httpx.Response, own: bool) -> None:
        status, url = response.status_code, response.request.url
        if status in (408, 429) or status >= 500:
            raise BusyError(response)
        if status in (401, 403) and own:
            advice = "Check the API key." if self._key else "Its fair-use limit may be reached."
            raise BlockedError(f"{url.host} refused the request (HTTP {status}). {advice}")
        if status not in (200, 206) and not (status == 416 and "Range" in response.request.headers):
            kind = AbsentError if status == 404 else MissingError
            raise kind(f"{url.host} answered HTTP {status} for {url.path}.")


def _too_large(limit: int) -> MissingError:
    return MissingError(f"the download is larger than the limit of {limit:,} bytes.")
