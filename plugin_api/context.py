"""The context of one request: whether its caller still waits, and whether its next step may start.

Work runs inside a context and asks the functions here, so no function passes a context on. The store
and the models are given `check` when they are opened. Outside any context, nothing is stopped or refused.
"""

import threading
from collections.abc import Callable
from contextvars import ContextVar
from typing import TypeVar

from reranker.errors import CancelledError

T = TypeVar("T")


class Context:
    def __init__(self) -> None:
        self.cancelled = threading.Event()

    def admit(self, pairs: float, seconds: float) -> None:
        """A server overrides this, to refuse work that it cannot finish in time."""

    def admit_search(self, seconds: float) -> None:
        """The same for a step that only searches."""

    def check(self) -> None:
        if self.cancelled.is_set():
            raise CancelledError("The caller left.")

    def share_of_time_used(self) -> float:
        """A server overrides this too, since it has a deadline."""
        return 0

    def run(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return work()
        finally:
            _current.reset(token)


_current: ContextVar[Context | None] = ContextVar("context", default=None)


def check() -> None:
    """Stops the work, by raising, if its caller has left or its time is up."""
    if context := _current.get():
        context.check()


def share_of_time_used() -> float:
    """For work that can stop early and go on later. It reaches 1 at the deadline."""
    return context.share_of_time_used() if (context := _current.get()) else 0


def admit(pairs: float, seconds: float = 0) -> None:
    """Announces a step that scores so many pairs and searches for so long. It raises if that is refused."""
    if context := _current.get():
        context.admit(pairs, seconds)


def admit_search(seconds: float) -> None:
    """The same for a step that only searches. A server also stops it at the deadline."""
    if context := _current.get():
        context.admit_search(seconds)
