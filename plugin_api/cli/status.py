"""`claimrank status`."""

from contextlib import closing
from datetime import date
from itertools import groupby

from indexer.errors import EmptyStoreError
from indexer.stores.coverage import coverage_report
from indexer.stores.protocol import StoreStatus
from plugin_api.cli.options import StoreOptions, settings_from
from plugin_api.cli.output import FormatOption, print_facts, print_json, tell


def status(store: StoreOptions, format: FormatOption = "table") -> None:
    """Show what the store holds: by office, kind and year, without full text, and which weeks are missing."""
    try:
        with closing(settings_from(store).open_store()) as opened:
            report = coverage_report(opened.status())
    except EmptyStoreError as error:
        tell(str(error))
        report = coverage_report(StoreStatus("", 0, 0, 0)) | {"engine": None, "format_version": None}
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


def _gaps(days: list[str]) -> str:
    def run_of(numbered: tuple[int, str]) -> int:
        return date.fromisoformat(numbered[1]).toordinal() - 7 * numbered[0]

    runs = [[day for _, day in run] for _, run in groupby(enumerate(days), run_of)]
    spans = [run[0] if len(run) == 1 else f"{run[0]} to {run[-1]}" for run in runs]
    earlier = f"{len(spans) - 10} earlier gaps, " * (len(spans) > 10)
    return f"{len(days):,} ({earlier}{', '.join(spans[-10:])})" if days else "none"
