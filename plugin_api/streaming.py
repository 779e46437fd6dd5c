"""Turning work that shows its progress into an iterator."""

import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from queue import Empty, SimpleQueue
from typing import TypeVar

from reranker.errors import CancelledError

T = TypeVar("T")


def streamed(work: Callable[[Callable[[T], None]], T]) -> Generator[T]:
    """Each value that `work` shows to the function it is given, and at last the one that it returns.

    The work has a thread of its own, which pauses after each value until the next is asked for. Closing the
    iterator stops it there, and so does the end of the program.
    """
    shown: SimpleQueue[T | None] = SimpleQueue()
    go_on: SimpleQueue[bool] = SimpleQueue()
    end: Future[T] = Future()

    def show(value: T) -> None:
        shown.put(value)
        if not _is_told_to(go_on):
            raise CancelledError("The stream was closed.")

    def run() -> None:
        try:
            end.set_result(work(show))
        except BaseException as error:
            end.set_exception(error)
        shown.put(None)

    # Not a daemon: Python aborts if it exits while a thread is inside the engine or the model.
    threading.Thread(target=copy_context().run, args=(run,), name="claimrank-stream", daemon=False).start()
    try:
        while (value := shown.get()) is not None:
            yield value
            go_on.put(True)
        yield end.result()
    finally:
        go_on.put(False)


def _is_told_to(go_on: SimpleQueue[bool]) -> bool:
    while threading.main_thread().is_alive():
        with suppress(Empty):
            return go_on.get(timeout=0.1)
    return False
