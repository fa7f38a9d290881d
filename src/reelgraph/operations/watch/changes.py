"""The system's news of a folder, which may go and come back."""

import logging
import os
import threading
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path

import watchfiles
from watchfiles._rust_notify import WatchfilesRustInternalError

from reelgraph.errors import one_line

log = logging.getLogger(__name__)

_TICK_MILLISECONDS = 200


def changes(
    folder: Path, was_settled: Callable[[Path], bool], stop: threading.Event
) -> Generator[bool]:
    """A few times a second, whether something came or went, or a settled file was written to."""
    while not stop.is_set():
        identity, fresh = _identity(folder), True
        with closing(_events(folder, stop) if identity else _ticks(stop)) as batches:
            for events in batches:  # the first comes once the system is listening
                yield fresh or any(
                    change != watchfiles.Change.modified or was_settled(Path(path))
                    for change, path in events
                )
                fresh = False
                # The system's watch ends with the folder, though a new one may get its inode.
                deleted = (watchfiles.Change.deleted, str(folder)) in events
                if deleted or _identity(folder) != identity:
                    break


def _events(folder: Path, stop: threading.Event) -> Generator[set[tuple[watchfiles.Change, str]]]:
    try:
        yield from watchfiles.watch(
            folder,
            watch_filter=None,
            debounce=_TICK_MILLISECONDS,
            rust_timeout=_TICK_MILLISECONDS,
            yield_on_timeout=True,
            stop_event=stop,
            ignore_permission_denied=True,
        )
    except (OSError, WatchfilesRustInternalError) as error:
        if os.path.isdir(folder):
            log.warning(
                "The system does not report changes in %s: %s. They are found within a minute.",
                folder,
                one_line(error),
            )
            yield from _ticks(stop)


def _ticks(stop: threading.Event) -> Generator[set[tuple[watchfiles.Change, str]]]:
    while not stop.wait(_TICK_MILLISECONDS / 1000):
        yield set()


def _identity(folder: Path) -> tuple[int, int] | None:
    """It changes when a disk is mounted there, of which the system gives no news."""
    try:
        status = os.stat(folder)
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if os.path.isdir(folder) else None
