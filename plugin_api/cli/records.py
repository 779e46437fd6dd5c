"""`claimrank show`, `status`, `export` and `delete`."""

import json
import re
import sys
from contextlib import closing
from datetime import date
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from indexer.errors import EmptyStoreError, NotFoundError
from plugin_api.cli.options import (
    FieldsOption,
    FormatOption,
    StoreCaOption,
    StoreOption,
    print_facts,
    settings_from,
)

if TYPE_CHECKING:
    from indexer.stores.protocol import Stored


def register(app: typer.Typer) -> None:
    for command in (show, status, export, delete):
        app.command()(command)


def show(
    id: Annotated[
        str, typer.Argument(metavar="ID", help="In any usual spelling, with or without a kind code.")
    ],
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Print one stored publication."""
    from plugin_api.records import publications

    with closing(settings_from(store=store, store_ca=store_ca, store_fields=fields).open_store()) as opened:
        stored, *others = publications(id, opened)
    if others:
        print(f"Also stored: {', '.join(other.patent.id for other in others)}.", file=sys.stderr)
    if format == "json":
        sys.stdout.buffer.write(stored.patent.to_json().encode() + b"\n")
    else:
        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", " ", "\n".join(_page(stored))))


def _page(stored: "Stored") -> list[str]:
    from indexer.records.numbers import printed_application
    from indexer.records.scheme import titles

    patent = stored.patent
    facts = patent.model_dump(
        exclude={"id", "title", "abstract", "claims", "description", "sources", "origin", "extra"}
    )
    if not patent.english:
        facts["language"] += " (not assessed: the default model reads English)"
    facts["application"] = printed_application(patent.application or "")
    for link in facts["related"]:
        link["number"] = printed_application(link["number"])
    named = titles([*patent.ipc, *patent.cpc])
    for scheme in ("ipc", "cpc"):
        facts[scheme] = [f"{code} ({named[code]})" if code in named else code for code in facts[scheme]]
    facts["extra"] = patent.extra and json.dumps(patent.extra, ensure_ascii=False)
    facts["pieces"] = len(stored.pieces) or "none: only the title is stored"
    lines = [f"{patent.id}  {patent.title}", ""]
    for name, value in facts.items():
        items = value if isinstance(value, list) else [value]
        texts = [
            " ".join(str(v) for v in i.values() if v) if isinstance(i, dict) else str(i) for i in items if i
        ]
        if texts:
            lines.append(f"{name.replace('_', ' '):<16}{'; '.join(texts)}")
    description = [f"[{p.number}] {p.text}" if p.number else p.text for p in patent.description]
    for heading, texts in (
        ("Abstract", [patent.abstract]),
        ("Claims", patent.claims),
        ("Description", description),
    ):
        if any(texts):
            lines += ["", heading, "", "\n\n".join(texts)]
    return lines


def status(
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Show what the store holds: by office, kind and year, without full text, and which weeks are missing."""
    from indexer.stores.coverage import coverage_report
    from indexer.stores.protocol import StoreStatus

    try:
        with closing(
            settings_from(store=store, store_ca=store_ca, store_fields=fields).open_store()
        ) as opened:
            report = coverage_report(opened.status())
    except EmptyStoreError as error:
        print(error, file=sys.stderr)
        report = coverage_report(StoreStatus("", 0, 0, 0)) | {"engine": None, "format_version": None}
    if format == "json":
        print(json.dumps(report))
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


def export(
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: Annotated[Literal["json"], typer.Option(help="JSON Lines is the only format.")] = "json",
) -> None:
    """Write every record to standard output as JSON Lines, which `index` reads back unchanged."""
    with closing(settings_from(store=store, store_ca=store_ca, store_fields=fields).open_store()) as opened:
        for patent in opened.scan():
            sys.stdout.buffer.write(patent.to_json().encode() + b"\n")
        sys.stdout.buffer.flush()


def delete(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
    format: FormatOption = "table",
) -> None:
    """Remove publications from the store."""
    from plugin_api.records import ids_to_delete

    with closing(settings_from(store=store, store_ca=store_ca, store_fields=fields).open_store()) as opened:
        found = ids_to_delete(opened, ids)
        deleted = opened.delete(sorted(set(found.values())))
    missing = [id for id in ids if id not in found]
    facts: dict[str, Any] = {"deleted": deleted, "missing": missing}
    print(json.dumps(facts) if format == "json" else f"{deleted:,} deleted.")
    if missing:
        raise NotFoundError(f"Not in the store: {', '.join(missing)}.")
