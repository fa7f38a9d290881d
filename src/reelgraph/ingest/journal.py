"""The models' answers for a video that is not yet stored, so that an interrupted run can go on."""

import fcntl
import hashlib
import json
import os
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

_MARKER_SECONDS = 60
"""A marker this young may be one that its run is about to lock."""


class Journal:
    """A line for each answer of one model. Lines are only added, so writers may share it."""

    def __init__(self, folder: Path, video: str, settings: Mapping[str, Any]) -> None:
        digest = hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()
        self._file = folder / f"{video}-{digest[:8]}.jsonl"

    def resume(self) -> None:
        """Take over what an earlier run left, so that it no longer counts as abandoned."""
        with suppress(FileNotFoundError):
            os.utime(self._file)

    def lines(self) -> Iterator[Any]:
        with suppress(FileNotFoundError):
            for line in self._file.read_bytes().splitlines():
                with suppress(ValueError):  # cut short by a kill or a full disk
                    yield json.loads(line)

    def append(self, line: list[Any]) -> None:
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._file.open("a", encoding="utf-8") as file:
            file.write(f"\n{json.dumps(line)}")

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


@contextmanager
def in_use(folder: Path) -> Iterator[None]:
    """Keep the journals that are written meanwhile, by a marker that is locked while we live."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=folder, suffix=".run") as marker:
        fcntl.flock(marker, fcntl.LOCK_EX)
        yield


def remove_journals(folder: Path, video: str) -> None:
    for file in folder.glob(f"{video}-*.jsonl"):
        file.unlink(missing_ok=True)


def remove_abandoned(folder: Path) -> None:
    """Those that were last used before every running ingestion began."""
    journals = {}
    for file in folder.glob("*.jsonl"):  # before the markers, or a new run's could be missed
        with suppress(FileNotFoundError):
            journals[file] = file.stat().st_mtime_ns
    starts = [*_running_since(folder)]
    for file, used in journals.items():
        if all(used < start for start in starts):
            file.unlink(missing_ok=True)


def _running_since(folder: Path) -> Iterator[int]:
    for path in folder.glob("*.run"):
        with suppress(FileNotFoundError), path.open("rb") as marker:
            made = os.fstat(marker.fileno())
            try:
                fcntl.flock(marker, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                yield made.st_mtime_ns
            else:
                if time.time() - made.st_mtime > _MARKER_SECONDS:
                    path.unlink()
