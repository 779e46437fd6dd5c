"""`claimrank fetch`."""

import hashlib
import os
from contextlib import ExitStack, closing, suppress
from datetime import date
from pathlib import Path
from typing import Annotated, Literal

import typer
from filelock import FileLock, Timeout
from platformdirs import user_data_path

from indexer.errors import EmptyStoreError, FetchError, InputError
from indexer.memory import share_one_heap
from indexer.offices.connection import OfficeConnection
from indexer.offices.cpc import URL, fetch_scheme, newest_title_list
from indexer.offices.epo import Epo
from indexer.offices.fetching import Fetch
from indexer.offices.ledger import Ledger
from indexer.offices.office import Download, Office
from indexer.offices.selection import ClassSelection
from indexer.offices.uspto import Uspto
from indexer.records.dates import parse_date
from plugin_api.cli.embedding import NoVectorsOption, embed_after_import
from plugin_api.cli.loading import reporting
from plugin_api.cli.options import OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, print_json, tell, warn
from plugin_api.resources import Resources


def fetch(
    *,
    name: Annotated[Literal["uspto", "epo", "cpc"], typer.Argument(metavar="uspto|epo|cpc")],
    since: Annotated[str | None, typer.Option(metavar="DATE", help="The first publication day.")] = None,
    until: Annotated[str | None, typer.Option(metavar="DATE", help="The last; today if left out.")] = None,
    ipc: Annotated[list[str] | None, typer.Option(metavar="CLASS", help="Keep this IPC class.")] = None,
    cpc: Annotated[list[str] | None, typer.Option(metavar="CLASS", help="Keep this CPC class.")] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the files and bytes still to get.")
    ] = False,
    url: Annotated[str | None, typer.Option(help="The address of a mirror of the office's API.")] = None,
    no_vectors: NoVectorsOption = False,
    store: OwnStoreOptions,
    format: FormatOption = "table",
) -> None:
    """Download and index an office's grants and applications. A rerun gets only what is new or corrected.

    The USPTO needs an API key in CLAIMRANK_USPTO_API_KEY. `fetch cpc` loads the class scheme instead.
    """
    if url and not url.startswith(("http://", "https://")):
        raise InputError("--url must begin with http:// or https://.")
    if name == "cpc":
        if since or until or ipc or cpc:
            raise InputError("`fetch cpc` loads the whole class scheme; leave out the dates and classes.")
        _fetch_scheme(url, dry_run, format)
        return
    if not since:
        raise InputError("Give the first publication day, as in --since 2026-01-01.")

    share_one_heap()
    first, last = parse_date(since), parse_date(until) if until else date.today()
    if first > last:
        raise InputError(f"--since {first} is after {f'--until {last}' if until else 'today'}.")
    selection = ClassSelection(ipc or (), cpc or ())
    settings = settings_from(store)
    office, folder = _office(name, url), user_data_path("claimrank") / "downloads" / name
    with ExitStack() as stack:
        stack.enter_context(closing(office.connection))
        try:
            stack.enter_context(FileLock(folder / "lock", timeout=0))
        except Timeout:
            raise FetchError(
                f"Another `claimrank fetch {name}` is running; the office allows only one."
            ) from None
        resources, opened = stack.enter_context(Resources(settings)), None
        with suppress(EmptyStoreError):
            opened = resources.open_store(create=not dry_run)
        ledger = Ledger(_ledger_path(settings.store, name), lambda ids: bool(opened and opened.resolve(ids)))
        listed = office.downloads(first, last)
        pending = [d for d in listed if not selection.covered_by(ledger.labels(d.key))]
        warn(selection.notes)
        if not listed:
            tell(f"The {name.upper()} lists nothing from {first} to {last}.")
        if dry_run or not opened:
            _print_plan(office, pending, format)
            return
        with reporting(sum(download.size for download in pending), format) as (advance, record, summary):
            for result in Fetch(office, opened, selection, ledger, folder).run(pending, advance):
                record(result)
        # All that lack a vector, since a rerun does not meet the records of a run that was killed.
        if not no_vectors:
            embed_after_import(resources, None)
    if summary.failures:
        raise typer.Exit(1)


def _fetch_scheme(url: str | None, dry_run: bool, format: str) -> None:
    with closing(OfficeConnection(url or URL)) as site:
        address = newest_title_list(site)
        loaded = {} if dry_run else {"classes": fetch_scheme(site, address)}
    print_facts({"title_list": address, **loaded}, format)


def _office(name: str, url: str | None) -> Office:
    if name == "epo":
        return Epo(url)
    key = os.environ.get("CLAIMRANK_USPTO_API_KEY", "").strip()
    if not key or not (key.isascii() and key.isprintable()):
        raise InputError("Set CLAIMRANK_USPTO_API_KEY to your API key for the USPTO's Open Data Portal.")
    return Uspto(key, url)


def _ledger_path(store: str, office: str) -> Path:
    """Inside an embedded store, so that it moves with it; for a cluster, in the user's data folder."""
    if "://" not in store:
        return Path(store).expanduser() / f"fetched-{office}.jsonl"
    address = hashlib.sha256(store.split("://")[1].rpartition("@")[2].rstrip("/").encode()).hexdigest()[:16]
    return user_data_path("claimrank") / "fetched" / f"{address}-{office}.jsonl"


def _print_plan(office: Office, pending: list[Download], format: str) -> None:
    size, estimated = sum(download.size for download in pending), not office.weekly_files
    if format == "json":
        files = [{"name": d.name, "published": str(d.published), "bytes": d.size} for d in pending]
        print_json({"files": len(pending), "bytes": size, "estimated": estimated, "downloads": files})
        return
    for download in () if estimated else pending:
        print(f"{download.published}  {download.name:<20}{download.size:>14,}")
    print(f"{len(pending):,} files, {'about ' * estimated}{size:,} bytes to download.")
