"""The commands of `claimrank matters` that work inside one matter."""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from indexer.errors import InputError
from plugin_api.cli.claim_options import BeforeOption, ClaimFileOption, ClaimOption, PatentOption, claim_text
from plugin_api.cli.options import (
    DeviceOption,
    FieldsOption,
    FormatOption,
    ModelOption,
    StoreCaOption,
    StoreOption,
    settings_from,
)

if TYPE_CHECKING:
    from plugin_api.api.matters import ExportFormat
    from plugin_api.matters.database import Entries

MatterArgument = Annotated[
    str, typer.Argument(metavar="ID", help="The matter's id, its first characters or its link.")
]


def register(app: typer.Typer) -> None:
    for command in (set_, show, mark, finding, watch, export):
        app.command(command.__name__.rstrip("_"))(command)


def set_(
    matter: MatterArgument,
    claim: ClaimOption = None,
    claim_file: ClaimFileOption = None,
    patent: PatentOption = None,
    claim_number: Annotated[str | None, typer.Option(metavar="N|all", help="Which claims to chart.")] = None,
    before: BeforeOption = None,
    client: Annotated[str | None, typer.Option(metavar="TEXT", help="The client's reference.")] = None,
    searcher: Annotated[str | None, typer.Option(metavar="TEXT", help="Who signs the report.")] = None,
    summary: Annotated[str | None, typer.Option(metavar="TEXT", help="The report's conclusion.")] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Private; in no report.")] = None,
) -> None:
    """Set the claim and the date that a matter's report is about, and its other facts. "" clears one."""
    from plugin_api.matters import database, editing

    editing.set_facts(
        database.find(matter),
        claim=claim_text(claim, claim_file),
        patent=patent,
        claim_number=claim_number,
        before=before,
        client=client,
        searcher=searcher,
        summary=summary,
        notes=notes,
    )


def show(matter: MatterArgument, format: FormatOption = "table") -> None:
    """Print a matter's facts, searches, marks and new hits."""
    from plugin_api.cli.printing import inert
    from plugin_api.matters import database, entries

    id = database.find(matter)
    if format == "json":
        sys.stdout.buffer.write(entries.read(id).model_dump_json(indent=2).encode() + b"\n")
        return
    with database.reading(id) as stored:
        lines = list(_lines(stored))
    for line in lines:
        print(inert(line))


def mark(
    matter: MatterArgument,
    documents: Annotated[list[str], typer.Argument(metavar="DOCUMENT...")],
    as_: Annotated[
        Literal["relevant", "seen", "none"], typer.Option("--as", help="The report charts the relevant ones.")
    ] = "relevant",
    category: Annotated[Literal["X", "Y", "A"] | None, typer.Option(help="As in a search report.")] = None,
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="For the report.")] = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
) -> None:
    """Mark documents as relevant or seen. They then no longer count as new."""
    from plugin_api import Searcher
    from plugin_api.matters import database, editing

    id = database.find(matter)
    with Searcher(settings_from(store=store, store_ca=store_ca, store_fields=fields)) as searcher:
        editing.mark(id, documents, as_, searcher.open_store, category=category, comment=comment)


def finding(
    matter: MatterArgument,
    document: Annotated[str, typer.Argument(metavar="DOCUMENT", help="One that is marked relevant.")],
    element: Annotated[str, typer.Argument(metavar="ELEMENT", help="Its label in the chart, such as 1b.")],
    verdict: Annotated[
        Literal["disclosed", "partly disclosed", "not disclosed"] | None, typer.Option(help="Your verdict.")
    ] = None,
    location: Annotated[str, typer.Option(metavar="TEXT", help="Adds a citation: where it stands.")] = "",
    passage: Annotated[str, typer.Option(metavar="TEXT", help="Adds a citation: what it says.")] = "",
    comment: Annotated[str | None, typer.Option(metavar="TEXT", help="For the report.")] = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
) -> None:
    """Record what you found for one element in one document."""
    from plugin_api import Searcher
    from plugin_api.matters import database, editing

    id = database.find(matter)
    with Searcher(settings_from(store=store, store_ca=store_ca, store_fields=fields)) as searcher:
        editing.give_finding(
            id,
            document,
            element,
            searcher.store,
            verdict=verdict,
            location=location,
            passage=passage,
            comment=comment,
        )


def watch(
    matter: MatterArgument,
    searches: Annotated[list[str], typer.Argument(metavar="SEARCH...", help="Such as S1.")],
    off: Annotated[bool, typer.Option("--off", help="Stop watching them.")] = False,
) -> None:
    """Mark searches as watched, so that `claimrank watch` runs them."""
    from plugin_api.matters import database, editing

    editing.set_watched(database.find(matter), searches, watched=not off)


def export(
    matter: MatterArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="F", help="The report as .docx or .html, or the chart as .xlsx or .csv."),
    ] = None,
    list_: Annotated[
        Literal["marks", "searches"] | None, typer.Option("--list", help="Write this list instead, as CSV.")
    ] = None,
    model: ModelOption = None,
    device: DeviceOption = None,
    store: StoreOption = None,
    store_ca: StoreCaOption = None,
    fields: FieldsOption = None,
) -> None:
    """Write the report on the documents marked relevant. By default it is a Word file."""
    from plugin_api import Searcher
    from plugin_api.cli.printing import warn
    from plugin_api.matters import database, exports
    from plugin_api.reports.files import check_destination, write_private

    formats: tuple[ExportFormat, ...] = (list_,) if list_ else ("docx", "html", "xlsx", "csv")
    by_suffix = {f".{exports.extension(format)}": format for format in formats}
    if not (format := by_suffix.get(out.suffix.lower()) if out else formats[0]):
        raise InputError(f"--out must end in {' or '.join(by_suffix)}.")
    if out:
        check_destination(out)
    with Searcher(
        settings_from(store=store, store_ca=store_ca, store_fields=fields, model=model, device=device)
    ) as searcher:
        file = exports.export(database.find(matter), format, searcher)
    warn(file.warnings)
    typer.echo(f"Wrote {write_private(file, out)}.", err=True)


def _lines(entries: "Entries") -> Iterator[str]:
    from textwrap import shorten

    from plugin_api.matters.history import history

    subject = "patent" if entries.get("source") == "patent" else "claim"
    for kind in ("name", "client", "searcher", subject, "claim_number", "before", "summary", "notes"):
        if text := entries.get(kind):
            yield f"{kind.replace('_', ' '):<13} {shorten(text, 300, placeholder=' …')}"
    yield from ("", "Searches")
    for name, run in history(entries).items():
        asked = (run.claim and shorten(run.claim, 60, placeholder=" …"), run.query, *run.filters)
        states = ("watched" * bool(entries.get("watched", name)), "unfinished" * (not run.final))
        about = " · ".join(filter(None, (*asked, *states)))
        yield f"  {name:<4} {run.at.astimezone():%Y-%m-%d %H:%M} {run.matched:>9,} matched  {about}"
    yield from ("", "Marks")
    for (document,), mark in entries.of_kind("mark").items():
        category = entries.get("category", document) or " "
        yield f"  {document:<18} {mark['mark']:<8} {category}  {mark['title']}"
    if new := entries.of_kind("new"):
        yield from ("", "New hits")
        yield from (f"  {name:<4} {document:<18} {hit['title']}" for (name, document), hit in new.items())
