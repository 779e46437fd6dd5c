"""Parsing in a child process, so that a file that takes all memory or never ends costs only itself.

A child is a new interpreter that imports only the function's module, and it is kept for the next file.
Arguments and results go through pipes, so a claim is in no file and no list of processes.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TypeVar, cast

import psutil

from indexer.errors import ReadError
from indexer.readers import limits

T = TypeVar("T")

MAX_CHILDREN = min(os.cpu_count() or 1, 4)
_POLL_SECONDS = 0.02
_KEPT_MEMORY = 200 * limits.MB  # A child that a file has left larger is not kept.
_START = f"import sys; sys.path[:] = sys.argv[1:]; import {__name__} as child; child.serve()"
_ROOT = str(Path(__file__).parents[3])

_turns = threading.BoundedSemaphore(MAX_CHILDREN)
_idle: dict[int, list["_Child"]] = defaultdict(list)
"""By the id of their parent, since a forked copy of the program must not use them too."""


def in_child(
    function: Callable[..., T],
    *arguments: object,
    check: Callable[[], None] = lambda: None,
    seconds: float = limits.PARSING_SECONDS,
    memory: int = limits.PARSING_MEMORY,
) -> T:
    """Calls a module-level function. Any failure is a ReadError, but `check` may raise to stop the work."""
    while not _turns.acquire(timeout=_POLL_SECONDS):
        check()
    try:
        child = _idle_child() or _Child()
        try:
            result = child.call(function, arguments, check, seconds, memory)
        except BaseException:
            child.end()
            raise
        if child.memory() > _KEPT_MEMORY:
            child.end()
        else:
            _idle[os.getpid()].append(child)
    finally:
        _turns.release()
    if isinstance(result, ReadError):
        raise result
    return cast(T, result)


class _Child:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-c", _START, *filter(None, sys.path), _ROOT]
        self._process = subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
        )
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(IO[bytes], self._process.stdout)
        self._interpreter: psutil.Process | None = None

    def call(
        self,
        function: Callable[..., object],
        arguments: tuple[object, ...],
        check: Callable[[], None],
        seconds: float,
        memory: int,
    ) -> object:
        """The memory is watched from here, since only Linux would enforce a limit on it."""
        deadline = time.monotonic() + seconds
        with ThreadPoolExecutor(1, "child") as thread:
            reply = thread.submit(self._exchange, function, arguments)
            try:
                while wait([reply], _POLL_SECONDS).not_done:
                    check()
                    if self.memory() > memory:
                        raise ReadError(limits.needs_more(f"{memory // limits.MB:,} MB of memory"))
                    if time.monotonic() > deadline:
                        raise ReadError(limits.needs_more(f"{seconds:g} seconds"))
            except BaseException:
                self._process.kill()  # which ends the thread too
                raise
        try:
            return reply.result()
        except (OSError, EOFError, pickle.UnpicklingError, psutil.Error):
            raise ReadError("the process that read it crashed or was killed. Save the file again.") from None

    def _exchange(self, function: Callable[..., object], arguments: tuple[object, ...]) -> object:
        # On Windows, the process that was started may be only a launcher, so the child names itself.
        self._interpreter = self._interpreter or psutil.Process(pickle.load(self._replies))
        _send((function, arguments), self._requests)
        return pickle.load(self._replies)

    def memory(self) -> int:
        with suppress(psutil.Error):
            return int(self._interpreter.memory_info().rss) if self._interpreter else 0
        return 0

    def is_alive(self) -> bool:
        return self._process.poll() is None

    def end(self) -> None:
        with suppress(OSError), self._process:  # which closes the pipes and waits
            self._process.kill()


def _idle_child() -> _Child | None:
    with suppress(IndexError):
        while not (child := _idle[os.getpid()].pop()).is_alive():
            child.end()
        return child
    return None


@atexit.register
def _end_idle_children() -> None:
    while child := _idle_child():
        child.end()


def _send(value: object, pipe: IO[bytes]) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """The child's program. It goes on listening while it works, and so ends as soon as its parent does."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    for standard in (0, 1):  # No library must read or print among the requests and replies.
        os.dup2(os.open(os.devnull, os.O_RDWR), standard)
    _send(os.getpid(), replies)
    try:
        while True:
            threading.Thread(target=_answer, args=(replies, *pickle.load(requests))).start()
    finally:
        os._exit(0)


def _answer(replies: IO[bytes], function: Callable[..., Any], arguments: tuple[object, ...]) -> None:
    try:
        result = function(*arguments)
    except ReadError as error:
        result = error
    except Exception as error:  # Its message may quote the file.
        result = ReadError(f"reading it failed ({type(error).__name__}). Save the file again.")
    _send(result, replies)
