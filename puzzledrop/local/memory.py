"""Gives the memory of past requests back to the system."""

import ctypes
import gc
import sys


def give_back() -> None:
    """moto leaves each body in a reference cycle, and glibc keeps what each thread has freed."""
    gc.collect()
    if sys.platform == "linux":
        trim = getattr(ctypes.CDLL(None), "malloc_trim", None)  # musl has none
        if trim:
            trim(0)
