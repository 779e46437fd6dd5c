"""Preparing records in other processes. It is half of an import's work, and threads cannot share it."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, BrokenExecutor, Executor, Future, wait
from typing import Any

from indexer.ingest.batch import Documents
from indexer.records.patent import Patent
from indexer.stores.protocol import Prepared

# An import of less text is over before a process has started.
FIRST_CHARACTERS = 5_000_000
# A shorter record costs more to send than to prepare. A longer one would be held by both processes.
SENT_CHARACTERS = range(3_000, 10_000_000)


class Preparer:
    """It only saves time: the store itself prepares a record that has no document here."""

    def __init__(self, prepare: Callable[[Patent], Prepared]) -> None:
        self.paused = False
        self._prepare, self._characters = prepare, 0
        self._pool: Executor | None = None
        self._sent: dict[int, Future[dict[str, Any] | None]] = {}

    def add(self, patent: Patent, characters: int) -> None:
        if self.paused or characters not in SENT_CHARACTERS:
            return
        self._characters += characters
        if self._characters > FIRST_CHARACTERS:
            self._pool = self._pool or _worker_pool()
            try:
                self._sent[id(patent)] = self._pool.submit(_document, self._prepare, patent)
            except BrokenExecutor:
                self._sent.clear()

    def collect(self) -> Documents:
        """The documents of the records that were added since the last call."""
        sent, self._sent = self._sent, {}
        # When a worker is killed, Python 3.11 may leave a future that never ends.
        done, _ = wait(sent.values(), timeout=60, return_when=FIRST_EXCEPTION)
        return {
            key: future.result() for key, future in sent.items() if future in done and not future.exception()
        }

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)


def _worker_pool() -> Executor:
    """Up to one process a core. Each starts when there is work that the others cannot take."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    os.environ["PYTHONSAFEPATH"] = "1"  # no module in the working folder stands in for Python's own
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_follow_parent)


def _document(prepare: Callable[[Patent], Prepared], patent: Patent) -> dict[str, Any] | None:
    return prepare(patent).document


def _follow_parent() -> None:
    """Ctrl-C is for the parent. A worker ends when the parent does, even after `kill -9`."""
    from multiprocessing import parent_process

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
