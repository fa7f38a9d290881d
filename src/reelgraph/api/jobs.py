"""Ingestion as jobs, one at a time. Each is a file, so the queue outlives the server."""

import logging
import os
import secrets
import shutil
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Literal, Self

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from reelgraph.errors import InputError, NotFoundError, ReelgraphError, one_line
from reelgraph.ingest.identity import storable
from reelgraph.library import Library
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_REMEMBERED = 1000
"""Ended jobs that can still be asked about."""
_MOST_ATTEMPTS = 3
_STAGES = {
    "Scanning": (0, 0.1),
    "Detecting": (0.1, 0.35),
    "Captioning": (0.35, 0.7),
    "Parsing": (0.7, 0.72),
    "Encoding": (0.72, 0.76),
    "Describing": (0.76, 0.82),
    "Transcribing": (0.82, 0.95),
    "Storing": (0.95, 0.99),
}
"""The part of a job's progress that each kind of task takes up."""


class QueueFullError(ReelgraphError):
    """No more jobs may wait."""


class _CalledOff(BaseException):
    """Raised through the library from one of its callbacks, as Ctrl-C would be."""


class Job(BaseModel):
    job: str
    name: str
    status: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0
    """From 0 to 1."""
    video: str | None = None
    error: str | None = None


class _Record(Job):
    path: Path
    extract: tuple[str, ...] | None = None
    """None leaves it to the settings of the server that runs the job."""
    attempts: int = 0

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")


class Jobs:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._folder = settings.home / "jobs"
        self._lock = FileLock(self._folder / "server.lock")
        self._changed = threading.Condition()
        self._records: dict[str, _Record] = {}
        self._worker: threading.Thread | None = None
        self._running: _Record | None = None
        self._storing = self._closed = False

    def __enter__(self) -> Self:
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another server is using {self._settings.home}. Stop it.") from None
        for file in sorted(self._folder.glob("*.json")):
            try:
                self._records[file.stem] = _Record.model_validate_json(file.read_bytes())
            except ValidationError:
                log.warning("The job in %s is damaged, and is passed over.", file)
        for record in self._records.values():
            if record.status == "running":
                record.status, record.progress = "queued", 0
        for cut_off in self._settings.uploads.glob("*.part"):
            shutil.rmtree(cut_off)
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            if self._running and self._running.active:  # it was not this job that stopped us
                self._running.attempts -= 1
                self._save(self._running)
            self._changed.notify_all()
        self._lock.release()

    def start(self, library: Library) -> None:
        self._worker = threading.Thread(target=self._work, args=(library,), daemon=True)
        self._worker.start()

    def new_id(self) -> str:
        """Ids sort by age. There is none to be had while the queue is full."""
        with self._changed:
            if sum(r.active for r in self._records.values()) >= self._settings.queue_length:
                raise QueueFullError("The queue is full. Try again when a job has ended.")
        return f"{time.time_ns() // 1000:014x}{secrets.token_hex(4)}"

    def add(self, job: str, path: Path, extract: tuple[str, ...] | None) -> Job:
        record = _Record(job=job, name=storable(path.name), path=path, extract=extract)
        with self._changed:
            try:
                self.new_id()  # others may have filled the queue during an upload
                self._save(record)
            except (QueueFullError, OSError):
                self._discard(record)
                raise
            self._records[job] = record
            ended = [each.job for each in self._records.values() if not each.active]
            for old in ended[:-_REMEMBERED]:
                del self._records[old]
                (self._folder / f"{old}.json").unlink(missing_ok=True)
            self._changed.notify_all()
        return record

    def all(self) -> list[Job]:
        with self._changed:
            return [*reversed(self._records.values())]

    def get(self, job: str) -> Job:
        return self._record(job)

    def cancel(self, job: str) -> Job:
        """A job that has ended, or has begun to store its version, is past cancelling."""
        with self._changed:
            record = self._record(job)
            if record.active and not (record is self._running and self._storing):
                record.status = "cancelled"
                self._save(record)
                self._discard(record)
            return record

    def report(self, label: str, done: int, total: int) -> None:
        """The library's `Progress`."""
        if threading.current_thread() is not self._worker or not self._running:
            return
        with self._changed:
            self._stop_if_called_off()
            start, end = _STAGES.get(label.partition(" ")[0], (0, 0))
            reached = round(start + (end - start) * done / max(total, 1), 3)
            self._running.progress = max(self._running.progress, reached)

    def _stop_if_called_off(self) -> None:
        cancelled = self._running and self._running.status == "cancelled"
        if cancelled or (self._closed and not self._storing):
            raise _CalledOff

    def _begin_storing(self) -> None:
        with self._changed:
            self._stop_if_called_off()
            self._storing = True

    def _work(self, library: Library) -> None:
        before_commit.set(self._begin_storing)
        while True:
            self._discard_failed(library)
            with self._changed:
                self._running, self._storing = None, False
                self._changed.wait_for(lambda: self._closed or self._next())
                if self._closed or not (record := self._next()):
                    return
                self._running = record
                record.status, record.attempts = "running", record.attempts + 1
            try:
                self._save(record)
                video, error = self._ingest(library, record), None
            except _CalledOff:
                continue
            except Exception as fault:  # whatever it was, the queue must go on
                if not isinstance(fault, ReelgraphError | OSError):
                    log.exception("The job for %s failed.", record.name)
                video, error = None, one_line(fault) + "."
            with self._changed, suppress(OSError):
                if record.active and not self._closed:
                    self._end(record, video, error)

    def _ingest(self, library: Library, record: _Record) -> str:
        if record.attempts > _MOST_ATTEMPTS:
            raise InputError(f"{record.name}: the server died {_MOST_ATTEMPTS} times on this file.")
        (outcome,) = library.ingest(record.path, extract=record.extract)
        if not outcome.video:
            raise InputError((outcome.error or "").replace(str(record.path), record.name))
        self.report("Storing", 1, 1)  # for a video that was stored already
        try:
            library.caption(outcome.video)
        except ReelgraphError as error:  # the video is stored all the same
            log.warning("%s", error)
        if library.find(outcome.video).path != str(record.path):  # a copy of a stored file
            self._discard(record)
        return outcome.video

    def _end(self, record: _Record, video: str | None, error: str | None) -> None:
        record.video, record.error = video, error and storable(error)
        record.status, record.progress = ("done", 1) if video else ("failed", record.progress)
        if not self._storing:
            self._discard(record)
        self._save(record)

    def _discard_failed(self, library: Library) -> None:
        """A store that failed may have gone through, so the library says which uploads it needs."""
        with self._changed:
            failed = [each for each in self._records.values() if each.status == "failed"]
        if left := [each for each in failed if os.path.exists(self._settings.uploads / each.job)]:
            with suppress(ReelgraphError, OSError):  # it is asked again after the next job
                needed = {video.path for video in library.list()}
                for record in left:
                    if str(record.path) not in needed:
                        self._discard(record)

    def _next(self) -> _Record | None:
        return next((each for each in self._records.values() if each.status == "queued"), None)

    def _record(self, job: str) -> _Record:
        if record := self._records.get(job):
            return record
        raise NotFoundError(f"No job has the id {job[:40]!r}.")

    def _save(self, record: _Record) -> None:
        with self._changed:
            file = self._folder / f"{record.job}.json"
            file.with_suffix(".part").write_text(record.model_dump_json(), encoding="utf-8")
            file.with_suffix(".part").replace(file)

    def _discard(self, record: _Record) -> None:
        """Remove the file if it was uploaded."""
        shutil.rmtree(self._settings.uploads / record.job, ignore_errors=True)
