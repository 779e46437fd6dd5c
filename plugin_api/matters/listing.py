"""All matters at a glance. Not for routes: whoever has a matter's id can open it."""

from dataclasses import dataclass
from datetime import datetime

from indexer.errors import NotFoundError
from plugin_api.matters import database


@dataclass(frozen=True)
class ListedMatter:
    matter: str
    name: str = ""
    client: str = ""
    changed: str | None = None
    searches: int = 0
    watched: int = 0
    new: int = 0
    problem: str | None = None
    """Why its file cannot be read."""


def all_listed() -> list[ListedMatter]:
    """The last changed first."""
    return list(filter(None, map(listed, database.all_matters())))


def listed(matter: str) -> ListedMatter | None:
    """None if the matter is gone."""
    try:
        changed = datetime.fromtimestamp(database.path_of(matter).stat().st_mtime).astimezone()
        with database.reading(matter) as entries:
            return ListedMatter(
                matter,
                name=entries.get("name") or "",
                client=entries.get("client") or "",
                changed=changed.isoformat(timespec="seconds"),
                searches=len(entries.keys_of("search")),
                watched=sum(entries.of_kind("watched").values()),
                new=len(entries.keys_of("new")),
            )
    except (NotFoundError, FileNotFoundError):
        return None
    except database.MatterError as error:
        return ListedMatter(matter, problem=str(error))
