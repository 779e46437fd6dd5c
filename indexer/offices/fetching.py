"""Download what a store does not have yet, and index it."""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from indexer.errors import BlockedError, FetchError, MissingError
from indexer.ingest.pipeline import ingest
from indexer.ingest.report import ImportResult
from indexer.offices.ledger import Ledger
from indexer.offices.office import Download, Office
from indexer.offices.selection import EVERYTHING, ClassSelection
from indexer.readers.entry import FileEntry
from indexer.readers.files import read_stream
from indexer.readers.options import ReadOptions
from indexer.stores.writing import Store

DOCUMENTS_PER_COMMIT = 200
FAILURES_IN_A_ROW = 3


def still_to_get(listed: Sequence[Download], selection: ClassSelection, ledger: Ledger) -> list[Download]:
    return [download for download in listed if not selection.covered_by(ledger.labels(download.key))]


class Fetch:
    def __init__(
        self, office: Office, store: Store, selection: ClassSelection, ledger: Ledger, folder: Path
    ) -> None:
        """`folder` holds the office's downloads until they are indexed."""
        self._office, self._store, self._selection, self._ledger = office, store, selection, ledger
        self._folder, self._failures = folder, 0

    def run(
        self, since: date, listed: Sequence[Download], progress: Callable[[int], None]
    ) -> Iterator[ImportResult]:
        """Notes in the ledger where the next fetch is to go on: at the first file that is still lacking."""
        selection, ledger = self._selection, self._ledger
        ledger.reach(since, selection.labels)
        try:
            yield from self._get(still_to_get(listed, selection, ledger), progress)
        finally:
            if listed:
                newest = listed[-1].published - self._office.corrected_within
                lacking = [download.published for download in still_to_get(listed, selection, ledger)]
                ledger.reach(max(since, min([newest, *lacking])), selection.labels)

    def _get(self, downloads: Sequence[Download], progress: Callable[[int], None]) -> Iterator[ImportResult]:
        step = 1 if self._office.weekly_files else DOCUMENTS_PER_COMMIT
        done = 0
        for start in range(0, len(downloads), step):
            arrived, stop = [], None
            for download in downloads[start : start + step]:
                try:
                    self._download(download)
                    arrived.append(download)
                    self._failures = 0
                except FetchError as error:
                    self._failures += not isinstance(error, MissingError)
                    if isinstance(error, BlockedError) or self._failures == FAILURES_IN_A_ROW:
                        stop = error
                        break
                    yield ImportResult(download.name, None, "failed", str(error))
                progress(done := done + download.size)
            if arrived:
                yield from self._index(arrived)
            if stop:
                raise stop

    def _path(self, download: Download) -> Path:
        """A name for each version, so that a download never resumes into another's bytes."""
        version = hashlib.sha256(download.version.encode()).hexdigest()[:8]
        return self._folder / f"{version}-{download.name}"

    def _download(self, download: Download) -> None:
        if not (path := self._path(download)).exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            self._office.save(download, path)

    def _index(self, downloads: list[Download]) -> Iterator[ImportResult]:
        failed: set[str] = set()
        ids: list[str] = []
        weekly = self._office.weekly_files
        for result in ingest(self._store, (entry for d in downloads for entry in self._entries(d))):
            if result.outcome == "failed":
                failed.update(d.name for d in downloads if result.place.startswith(d.name))
                if weekly:
                    kept = self._path(downloads[0])
                    result = replace(result, reason=f"{result.reason} The file is kept as {kept}.")
            elif result.outcome != "skipped" and result.id:
                ids = [*ids[-9:], result.id]
            yield result
        # A single document is cheap to ask for again. A week's bad document would be as bad next time, and
        # the office limits how often a week may be downloaded, so that file is kept instead.
        done = [download.key for download in downloads if weekly or download.name not in failed]
        self._ledger.add(done, self._selection.labels, ids)
        for download in downloads:
            if not (weekly and download.name in failed):
                self._path(download).unlink()

    def _entries(self, download: Download) -> Iterator[FileEntry]:
        options = ReadOptions(unparsed=self._selection.labels == [EVERYTHING])
        with self._path(download).open("rb") as file:
            for entry in read_stream(file, download.name, options):
                if entry.patent and not self._selection.keeps(entry.patent):
                    entry.patent, entry.skipped, entry.reason = None, True, "outside the classes"
                yield entry
