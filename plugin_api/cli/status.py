"""`claimrank status`."""

from contextlib import closing
from datetime import date
from typing import Annotated

import typer

from indexer.errors import EmptyStoreError, StoreError
from indexer.stores.checking import check_store
from indexer.stores.coverage import coverage_report, gap_in_words, gaps
from indexer.stores.protocol import StoreStatus
from plugin_api.cli.options import StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, print_json, progress_bar, tell, warn
from plugin_api.embedding import without_vector


def status(
    store: StoreOptions,
    check: Annotated[
        bool, typer.Option("--check", help="Read the whole store instead, and exit with 1 if it is damaged.")
    ] = False,
    format: FormatOption = "table",
) -> None:
    """Show what the store holds: by office, kind and year, without full text, and which weeks are missing."""
    if check:
        _check(store, format)
        return
    try:
        with closing(settings_from(store).open_store()) as opened:
            report = coverage_report(opened.status())
            report["with_drawings"] = opened.drawings.records()
            try:
                report["without_vector"] = without_vector(opened)
            except StoreError as error:
                warn([f"{error} Run `claimrank embed`."])
                report["without_vector"] = report["documents"]
    except EmptyStoreError as error:
        tell(str(error))
        nothing = {"engine": None, "format_version": None, "with_drawings": 0, "without_vector": 0}
        report = coverage_report(StoreStatus("", 0, 0, 0)) | nothing
    if format == "json":
        print_json(report)
        return
    rows, missing = report.pop("coverage"), report.pop("missing_weeks")
    print_facts({name: value for name, value in report.items() if value is not None}, format)
    if rows:
        print("\noffice  kind  year    documents  without full text")
    for row in rows:
        office, kind, year = row["office"] or "other", row["kind"] or "-", row["year"] or "-"
        print(f"{office:<8}{kind:<6}{year:<4}{row['documents']:>13,}{row['without_full_text']:>19,}")
    for series, days in missing.items():
        print(f"\nMissing weeks, {series}: {_gaps(days)}")


def _check(store: StoreOptions, format: str) -> None:
    with progress_bar("Checking") as update:
        faults = check_store(settings_from(store).open_store, lambda n, of: update(completed=n, total=of))
    if format == "json":
        print_json({"ok": not faults, "faults": [fault._asdict() for fault in faults]})
    elif not faults:
        print("No damage was found.")
    for fault in faults:
        tell(f"claimrank: {fault.message}")
    if faults:
        raise typer.Exit(1)


def _gaps(days: list[str]) -> str:
    spans = list(map(gap_in_words, gaps(map(date.fromisoformat, days))))
    earlier = f"{len(spans) - 10} earlier gaps, " * (len(spans) > 10)
    return f"{len(days):,} ({earlier}{', '.join(spans[-10:])})" if days else "none"
