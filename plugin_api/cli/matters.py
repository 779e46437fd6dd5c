"""`claimrank matters`: listing and deleting them. The other commands are in whole_matter and matter_work."""

from dataclasses import asdict
from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.cli.output import FormatOption, inert, print_json
from plugin_api.matters import database, listing

MatterArgument = Annotated[
    str, typer.Argument(metavar="ID", help="The matter's id, its first characters or its link.")
]
UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url", metavar="URL", envvar="CLAIMRANK_URL", help="The server's address as browsers reach it."
    ),
]
PortOption = Annotated[int, typer.Option(envvar="CLAIMRANK_PORT", hidden=True)]


def matters(
    context: typer.Context, url: UrlOption = None, port: PortOption = 8000, format: FormatOption = "table"
) -> None:
    """List all matters with their links, or work on one.

    ID is a matter's id, its first characters or its link. Whoever has the whole id and can reach the server
    can open the matter.
    """
    context.obj = f"{(url or f'http://127.0.0.1:{port}').rstrip('/')}/#matter="
    if context.invoked_subcommand:
        if format != "table":
            raise InputError(f"--format before `{context.invoked_subcommand}` has no effect. Put it after.")
        return
    listed = listing.all_listed()
    if format == "json":
        print_json([asdict(one) | {"link": context.obj + one.matter} for one in listed])
        return
    for one in listed:
        print(inert(" · ".join(filter(None, (one.name or "(no name)", one.client)))))
        counts = f"searches {one.searches}, watched {one.watched}, new hits {one.new}"
        print(f"  changed {one.changed[:10]}; {counts}" if one.changed else f"  {one.problem}")
        print(f"  {context.obj}{one.matter}")
    if not listed:
        print("There are no matters yet. Start one on the page, or with `claimrank matters new NAME`.")


def delete(
    matter: MatterArgument, yes: Annotated[bool, typer.Option("--yes", help="Do not ask.")] = False
) -> None:
    """Erase a matter for good."""
    id = database.find(matter)
    listed = listing.listed(id)
    name = (listed and listed.name) or id[: database.SHORT_ID]
    if not yes:
        typer.confirm(f"Erase “{inert(name)}” with all its searches and findings?", abort=True, err=True)
    database.delete(id)
