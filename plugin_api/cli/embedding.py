"""`claimrank embed`, and the same step at the end of `index` and `fetch`."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Annotated

import typer

from plugin_api.cli.options import DeviceOption, StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, progress_bar, tell, warn
from plugin_api.embedding import Progress, embed_all, embed_imported, without_vector
from plugin_api.resources import Resources

NoVectorsOption = Annotated[
    bool, typer.Option("--no-vectors", help="Load for words alone. `claimrank embed` adds the vectors later.")
]
SECONDS_BETWEEN_LINES = 10


def embed(store: StoreOptions, device: DeviceOption = None, format: FormatOption = "table") -> None:
    """Make the vectors that are missing or outdated. If it is stopped, a rerun goes on from there."""
    with Resources(settings_from(store, device=device)) as resources:
        with _shown_progress() as progress:
            embedded = embed_all(resources, progress)
        print_facts({"embedded": embedded, "without_vector": without_vector(resources.store)}, format)


def embed_after_import(resources: Resources, ids: Iterable[str] | None) -> None:
    with _shown_progress() as progress:
        warn(embed_imported(resources, ids, progress))


@contextmanager
def _shown_progress() -> Iterator[Progress]:
    """A bar in a terminal, and now and then a line in a log."""
    told = time.monotonic()

    def progress(done: int, total: int) -> None:
        nonlocal told
        update(completed=done, total=total)
        if not sys.stderr.isatty() and time.monotonic() - told > SECONDS_BETWEEN_LINES:
            tell(f"Embedded {done:,} of {total:,} records.")
            told = time.monotonic()

    with progress_bar("Embedding; words already find the records") as update:
        yield progress
