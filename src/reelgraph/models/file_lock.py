"""Waiting for another process, and saying so."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from filelock import BaseFileLock, Timeout

log = logging.getLogger(__name__)

_SILENT_SECONDS = 2


@contextmanager
def locked(lock: BaseFileLock, activity: str) -> Iterator[None]:
    """`activity` is what a holder of the lock does, such as "downloading Neo4j"."""
    try:
        lock.acquire(timeout=_SILENT_SECONDS)
    except Timeout:
        log.warning(
            "Waiting for another command that is %s. It holds %s.", activity, lock.lock_file
        )
        lock.acquire()
    try:
        yield
    finally:
        lock.release()
