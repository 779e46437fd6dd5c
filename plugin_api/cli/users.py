"""`claimrank users`, and the commands that say whose a matter is."""

from typing import Annotated

import typer

from indexer.errors import InputError
from plugin_api import people
from plugin_api.cli.matters import MatterArgument, who_opens
from plugin_api.cli.output import tell
from plugin_api.matters import database, listing, members
from plugin_api.reports.inert import inert

NameArgument = Annotated[str, typer.Argument(metavar="NAME", help="As matters and reports show it.")]


def users(context: typer.Context) -> None:
    """List the people who may sign in, or change them. A running server obeys at once.

    Run it as the user who runs the server. Once there is a person, every caller needs a key.
    """
    if context.invoked_subcommand:
        return
    for name in (names := people.names()):
        print(inert(name))
    if not names:
        tell("There are no people yet. `claimrank users add NAME` adds one.")


def add(name: NameArgument) -> None:
    """Add a person, and print their key. Only its hash is kept, so it cannot be shown again."""
    print(people.add(name))


def new_key(name: NameArgument) -> None:
    """Print a new key for a person. The old one stops working, and their matters stay theirs."""
    print(people.replace_key(name))


def remove(name: NameArgument) -> None:
    """Remove a person, with their key and their memberships. Their matters stay closed to non-members."""
    for matter in members.remove_person(name):
        short = matter[: database.SHORT_ID]
        tell(f"Matter {short} has no owner now. `claimrank matters give {short} NAME` names one.")


def give(matter: MatterArgument, name: NameArgument) -> None:
    """Make a person a matter's owner, so that it opens for its members alone. An earlier owner stays one."""
    members.give(id := database.find(matter), name)
    _tell_who_opens(id)


def members_(
    matter: MatterArgument,
    add: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Let this person in.")] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Shut this person out.")] = None,
) -> None:
    """Add or remove the members of a matter."""
    if not (add or remove):
        raise InputError("Give --add or --remove. `claimrank matters show` names the members.")
    members.change(id := database.find(matter), add or [], remove or [])
    _tell_who_opens(id)


def _tell_who_opens(matter: str) -> None:
    if listed := listing.listed(matter):
        tell(f"It opens {who_opens(listed)}.")
