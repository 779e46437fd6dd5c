"""Who is acting: a person, the command on the server, or nobody in particular; or an assistant of theirs.

The server names the actor of each request, and the command names itself. Work that neither has started
runs as nobody, who can open no person's matter.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from indexer.errors import InputError

COMMAND_NAME = "(command)"
"""No person's name starts with a bracket."""
ASSISTANT_HEADER = "X-Claimrank-Assistant"
"""A request that has it is an assistant's. It only takes rights away, so it needs no proof."""
_ASSISTANT = "(assistant"


class ForbiddenError(InputError):
    """The actor may see the matter, but may not do this to it."""


@dataclass(frozen=True)
class Actor:
    person: str | None = None
    is_command: bool = False
    is_assistant: bool = False
    """It acts for the person or the command, and can only suggest."""

    @property
    def name(self) -> str | None:
        """As a matter records it."""
        if self.is_assistant:
            return f"{_ASSISTANT} of {self.person})" if self.person else f"{_ASSISTANT})"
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
    return bool(name) and name != COMMAND_NAME and not is_assistant(name)


def is_assistant(name: str | None) -> bool:
    """Whether a recorded name is that of an assistant."""
    return (name or "").startswith(_ASSISTANT)


def refuse_assistant() -> None:
    if current_actor().is_assistant:
        raise ForbiddenError("An assistant cannot do this. Ask the person to.")
