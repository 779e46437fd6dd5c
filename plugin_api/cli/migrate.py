"""`claimrank migrate`."""

import json
import sys
import time
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from indexer.errors import InputError
from plugin_api.cli.options import FieldsOption, FormatOption, StoreCaOption, StoreOption, settings_from

if TYPE_CHECKING:
    from indexer.migration.copying import Progress

SECONDS_BETWEEN_LINES = 10


def register(app: typer.Typer) -> None:
    app.command()(migrate)


def migrate(
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Bring a store of an earlier format to the current one.

    The old data is untouched until the new is complete and counted. After an interruption, run it again.
    """
    from indexer import migration
    from indexer.memory import share_one_heap

    settings = settings_from(store=store, store_ca=store_ca, store_fields=fields)
    if settings.store_fields:
        raise InputError("An index with a field map is only ever read, so it cannot be migrated.")
    share_one_heap()
    done = migration.migrate(settings.store, _Lines(), **settings.cluster_access())
    if format == "json":
        print(json.dumps({"migrated": bool(done)} | asdict(done or migration.Migrated(0, 0))))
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

    def advanced(self, progress: "Progress") -> None:
        if time.monotonic() - self._last > SECONDS_BETWEEN_LINES or progress.read == progress.total:
            self._last = time.monotonic()
            print(f"{progress.read:,} of {progress.total:,} records copied", file=sys.stderr)

    def merged(self, account: str) -> None:
        print(f"merged: {''.join(filter(str.isprintable, account))}", file=sys.stderr)
