"""Keeping a long job from growing. By default, glibc keeps what each thread has freed for that thread."""

import ctypes
import gc
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def hand_back() -> None:
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


def collect_cycles_often() -> None:
    """For a server, after its imports. Otherwise its requests leave cycles that hold hundreds of MB."""
    gc.freeze()
    gc.set_threshold(1000, 5, 5)


def share_one_heap() -> None:
    """For the rest of the process. Tantivy starts new threads for each commit."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
