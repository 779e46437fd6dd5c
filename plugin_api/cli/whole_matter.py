"""The commands of `claimrank matters` that start, print, save or open a whole matter."""

from collections.abc import Iterator
from pathlib import Path
from textwrap import shorten
from typing import Annotated

import typer

from plugin_api.cli.matters import MatterArgument, who_opens
from plugin_api.cli.output import FormatOption, print_json, tell
from plugin_api.matters import database, entries, files, listing, suggestions
from plugin_api.matters.history import history
from plugin_api.matters.table import Entries, StoredEntry
from plugin_api.reports.files import write_private
from plugin_api.reports.inert import inert

OwnerOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The person who owns it. Default: it opens by its link.")
]


def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    client: Annotated[str, typer.Option(metavar="TEXT", help="The client's reference.")] = "",
    owner: OwnerOption = None,
) -> None:
    """Start a matter, and print its id."""
    _announce(entries.start({"name": name, "client": client}, owner), context)


def show(matter: MatterArgument, format: FormatOption = "table") -> None:
    """Print a matter's facts, searches, marks, suggestions and new hits."""
    id = database.find(matter)
    if format == "json":
        print_json(entries.read(id), indent=2)
        return
    with database.reading(id) as stored:
        lines = list(_lines(stored))
    if listed := listing.listed(id):
        print(inert(f"{'opens':<13} {who_opens(listed)}"))
    for line in lines:
        print(inert(line))


def save(
    matter: MatterArgument,
    out: Annotated[Path | None, typer.Option(metavar="F", help="Default: named after the matter.")] = None,
) -> None:
    """Save a whole matter to a file, with its private notes."""
    tell(f"Wrote {write_private(files.save(database.find(matter)), out)}.")


def open_(
    context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")], owner: OwnerOption = None
) -> None:
    """Make a new matter from a saved file, and print its id."""
    _announce(files.restore_from(file, owner), context)


def _announce(matter: str, context: typer.Context) -> None:
    print(matter)
    tell(f"Open it at {context.obj}{matter}")


def _lines(stored: Entries) -> Iterator[str]:
    subject = "patent" if stored.get("source") == "patent" else "claim"
    for kind in ("name", "client", "searcher", subject, "claim_number", "before", "summary", "notes"):
        if text := stored.get(kind):
            note = "(suggested) " * stored.row((kind,)).suggested
            yield f"{kind.replace('_', ' '):<13} {note}{shorten(text, 300, placeholder=' …')}"
    if wordings := stored.since(0, ["wording"]):
        yield from ("", "Earlier wordings")
    for row in wordings:
        was = (
            shorten(row.value["text"], 300, placeholder=" …"),
            row.value["before"],
            row.by and f"replaced by {row.by}",
        )
        yield f"  {row.key[1]:<4} {' · '.join(filter(None, was))}"
    yield from ("", "Searches")
    for name, run in history(stored).items():
        asked = (run.claim and shorten(run.claim, 60, placeholder=" …"), run.query, *run.filters)
        states = ("watched" * bool(stored.get("watched", name)), "unfinished" * (not run.final))
        about = " · ".join(filter(None, (*asked, *states, run.by)))
        count = f"{run.matched:>9,} matched" if run.shown is None else f"{run.shown:>9,} listed "
        yield f"  {name:<4} {run.at.astimezone():%Y-%m-%d %H:%M} {count}  {about}"
    yield from ("", "Marks")
    for (document,), mark in stored.of_kind("mark").items():
        category = stored.row(("category", document))
        letter = (not category.suggested and category.value) or " "
        note = "(suggested) " * stored.row(("mark", document)).suggested
        yield f"  {document:<18} {mark['mark']:<8} {letter}  {note}{mark['title']}"
    if waiting := suggestions.waiting(stored):
        yield from ("", "Suggested by an assistant, for `claimrank matters confirm` or `reject`")
        yield from (f"  {_suggestion(row)}" for row in waiting)
    if new := stored.of_kind("new"):
        yield from ("", "New hits")
        yield from (f"  {name:<4} {document:<18} {hit['title']}" for (name, document), hit in new.items())


def _suggestion(row: StoredEntry) -> str:
    """In full, since it is to be confirmed from this."""
    kind, *about = row.key[:3]
    value = row.value["mark"] if kind == "mark" else row.value
    text = " ".join(map(str, value.values())) if kind == "citation" else value
    return f"{' · '.join((*about, kind.replace('_', ' ')))}: {text}"
