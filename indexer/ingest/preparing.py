"""Processes that make records' rows. That is half of an import's work, and threads cannot share it."""

import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context, parent_process


def worker_pool() -> ProcessPoolExecutor:
    """Up to one process a core. Each starts when there is work that the others cannot take."""
    os.environ["PYTHONSAFEPATH"] = "1"  # no module in the working folder stands in for Python's own
    return ProcessPoolExecutor(mp_context=get_context("spawn"), initializer=_follow_parent)


def _follow_parent() -> None:
    """Ctrl-C is for the parent. A worker ends when the parent does, even after `kill -9`."""

    def end_with_parent() -> None:
        if parent := parent_process():
            parent.join()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()
