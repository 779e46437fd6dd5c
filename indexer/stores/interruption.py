"""Stopping a search whose caller has gone, between one call of the engine and the next."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_check: ContextVar[Callable[[], object]] = ContextVar("check", default=lambda: None)


@contextmanager
def interruptible(check: Callable[[], object]) -> Iterator[None]:
    """Meanwhile, in this thread, a store calls `check` before each step. It stops the work by raising."""
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def check() -> None:
    _check.get()()
