"""glibc keeps what each thread has freed for that thread, so a long job would grow and grow."""

import ctypes
import sys

_LIBC = ctypes.CDLL(None) if sys.platform == "linux" else None
_M_ARENA_MAX = -8


def hand_back() -> None:
    if trim := getattr(_LIBC, "malloc_trim", None):
        trim(0)


def share_one_heap() -> None:
    """For the rest of the process. Tantivy starts new threads for each commit."""
    if mallopt := getattr(_LIBC, "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
