"""`claimrank fetch`."""

from contextlib import ExitStack, closing, suppress
from datetime import date
from typing import Annotated, Literal

import typer
from filelock import FileLock, Timeout

from indexer.errors import EmptyStoreError, FetchError, InputError
from indexer.memory import share_one_heap
from indexer.offices.connection import Access, OfficeConnection
from indexer.offices.cpc import URL, fetch_scheme, newest_title_list
from indexer.offices.fetching import Fetch, still_to_get
from indexer.offices.ledger import Ledger
from indexer.offices.office import Download, Office
from indexer.offices.selection import ClassSelection
from indexer.records.dates import parse_date
from plugin_api.cli.by_number import fetch_patents
from plugin_api.cli.embedding import NoVectorsOption, embed_after_import
from plugin_api.cli.loading import reporting
from plugin_api.cli.options import OwnStoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, print_json, tell, warn
from plugin_api.offices import USPTO_KEY, OfficeSettings, ledger_path
from plugin_api.reports.inert import inert
from plugin_api.resources import Resources


def fetch(
    *,
    name: Annotated[Literal["patent", "uspto", "epo", "cpc"], typer.Argument(metavar="patent|uspto|epo|cpc")],
    numbers: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[NUMBER]...", help="For `patent`: numbers, files of them, or - for standard input."
        ),
    ] = None,
    cited: Annotated[
        bool, typer.Option("--cited", help="For `patent`: also get the patents that they cite.")
    ] = False,
    no_drawings: Annotated[
        bool, typer.Option("--no-drawings", help="For `patent`: leave the drawings out.")
    ] = False,
    since: Annotated[
        str | None,
        typer.Option(metavar="DATE", help="The first publication day; or go on from the last fetch."),
    ] = None,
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
    """Download and index publications. A rerun gets only what is new or corrected.

    `fetch patent` gets single publications of any office by their numbers, with their drawings.
    `fetch uspto` and `fetch epo` get all of an office's grants and applications, week by week.
    `fetch cpc` loads the class scheme.

    The USPTO needs a key in CLAIMRANK_USPTO_API_KEY. The EPO's Open Patent Services, for other offices
    and for families, need CLAIMRANK_OPS_KEY and CLAIMRANK_OPS_SECRET.
    """
    if name != "patent" and (numbers or cited or no_drawings):
        raise InputError("Numbers, --cited and --no-drawings are for `claimrank fetch patent`.")
    if name in ("patent", "cpc") and (since or until or ipc or cpc):
        raise InputError(f"`fetch {name}` takes no dates or classes; leave them out.")
    if name == "patent" and dry_run:
        raise InputError("`fetch patent` has no --dry-run: only the offices know what there is.")
    offices = OfficeSettings.with_mirror(url)
    if name == "cpc":
        _fetch_scheme(offices.access(name), dry_run, format)
        return
    share_one_heap()
    with Resources(settings_from(store)) as resources:
        if name == "patent":
            failed = fetch_patents(
                resources,
                offices,
                numbers or [],
                format,
                cited=cited,
                drawings=not no_drawings,
                vectors=not no_vectors,
            )
        else:
            selection = ClassSelection(ipc or (), cpc or ())
            failed = _fetch_weeks(resources, offices, name, _period(since, until), selection, dry_run, format)
            # All that lack a vector, since a rerun does not meet the records of a run that was killed.
            if not (no_vectors or dry_run):
                embed_after_import(resources, None)
    if failed:
        raise typer.Exit(1)


def _period(since: str | None, until: str | None) -> tuple[date | None, date]:
    first, last = parse_date(since) if since else None, parse_date(until) if until else date.today()
    if first and first > last:
        raise InputError(f"--since {first} is after {f'--until {last}' if until else 'today'}.")
    return first, last


def _fetch_weeks(
    resources: Resources,
    offices: OfficeSettings,
    name: str,
    period: tuple[date | None, date],
    selection: ClassSelection,
    dry_run: bool,
    format: str,
) -> bool:
    """Says whether anything failed."""
    office: Office | None = offices.epo() if name == "epo" else offices.uspto()
    if not office:
        raise InputError(f"Set {USPTO_KEY} to your API key for the USPTO's Open Data Portal.")
    (since, last), folder = period, offices.access(name).folder
    with ExitStack() as stack:
        stack.enter_context(closing(office.connection))
        try:
            stack.enter_context(FileLock(folder / "lock", timeout=0))
        except Timeout:
            raise FetchError(
                f"Another `claimrank fetch {name}` is running; the office allows only one."
            ) from None
        opened = None
        with suppress(EmptyStoreError):
            opened = resources.open_store(create=bool(since) and not dry_run)
        ledger = Ledger(
            ledger_path(resources.settings.store, name), lambda ids: bool(opened and opened.resolve(ids))
        )
        if not (first := since or (opened and ledger.reached(selection.covered_by))):
            raise InputError(
                "Give the first publication day, as in --since 2026-01-01. "
                "Later fetches of the same classes into this store go on from there."
            )
        listed = office.downloads(first, last)
        pending = still_to_get(listed, selection, ledger)
        warn(selection.notes)
        if not listed:
            tell(f"The {name.upper()} lists nothing from {first} to {last}.")
        if dry_run or not opened:
            _print_plan(office, pending, format)
            return False
        with reporting(sum(download.size for download in pending), format) as (advance, record, summary):
            for result in Fetch(office, opened, selection, ledger, folder).run(first, listed, advance):
                record(result)
    return bool(summary.failures)


def _fetch_scheme(access: Access, dry_run: bool, format: str) -> None:
    with closing(OfficeConnection(URL, access)) as site:
        address = newest_title_list(site)
        loaded = {} if dry_run else {"classes": fetch_scheme(site, address)}
    print_facts({"title_list": address, **loaded}, format)


def _print_plan(office: Office, pending: list[Download], format: str) -> None:
    size, estimated = sum(download.size for download in pending), not office.weekly_files
    if format == "json":
        files = [{"name": d.name, "published": str(d.published), "bytes": d.size} for d in pending]
        print_json({"files": len(pending), "bytes": size, "estimated": estimated, "downloads": files})
        return
    for download in () if estimated else pending:
        print(inert(f"{download.published}  {download.name:<20}{download.size:>14,}"))
    print(f"{len(pending):,} files, {'about ' * estimated}{size:,} bytes to download.")
