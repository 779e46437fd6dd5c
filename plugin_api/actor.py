"""Who is acting: a person, the command on the server, or nobody in particular.

The server names the actor of each request, and the command names itself. Work that neither has started
runs as nobody, who can open no person's matter.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from indexer.errors import InputError

COMMAND_NAME = "(command)"
"""No person can have this name."""


class ForbiddenError(InputError):
    """The actor may see the matter, but may not do this to it."""


@dataclass(frozen=True)
class Actor:
    person: str | None = None
    is_command: bool = False

    @property
    def name(self) -> str | None:
        """As a matter records it."""
        return COMMAND_NAME if self.is_command else self.person


NOBODY = Actor()
COMMAND = Actor(is_command=True)

_current = ContextVar("actor", default=NOBODY)


def current_actor() -> Actor:
    return _current.get()


@contextmanager
def acting_as(actor: Actor) -> Iterator[None]:
    token = _current.set(actor)
    try:
        yield
    finally:
        _current.reset(token)


def is_person(name: str | None) -> bool:
    """Whether a recorded name is that of a person."""
    return bool(name) and name != COMMAND_NAME
