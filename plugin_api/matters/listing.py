"""Matters at a glance: all of them for the command, and a caller's own for the server."""

from collections.abc import Collection
from datetime import UTC, datetime

from indexer.errors import NotFoundError
from plugin_api.actor import current_actor
from plugin_api.api.listed_matter import ListedMatter
from plugin_api.matters import database
from plugin_api.matters.suggestions import PRIVATE, waiting
from plugin_api.matters.table import WORK_ON_A_DOCUMENT, Entries

_SEARCHED = ("name", "client", "searcher", "claim", "patent", "summary", "notes")
_WORK = (*_SEARCHED, "before", "split", "search", "mark", *WORK_ON_A_DOCUMENT)
"""What counts as a change to the matter. A watch that ran, or a chart that was shown, does not."""


def own_matters(words: str = "", known: Collection[str] = ()) -> list[ListedMatter]:
    """Those that have all the words, the last changed first. One that opens by its link must be `known`."""
    actor, known = current_actor(), set(known)
    ids = [id for id in database.all_matters() if actor.name or id in known]
    found = filter(None, (listed(id, words) for id in ids))
    own = [one for one in found if actor.is_command or one.matter in known or actor.person in one.members]
    return sorted(own, key=lambda one: one.changed or "", reverse=True)


def listed(matter: str, words: str = "") -> ListedMatter | None:
    """None if the matter is gone, is closed to the actor, or lacks one of the words."""
    try:
        with database.examining(matter) as entries:
            kinds = [kind for kind in _SEARCHED if not (current_actor().is_assistant and kind in PRIVATE)]
            text = " ".join(entries.get(kind) or "" for kind in kinds).casefold() if words else ""
            has_words = all(word in text for word in words.casefold().split())
            return _summary(matter, entries) if has_words else None
    except (NotFoundError, FileNotFoundError):
        return None
    except (database.MatterError, database.BusyError) as error:
        return ListedMatter(matter, problem=str(error))


def _summary(matter: str, entries: Entries) -> ListedMatter:
    last, access = entries.last_change(_WORK), entries.get("members") or {}
    written = datetime.fromtimestamp(database.path_of(matter).stat().st_mtime, UTC)
    return ListedMatter(
        matter,
        name=entries.get("name") or "",
        client=entries.get("client") or "",
        changed=(last.at or written).isoformat(timespec="seconds"),
        changed_by=last.by,
        searches=len(entries.keys_of("search")),
        watched=sum(entries.of_kind("watched").values()),
        new=len({document for *_, document in entries.keys_of("new")}),
        suggestions=len(waiting(entries)),
        by_link=not access,
        owner=access.get("owner"),
        members=tuple(access.get("members", ())),
    )
