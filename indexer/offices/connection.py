"""Polite HTTP: one request at a time, with retries, and a key that goes to its own host only."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import TypeVar

import httpx

from indexer.errors import FetchError

T = TypeVar("T")

ATTEMPTS = 5
FIRST_WAIT = 5.0
LONGEST_WAIT = 900.0


class MissingError(FetchError):
    """The office does not have this file, or will not give it. Others may still come."""


class RefusedError(FetchError):
    """The office refuses this client for now, so asking for another file would be pointless and rude."""


class _BusyError(Exception):
    def __init__(self, response: httpx.Response) -> None:
        super().__init__(f"HTTP {response.status_code}")
        self.limited = response.status_code == 429
        self.wait = _seconds(response.headers.get("retry-after", ""))


class Connection:
    def __init__(self, base: str, *, key: dict[str, str] | None = None, pause: float = 0) -> None:
        self.base, self._key, self._pause, self._last = base.rstrip("/"), key or {}, pause, 0.0
        self._client = httpx.Client(timeout=60, headers={"User-Agent": "claimrank"})

    def close(self) -> None:
        self._client.close()

    def text(self, path: str, **query: str | int) -> str:
        url = httpx.URL(f"{self.base}/{path}", params=query or None)

        def attempt() -> str:
            with self._get(url, {}) as response:
                response.read()
                return response.text

        return self._retried(attempt, url)

    def save(self, address: str, path: Path, limit: int) -> None:
        """Goes on from the bytes that an earlier attempt or run left. `path` appears only when whole."""
        url, part = httpx.URL(address), path.with_name(f"{path.name}.part")

        def attempt() -> None:
            have = part.stat().st_size if part.exists() else 0
            headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={have}-"} if have else {})
            with self._get(url, headers) as response:
                if response.status_code == 416:
                    part.unlink()
                    raise _BusyError(response)
                with part.open("ab" if response.status_code == 206 else "wb") as file:
                    for chunk in response.iter_bytes():
                        if file.write(chunk) and file.tell() > limit:
                            part.unlink()
                            raise MissingError(f"the download is larger than the limit of {limit:,} bytes.")

        self._retried(attempt, url)
        part.replace(path)

    def _retried(self, attempt: Callable[[], T], url: httpx.URL) -> T:
        tries = 0
        while True:
            try:
                return attempt()
            except (httpx.HTTPError, _BusyError) as error:
                tries += 1
                busy = error if isinstance(error, _BusyError) else None
                wait = busy.wait if busy and busy.wait is not None else FIRST_WAIT * 2 ** (tries - 1)
                if tries == ATTEMPTS or wait > LONGEST_WAIT:
                    kind = RefusedError if busy and (busy.limited or wait > LONGEST_WAIT) else FetchError
                    cause = str(error) or type(error).__name__
                    raise kind(f"{url.host} failed ({cause}). Rerun later; what is done is kept.") from None
                time.sleep(wait)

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
                    raise RefusedError(f"{url.host} refused the request (HTTP {status}). {advice}")
                elif status not in (200, 206) and not (status == 416 and "Range" in headers):
                    raise MissingError(f"{url.host} answered HTTP {status} for {url.path}.")
                else:
                    yield response
                    return
        raise MissingError(f"{url.host} redirects in a circle.")


def _seconds(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(
            0, (parsedate_to_datetime(retry_after).astimezone(UTC) - datetime.now(UTC)).total_seconds()
        )
    except ValueError:
        return None
