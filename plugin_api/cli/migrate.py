"""`claimrank migrate`."""

import time
from dataclasses import asdict

from indexer import migration
from indexer.errors import InputError
from indexer.memory import share_one_heap
from indexer.migration.copying import Progress
from plugin_api.cli.options import OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, tell

SECONDS_BETWEEN_LINES = 10


def migrate(store: OwnStoreOptions, format: FormatOption = "table") -> None:
    """Bring a store of an earlier format to the current one.

    The old data is untouched until the new is complete and counted. After an interruption, run it again.
    """
    settings = settings_from(store)
    if settings.store_fields:
        raise InputError("An index with a field map is only ever read, so it cannot be migrated.")
    share_one_heap()
    done = migration.migrate(settings.store, _Lines(), **settings.cluster_access())
    if format == "json":
        print_json({"migrated": bool(done)} | asdict(done or migration.Migrated(0, 0)))
    elif not done:
        print("The store has the current format already.")
    else:
        merged = f", which are {done.written:,} publications" if done.written < done.read else ""
        print(f"Migrated {done.read:,} records{merged}.")
        if done.old_index:
            print(f"The old index {done.old_index} is no longer used. Delete it when you like.")


class _Lines:
    """Progress in lines, not as a bar: a migration can take hours, and is often run with a log."""

    def __init__(self) -> None:
        self._last = -float("inf")

    def advanced(self, progress: Progress) -> None:
        if time.monotonic() - self._last > SECONDS_BETWEEN_LINES or progress.read == progress.total:
            self._last = time.monotonic()
            tell(f"{progress.read:,} of {progress.total:,} records copied")

    def merged(self, account: str) -> None:
        tell(f"merged: {account}")
