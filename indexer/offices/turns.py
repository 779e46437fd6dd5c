"""One call at a time to an office, among all the threads and processes that share a data folder."""

import json
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from indexer.errors import BlockedError


class Turns:
    def __init__(self, folder: Path, longest_wait: float) -> None:
        self._folder, self._longest_wait = folder, longest_wait
        self._times = folder / "next-calls.json"

    @contextmanager
    def taken(self, service: str) -> Iterator[None]:
        """Waits for the other callers, and then until the service may be called again."""
        with ExitStack() as stack:
            try:
                # Whoever waits holds the first lock, so a long run cannot take every turn.
                with FileLock(self._folder / "waiting.lock", self._longest_wait):
                    stack.enter_context(FileLock(self._folder / "calling.lock", self._longest_wait))
            except Timeout:
                raise BlockedError("Another fetch is using this office. Try again later.") from None
            except OSError as error:
                raise BlockedError(f"{self._folder} cannot be written ({error.strerror}).") from None
            if (wait := self._read().get(service, 0) - time.time()) > self._longest_wait:
                raise BlockedError(f"The office throttles us for {wait:,.0f} s more. Try again then.")
            time.sleep(max(0, wait))
            yield

    def put_off(self, waits: dict[str, float]) -> None:
        """During a turn: so many seconds must pass before each of these services is called."""
        now = time.time()
        times = {service: at for service, at in self._read().items() if at > now}
        times |= {service: max(now + wait, times.get(service, 0)) for service, wait in waits.items()}
        self._times.write_text(json.dumps(times))

    def _read(self) -> dict[str, float]:
        with suppress(FileNotFoundError, ValueError):
            return dict(json.loads(self._times.read_bytes()))
        return {}
