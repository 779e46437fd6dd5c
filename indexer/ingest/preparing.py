"""Parsing and preparing records on every core. Threads could not share this work."""

import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from typing import Any

from indexer.readers.entry import FileEntry
from indexer.records.language import foreign_language
from indexer.stores.protocol import Prepare

PreparedDocument = dict[str, Any] | None
"""What the store's `prepare` made of a record. With None, the store prepares it when it is written."""
_Pending = Future[tuple[FileEntry, PreparedDocument]]

# An import of less text is over before a process has started.
FIRST_CHARACTERS = 15_000_000
# A shorter record costs more to send than to prepare. A longer one would be held by both processes.
SENT_CHARACTERS = range(3_000, 10_000_000)
# Reading and preparing keep one core busy, and the engine another. With no third, sending only costs.
HAS_SPARE_CORE = (os.cpu_count() or 1) > 2
AHEAD_CHARACTERS = 20_000_000
# When a worker is killed, Python 3.11 may leave a future that never ends.
PATIENCE_SECONDS = 60


class Preparer:
    """The workers only save time. If one dies, the import goes on without them."""

    def __init__(self, prepare: Prepare | None, *, workers: bool = True) -> None:
        self.only_parse = False
        self.works_ahead = False
        """Whether what no worker has prepared is prepared here. If not, the store does it as it writes."""
        self._prepare, self._sendable = prepare, 0
        self._pool: ProcessPoolExecutor | None = None
        self._alone = not workers

    def run(self, entries: Iterable[FileEntry]) -> Iterator[tuple[FileEntry, PreparedDocument]]:
        """Each entry in turn, parsed and with its language."""
        ahead = deque[tuple[FileEntry, _Pending | None, int]]()
        held = 0
        for entry in entries:
            _set_language(entry)
            ahead.append((entry, self._send(entry, size := entry.size), size + 1000))
            held += size + 1000
            while ahead and (held > AHEAD_CHARACTERS or not (work := ahead[0][1]) or work.done()):
                entry, work, size = ahead.popleft()
                held -= size
                yield self._receive(entry, work)
        yield from (self._receive(entry, work) for entry, work, _ in ahead)

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(cancel_futures=True)

    def _send(self, entry: FileEntry, size: int) -> _Pending | None:
        prepare = None if self.only_parse else self._prepare
        if self._alone or size not in SENT_CHARACTERS or not (entry.unparsed or (prepare and HAS_SPARE_CORE)):
            return None
        self._sendable += size
        if self._sendable <= FIRST_CHARACTERS:
            return None
        try:
            with _safe_path():
                self._pool = self._pool or _worker_pool()
                return self._pool.submit(_work, entry, prepare)
        except BrokenExecutor:
            self._alone = True
            return None

    def _receive(self, entry: FileEntry, work: _Pending | None) -> tuple[FileEntry, PreparedDocument]:
        if work and not self._alone:
            try:
                return work.result(PATIENCE_SECONDS)
            except (BrokenExecutor, TimeoutError):
                self._alone = True
        return _work(entry, self._prepare if self.works_ahead and not self.only_parse else None)


def _work(entry: FileEntry, prepare: Prepare | None) -> tuple[FileEntry, PreparedDocument]:
    if entry.unparsed:
        _set_language(entry.parse())
    return entry, prepare(entry.patent).document if prepare and entry.patent else None


def _set_language(entry: FileEntry) -> None:
    """Where the file names none, stretches from all over the text that the model would read decide."""
    if (patent := entry.patent) and not patent.language:
        texts = [paragraph.text for paragraph in patent.description] or [patent.abstract, *patent.claims]
        texts = texts if any(texts) else [patent.title]
        patent.language = foreign_language(" ".join(text[:400] for text in texts[:: len(texts) // 8 + 1]))
        if patent.language == "zh" and patent.id.startswith("JP"):  # A short title may have no kana.
            patent.language = "ja"


@contextmanager
def _safe_path() -> Iterator[None]:
    """For a process that starts meanwhile, no module in the working folder stands in for Python's own."""
    before = os.environ.get("PYTHONSAFEPATH", "")
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        os.environ["PYTHONSAFEPATH"] = before  # empty counts as unset


def _worker_pool() -> ProcessPoolExecutor:
    """Up to one process a core. Each starts when there is work that the others cannot take."""
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_start_worker)


def _start_worker() -> None:
    """Ctrl-C is for the parent. A worker ends when the parent does, even after `kill -9`."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(0)

    gc.set_threshold(100_000)  # as the command does: a record makes thousands of objects, and no cycles
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
