"""Whose a matter is. Once it has had an owner, it never opens by its link again."""

from collections.abc import Sequence

from indexer.errors import InputError, NotFoundError
from plugin_api import people
from plugin_api.actor import ForbiddenError, current_actor
from plugin_api.matters import database
from plugin_api.matters.table import Entries


def take(matter: str) -> None:
    """Makes a matter that opens by its link the acting person's own."""
    with database.writing(matter) as entries:
        if not (person := current_actor().person):
            raise ForbiddenError("Only a person who has signed in can take a matter.")
        if not entries.get("members"):
            entries.set_members(person, [])
        entries.check_owner()


def give(matter: str, owner: str) -> None:
    """An earlier owner stays a member."""
    with database.writing(matter) as entries:
        entries.check_owner()
        entries.set_members(people.find(owner), _members(entries))


def change(matter: str, add: Sequence[str], remove: Sequence[str]) -> None:
    with database.writing(matter) as entries:
        entries.check_owner()
        if not entries.get("members"):
            raise InputError("This matter opens by its link. It needs an owner before it can have members.")
        owner, members = entries.get("members")["owner"], _members(entries)
        leaving = {name if name in members else people.find(name) for name in remove}
        if owner in leaving:
            raise InputError("The owner stays a member. `claimrank matters give` names another owner.")
        entries.set_members(owner, [one for one in (*members, *map(people.find, add)) if one not in leaving])


def remove_person(typed: str) -> list[str]:
    """Their memberships end too, or the next person of that name would inherit them.

    Gives the matters that are left without an owner.
    """
    name, orphans = people.find(typed), []
    for matter in database.all_matters():
        try:
            with database.examining(matter) as entries:
                if name not in _members(entries):
                    continue
            with database.writing(matter) as entries:
                owner = entries.get("members")["owner"]
                staying = [member for member in _members(entries) if member != name]
                entries.set_members(None if owner == name else owner, staying)
            orphans += [matter] * (owner == name)
        except (NotFoundError, database.MatterError):  # No one can open it either.
            continue
    people.remove(name)
    return orphans


def _members(entries: Entries) -> list[str]:
    return list((entries.get("members") or {}).get("members", ()))
