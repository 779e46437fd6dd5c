"""`claimrank matters`: listing, starting, saving and deleting them. The work inside one is in matter_work."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from plugin_api.cli import matter_work
from plugin_api.cli.matter_work import MatterArgument
from plugin_api.cli.options import FormatOption

UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url", metavar="URL", envvar="CLAIMRANK_URL", help="The server's address as browsers reach it."
    ),
]
PortOption = Annotated[int, typer.Option(envvar="CLAIMRANK_PORT", hidden=True)]


def register(app: typer.Typer) -> None:
    commands = typer.Typer(rich_markup_mode=None)
    commands.callback(invoke_without_command=True)(matters)
    commands.command()(new)
    matter_work.register(commands)
    for command in (rename, save, open_, delete):
        commands.command(command.__name__.rstrip("_"))(command)
    app.add_typer(commands, name="matters")


def matters(
    context: typer.Context, url: UrlOption = None, port: PortOption = 8000, format: FormatOption = "table"
) -> None:
    """List all matters with their links, or work on one.

    ID is a matter's id, its first characters or its link. Whoever has the whole id and can reach the server
    can open the matter.
    """
    context.obj = f"{(url or f'http://127.0.0.1:{port}').rstrip('/')}/#matter="
    if context.invoked_subcommand:
        return
    from plugin_api.cli.printing import inert
    from plugin_api.matters.listing import all_listed

    listed = all_listed()
    if format == "json":
        print(json.dumps([asdict(one) | {"link": context.obj + one.matter} for one in listed]))
        return
    for one in listed:
        print(inert(" · ".join(filter(None, (one.name or "(no name)", one.client)))))
        counts = f"searches {one.searches}, watched {one.watched}, new hits {one.new}"
        print(f"  changed {one.changed[:10]}; {counts}" if one.changed else f"  {one.problem}")
        print(f"  {context.obj}{one.matter}")
    if not listed:
        print("There are no matters yet. Start one on the page, or with `claimrank matters new NAME`.")


def new(
    context: typer.Context,
    name: Annotated[str, typer.Argument(metavar="NAME", help="What to call it.")],
    client: Annotated[str, typer.Option(metavar="TEXT", help="The client's reference.")] = "",
) -> None:
    """Start a matter, and print its id."""
    from plugin_api.matters.entries import start

    _announce(start({"name": name, "client": client}), context)


def rename(matter: MatterArgument, name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Give a matter another name."""
    from plugin_api.matters import database, editing

    editing.set_facts(database.find(matter), name=name)


def save(
    matter: MatterArgument,
    out: Annotated[Path | None, typer.Option(metavar="F", help="Default: named after the matter.")] = None,
) -> None:
    """Save a whole matter to a file, with its private notes."""
    from plugin_api.matters import database, files
    from plugin_api.reports.files import write_private

    typer.echo(f"Wrote {write_private(files.save(database.find(matter)), out)}.", err=True)


def open_(context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Make a new matter from a saved file, and print its id."""
    from plugin_api.matters.files import restore_from

    _announce(restore_from(file), context)


def delete(
    matter: MatterArgument, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Erase a matter for good."""
    from plugin_api.cli.printing import inert
    from plugin_api.matters import database, listing

    id = database.find(matter)
    listed = listing.listed(id)
    name = (listed and listed.name) or id[: database.SHORT_ID]
    if not yes:
        typer.confirm(f"Erase “{inert(name)}” with all its searches and findings?", abort=True, err=True)
    database.delete(id)


def _announce(matter: str, context: typer.Context) -> None:
    print(matter)
    typer.echo(f"Open it at {context.obj}{matter}", err=True)
