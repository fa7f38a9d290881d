"""Giving memory back to the system."""

import ctypes
import gc
import mmap
import platform
import threading
import weakref
from pathlib import Path

_mapped: weakref.WeakSet[mmap.mmap] = weakref.WeakSet()
_lock = threading.Lock()


def mapped(file: Path) -> mmap.mmap:
    """A file's bytes, which are held only from when they are read until the next `give_back`."""
    with file.open("rb") as opened, _lock:
        _mapped.add(pages := mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_COPY))
    return pages


def give_back(collect: bool) -> None:
    """glibc keeps what is freed, which for a model is hundreds of megabytes."""
    if collect:
        gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
    with _lock:
        for pages in _mapped:
            drop(pages)


def drop(pages: mmap.mmap) -> None:
    if hasattr(mmap, "MADV_DONTNEED"):
        pages.madvise(mmap.MADV_DONTNEED)
