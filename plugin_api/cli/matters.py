"""`claimrank matters`: listing, starting, saving and deleting them. The work inside one is in matter_work."""

import json
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any

import typer

from indexer.errors import InputError, NotFoundError
from plugin_api.cli import matter_work
from plugin_api.cli.matter_work import MatterArgument, write_private
from plugin_api.cli.options import FormatOption

UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url", metavar="URL", envvar="CLAIMRANK_URL", help="The server's address as browsers reach it."
    ),
]
PortOption = Annotated[int, typer.Option(envvar="CLAIMRANK_PORT", hidden=True)]

MAX_FILE_BYTES = 100_000_000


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
    from plugin_api.matters.database import all_matters

    listed = [facts | {"link": context.obj + id} for id in all_matters() if (facts := _facts(id))]
    if format == "json":
        print(json.dumps(listed))
        return
    for facts in listed:
        print(inert(" · ".join(filter(None, (facts["name"] or "(no name)", facts["client"])))))
        counts = f"searches {facts['searches']}, watched {facts['watched']}, new hits {facts['new']}"
        print(f"  {facts['problem']}" if facts["problem"] else f"  changed {facts['changed'][:10]}; {counts}")
        print(f"  {facts['link']}")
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
    from plugin_api.matters import database, entries

    entries.overwrite(database.find(matter), {("name",): name})


def save(
    matter: MatterArgument,
    out: Annotated[Path | None, typer.Option(metavar="F", help="Default: named after the matter.")] = None,
) -> None:
    """Save a whole matter to a file, with its private notes."""
    from plugin_api.matters import database, files

    write_private(files.save(database.find(matter)), out)


def open_(context: typer.Context, file: Annotated[Path, typer.Argument(metavar="FILE")]) -> None:
    """Make a new matter from a saved file, and print its id."""
    from pydantic_core import from_json

    from plugin_api.matters.files import restore

    with file.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{file} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        content = from_json(data.decode(json.detect_encoding(data)), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"{file} is not a saved matter, or it is cut short: {error}.") from None
    _announce(restore(content), context)


def delete(
    matter: MatterArgument, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Erase a matter for good."""
    from plugin_api.cli.printing import inert
    from plugin_api.matters import database

    id = database.find(matter)
    name = _facts(id).get("name") or id[: database.SHORT_ID]
    if not yes:
        typer.confirm(f"Erase “{inert(name)}” with all its searches and findings?", abort=True, err=True)
    database.delete(id)


def _announce(matter: str, context: typer.Context) -> None:
    print(matter)
    typer.echo(f"Open it at {context.obj}{matter}", err=True)


def _facts(matter: str) -> dict[str, Any]:
    """Empty if the matter is gone."""
    from plugin_api.matters import database

    facts = {
        "matter": matter,
        "name": "",
        "client": "",
        "changed": None,
        "searches": 0,
        "watched": 0,
        "new": 0,
    }
    try:
        changed = datetime.fromtimestamp(database.path_of(matter).stat().st_mtime).astimezone()
        with database.reading(matter) as entries:
            return facts | {
                "name": entries.get("name") or "",
                "client": entries.get("client") or "",
                "changed": changed.isoformat(timespec="seconds"),
                "searches": len(entries.keys_of("search")),
                "watched": sum(entries.of_kind("watched").values()),
                "new": len(entries.keys_of("new")),
                "problem": None,
            }
    except (NotFoundError, FileNotFoundError):
        return {}
    except database.MatterError as error:
        return facts | {"problem": str(error)}
