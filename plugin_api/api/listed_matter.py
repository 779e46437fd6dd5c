"""A matter at a glance. It is no model, since listing the matters should not wait for those."""

from dataclasses import dataclass


@dataclass(frozen=True)
class ListedMatter:
    matter: str
    name: str = ""
    client: str = ""
    changed: str | None = None
    changed_by: str | None = None
    searches: int = 0
    watched: int = 0
    new: int = 0
    """Documents that its watches have found, and that no one has marked or dismissed."""
    suggestions: int = 0
    """Entries that an assistant wrote, and that no person has confirmed or rejected."""
    by_link: bool = False
    """It opens for whoever has its id. Otherwise it opens for its members alone."""
    owner: str | None = None
    members: tuple[str, ...] = ()
    problem: str | None = None
    """Why its file cannot be read."""
