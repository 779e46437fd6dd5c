"""Making records' rows in a second process. That is half of an import's work, and threads cannot share it."""

import gc
import os
import pickle
import subprocess
import sys
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from indexer.records.patent import Patent
from indexer.stores.stored_fields import Row, to_row


class Drafter:
    """The process starts with the first record."""

    def __init__(self) -> None:
        # Two threads, so that the process has its next record while the last row is taken.
        self._sender, self._receiver = ThreadPoolExecutor(1, "send"), ThreadPoolExecutor(1, "receive")
        self._process: subprocess.Popen[bytes] | None = None

    def draft(self, patent: Patent) -> "Future[Row | None]":
        """None leaves the row to the store, which also reports a record that can have none."""
        self._process = self._process or subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],  # -P: no module in the working folder stands in for ours
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pipesize=1 << 20,
            start_new_session=True,  # Ctrl-C is for the parent. This one ends when its input does.
        )
        self._sender.submit(_send, self._process.stdin, pickle.dumps(patent))
        return self._receiver.submit(_receive, self._process.stdout)

    def close(self) -> None:
        if self._process:
            with suppress(OSError), self._process:
                self._process.kill()
                for threads in (self._sender, self._receiver):
                    threads.shutdown(cancel_futures=True)


def _send(pipe: Any, message: bytes) -> None:
    pipe.write(message)
    pipe.flush()


def _receive(pipe: Any) -> Any:
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        return pickle.load(pipe)
    return None


def _serve() -> None:
    gc.set_threshold(100_000)
    with suppress(OSError):
        while patent := _receive(sys.stdin.buffer):
            row = None
            with suppress(ValueError):
                row = to_row(patent)
            _send(sys.stdout.buffer, pickle.dumps(row))
    os._exit(0)  # An ordinary exit would complain of the pipe that a killed parent left.


if __name__ == "__main__":
    _serve()
