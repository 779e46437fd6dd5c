"""`claimrank migrate`."""

import time
from dataclasses import asdict
from typing import Annotated

import typer

from indexer import migration
from indexer.errors import InputError
from indexer.memory import share_one_heap
from indexer.migration.copying import Progress
from plugin_api.cli.options import OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_json, tell

SECONDS_BETWEEN_LINES = 10


def migrate(
    store: OwnStoreOptions,
    delete_old: Annotated[
        bool, typer.Option("--delete-old", help="Delete the old data, which is otherwise kept.")
    ] = False,
    format: FormatOption = "table",
) -> None:
    """Bring a store of an earlier format to the current one.

    The old data stays until you give --delete-old. After an interruption, run it again.
    """
    settings = settings_from(store)
    if settings.store_fields:
        raise InputError("An index with a field map is only ever read, so it cannot be migrated.")
    share_one_heap()
    done = migration.migrate(settings.store, _Lines(), delete_old=delete_old, **settings.cluster_access())
    if format == "json":
        print_json(asdict(done))
        return
    if done.migrated:
        merged = f", which are {done.written:,} publications" if done.written < done.read else ""
        print(f"Migrated {done.read:,} records{merged}.")
    else:
        print("The store has the current format already.")
    if done.old_deleted:
        print(f"Deleted the old data in {done.old_index}.")
    elif done.old_index:
        print(f"The old data is kept in {done.old_index}. `claimrank migrate --delete-old` deletes it.")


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
