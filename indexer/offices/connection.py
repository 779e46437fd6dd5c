"""Polite HTTP: one request at a time, with retries, and a key that goes to its own host only."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from email.utils import mktime_tz, parsedate_tz
from pathlib import Path
from typing import Any, NoReturn

import httpx
from tenacity import RetryCallState, retry, retry_if_exception_type, wait_exponential

from indexer.errors import FetchError

ATTEMPTS = 5
ATTEMPTS_WHEN_LIMITED = 3  # after a 429 that names no time to wait
FIRST_WAIT = 5.0
LONGEST_WAIT = 900.0


class MissingError(FetchError):
    """The office does not have this file, or will not give it. Others may still come."""


class AbsentError(MissingError):
    """HTTP 404."""


class BlockedError(FetchError):
    """The office refuses this client for now, so asking for another file would be pointless and rude."""


class LimitedError(BlockedError):
    """HTTP 429, again and again or with a long wait."""


class _BusyError(Exception):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.request, self.limited = response.request, response.status_code == 429
        asked = response.headers.get("retry-after", "")
        moment = parsedate_tz(asked)
        self.wait = int(asked) if asked.isdecimal() else moment and max(0, mktime_tz(moment) - time.time())


def _wait(state: RetryCallState) -> float:
    """What the office asked for, or else a wait that doubles."""
    asked = getattr(state.outcome and state.outcome.exception(), "wait", 0)
    return asked or wait_exponential(FIRST_WAIT)(state)


def _is_hopeless(state: RetryCallState) -> bool:
    error = state.outcome and state.outcome.exception()
    for_good = isinstance(error, _BusyError) and error.limited and error.wait is None
    return (
        state.attempt_number >= (ATTEMPTS_WHEN_LIMITED if for_good else ATTEMPTS)
        or _wait(state) > LONGEST_WAIT
    )


def _give_up(state: RetryCallState) -> NoReturn:
    error: Any = state.outcome and state.outcome.exception()
    kind = BlockedError if _wait(state) > LONGEST_WAIT else FetchError
    kind = LimitedError if getattr(error, "limited", False) else kind
    cause = str(error) or type(error).__name__
    raise kind(f"{error.request.url.host} failed ({cause}). Rerun later; what is done is kept.")


_retried = retry(
    retry=retry_if_exception_type((httpx.RequestError, _BusyError)),
    wait=_wait,
    stop=_is_hopeless,
    retry_error_callback=_give_up,
)


class OfficeConnection:
    def __init__(self, base: str, *, key: dict[str, str] | None = None, pause: float = 0) -> None:
        self.base, self._key, self._pause, self._last = base.rstrip("/"), key or {}, pause, 0.0
        self._client = httpx.Client(timeout=60, headers={"User-Agent": "claimrank"})

    def close(self) -> None:
        self._client.close()

    @_retried
    def text(self, path: str, **query: str | int) -> str:
        with self._get(httpx.URL(f"{self.base}/{path}".rstrip("/"), params=query or None), {}) as response:
            response.read()
            return response.text

    @_retried
    def save(self, address: str, path: Path, limit: int) -> None:
        """Resumes from the bytes that an earlier attempt or run left. `path` appears only when whole."""
        part = path.with_name(f"{path.name}.part")
        have = part.stat().st_size if part.exists() else 0
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
        with self._get(httpx.URL(address), headers) as response:
            if response.status_code == 416:
                part.unlink()
                raise _BusyError(response)
            with part.open("ab" if response.status_code == 206 else "wb") as file:
                for chunk in response.iter_bytes():
                    if file.write(chunk) and file.tell() > limit:
                        part.unlink()
                        raise MissingError(f"the download is larger than the limit of {limit:,} bytes.")
        part.replace(path)

    @contextmanager
    def _get(self, url: httpx.URL, headers: dict[str, str]) -> Iterator[httpx.Response]:
        time.sleep(max(0, self._last + self._pause - time.monotonic()))
        self._last = time.monotonic()
        base = httpx.URL(self.base)
        # Redirects are followed by hand, since httpx would hand the key's header to any host.
        for _ in range(10):
            own = (url.scheme, url.netloc) == (base.scheme, base.netloc)
            request = self._client.build_request("GET", url, headers=headers | (self._key if own else {}))
            with closing(self._client.send(request, stream=True)) as response:
                status = response.status_code
                if response.next_request:
                    url = response.next_request.url
                elif status in (408, 429) or status >= 500:
                    raise _BusyError(response)
                elif status in (401, 403) and own:
                    advice = "Check the API key." if self._key else "Its fair-use limit may be reached."
                    raise BlockedError(f"{url.host} refused the request (HTTP {status}). {advice}")
                elif status not in (200, 206) and not (status == 416 and "Range" in headers):
                    kind = AbsentError if status == 404 else MissingError
                    raise kind(f"{url.host} answered HTTP {status} for {url.path}.")
                else:
                    yield response
                    return
        raise MissingError(f"{url.host} redirects in a circle.")
