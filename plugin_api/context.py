"""The context of one request: whether its caller still waits, and whether its next step may start.

Work runs inside a context and asks the two functions here, so no function passes a context on. The store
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

    def admit(self, pairs: float) -> None:
        """A server overrides this, to refuse work that it cannot finish in time."""

    def run(self, work: Callable[[], T]) -> T:
        token = _current.set(self)
        try:
            return work()
        finally:
            _current.reset(token)


_current: ContextVar[Context | None] = ContextVar("context", default=None)


def check() -> None:
    """Stops the work, by raising, if its caller has left."""
    if (context := _current.get()) and context.cancelled.is_set():
        raise CancelledError("The caller left.")


def admit(pairs: float) -> None:
    """Announces a step that costs as much as scoring so many pairs. It raises if the step is refused."""
    if context := _current.get():
        context.admit(pairs)
