"""`claimrank matters`: listing and deleting them. The other commands are in whole_matter and matter_work."""

from dataclasses import asdict
from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api.api.listed_matter import ListedMatter
from plugin_api.cli.output import FormatOption, print_json
from plugin_api.matters import database, listing
from plugin_api.reports.inert import inert

MatterArgument = Annotated[
    str, typer.Argument(metavar="ID", help="The matter's id, its first characters or its link.")
]
UrlOption = Annotated[
    str | None,
    typer.Option(
        "--url", metavar="URL", envvar="CLAIMRANK_URL", help="The server's address as browsers reach it."
    ),
]
YesOption = Annotated[bool, typer.Option("--yes", help="Do not ask.")]
PortOption = Annotated[int, typer.Option(envvar="CLAIMRANK_PORT", hidden=True)]


def matters(
    context: typer.Context, url: UrlOption = None, port: PortOption = 8000, format: FormatOption = "table"
) -> None:
    """List all matters with their links, or work on one.

    ID is a matter's id, its first characters or its link. The command reaches every matter. On the server,
    one without members opens for whoever has its whole id.
    """
    context.obj = link_start(url, port)
    if context.invoked_subcommand:
        if format != "table":
            raise InputError(f"--format before `{context.invoked_subcommand}` has no effect. Put it after.")
        return
    listed = listing.own_matters()
    if format == "json":
        print_json([asdict(one) | {"link": context.obj + one.matter} for one in listed])
        return
    for one in listed:
        print(inert(" · ".join(filter(None, (one.name or "(no name)", one.client)))))
        counts = f"searches {one.searches}, watched {one.watched}, new hits {one.new}"
        counts += f", suggestions {one.suggestions}" if one.suggestions else ""
        about = one.changed and f"changed {one.changed[:10]}; {counts}; opens {who_opens(one)}"
        print(inert(f"  {about or one.problem}"))
        print(f"  {context.obj}{one.matter}")
    if not listed:
        print("There are no matters yet. Start one on the page, or with `claimrank matters new NAME`.")


def link_start(url: str | None, port: int) -> str:
    """A matter's link, but for its id."""
    return f"{(url or f'http://127.0.0.1:{port}').rstrip('/')}/#matter="


def who_opens(matter: ListedMatter) -> str:
    if matter.by_link:
        return "by its link"
    names = ", ".join(f"{name} (owner)" if name == matter.owner else name for name in matter.members)
    return f"for {names or 'no one'}{'' if matter.owner else ', and has no owner'}"


def delete(matter: MatterArgument, yes: YesOption = False) -> None:
    """Erase a matter for good."""
    id = database.find(matter)
    listed = listing.listed(id)
    name = (listed and listed.name) or id[: database.SHORT_ID]
    if not yes:
        typer.confirm(f"Erase “{inert(name)}” with all its searches and findings?", abort=True, err=True)
    database.delete(id)
