"""The commands of `claimrank matters` that work inside one matter."""

import os
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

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
    from plugin_api.matters.files import File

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
    from indexer.records.dates import parse_date
    from plugin_api.matters import database, entries

    text = claim_text(claim, claim_file)
    if text and patent:
        raise InputError("Give a claim or a patent, not both.")
    if claim_number and claim_number != "all" and not claim_number.isdecimal():
        raise InputError("--claim-number takes a number or all.")
    facts = {
        "source": "patent" if patent else "claim" if text else None,
        "claim": text,
        "patent": patent,
        "claim_number": claim_number,
        "before": before and str(parse_date(before)),
        "client": client,
        "searcher": searcher,
        "summary": summary,
        "notes": notes,
    }
    if not (given := {(kind,): value or None for kind, value in facts.items() if value is not None}):
        raise InputError("Give something to set, such as --claim-file or --before.")
    entries.overwrite(database.find(matter), dict(given.items()))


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
    from plugin_api.matters import database, entries
    from plugin_api.records import look_up

    id = database.find(matter)
    with database.reading(id) as stored:
        marks, new = stored.of_kind("mark"), stored.keys_of("new")
    values: dict[database.Key, Any] = {}
    with Searcher(settings_from(store=store, store_ca=store_ca, store_fields=fields)) as searcher:
        for document in documents:
            # One that is marked already need not be in the store any more.
            if not (known := marks.get((document,))):
                patent = look_up(document, searcher.store).patent
                document, known = patent.id, marks.get((patent.id,), {"title": patent.title})
            values["mark", document] = None if as_ == "none" else known | {"mark": as_}
            given = {"category": category, "comment": comment}
            values |= {(kind, document): value or None for kind, value in given.items() if value is not None}
            values |= dict.fromkeys(key for key in new if key[2] == document)
    entries.overwrite(id, values)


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
    from plugin_api.matters import charting, database, entries

    id = database.find(matter)
    with Searcher(settings_from(store=store, store_ca=store_ca, store_fields=fields)) as searcher:
        cell = charting.cell_key(id, document, element, searcher.store)
    given = {"verdict": verdict, "remark": comment}
    values: dict[database.Key, Any] = {(kind, *cell): v or None for kind, v in given.items() if v is not None}
    if location or passage:
        values["citation", *cell, os.urandom(6).hex()] = {"location": location, "passage": passage}
    if not values:
        raise InputError("Give a --verdict, a --location, a --passage or a --comment.")
    entries.overwrite(id, values)


def watch(
    matter: MatterArgument,
    searches: Annotated[list[str], typer.Argument(metavar="SEARCH...", help="Such as S1.")],
    off: Annotated[bool, typer.Option("--off", help="Stop watching them.")] = False,
) -> None:
    """Mark searches as watched, so that `claimrank watch` runs them."""
    from plugin_api.matters import database, entries

    entries.overwrite(database.find(matter), {("watched", name.upper()): not off for name in searches})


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

    formats: tuple[ExportFormat, ...] = (list_,) if list_ else ("docx", "html", "xlsx", "csv")
    by_suffix = {f".{exports.extension(format)}": format for format in formats}
    if not (format := by_suffix.get(out.suffix.lower()) if out else formats[0]):
        raise InputError(f"--out must end in {' or '.join(by_suffix)}.")
    with Searcher(
        settings_from(store=store, store_ca=store_ca, store_fields=fields, model=model, device=device)
    ) as searcher:
        file = exports.export(database.find(matter), format, searcher)
    warn(file.warnings)
    write_private(file, out)


def write_private(file: "File", out: Path | None) -> None:
    """Only this user can read it. A full disk does not cost the file that was there."""
    path = out or Path(file.name)
    if not out and path.exists():
        raise InputError(f"{path} exists. Give it as --out to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as folder:
        draft = Path(folder, "draft")
        draft.touch(mode=0o600)
        draft.write_bytes(file.content)
        draft.replace(path)
    typer.echo(f"Wrote {path}.", err=True)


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
