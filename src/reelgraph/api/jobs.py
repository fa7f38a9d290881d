"""Ingestion as jobs, one at a time.

A job has a quick pass and then a full one, and every waiting quick pass comes before any full one.
"""

import logging
import os
import secrets
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Self

from reelgraph.api.job_files import JobFiles
from reelgraph.api.job_leftovers import clear_away, leftovers
from reelgraph.api.job_progress import share_done
from reelgraph.api.job_record import Job, Record
from reelgraph.errors import InputError, NotFoundError, ReelgraphError, one_line
from reelgraph.ingest.identity import storable
from reelgraph.ingest.stamps import stamped_id
from reelgraph.library import Library
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.settings import NO_MODEL, Settings

log = logging.getLogger(__name__)

_MOST_ATTEMPTS = 3


class QueueFullError(ReelgraphError):
    """No more jobs may wait."""


class _CalledOff(BaseException):
    """Raised through the library from one of its callbacks, as Ctrl-C would be."""


class Jobs:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._changed = threading.Condition()
        self._files = JobFiles(settings, self._changed)
        self._worker: threading.Thread | None = None
        self._running: Record | None = None
        self._library: Library | None = None
        self._tidying = threading.Lock()
        self._preliminary = self._storing = self._closed = False

    def __enter__(self) -> Self:
        self._files.open()
        return self

    def __exit__(self, *_: object) -> None:
        with self._changed:
            self._closed = True
            if self._running and self._running.active:  # it was not this job that stopped us
                self._running.attempts -= 1
                self._files.save(self._running)
            self._changed.notify_all()
        self._files.close()

    def start(self, library: Library) -> None:
        self._library = library
        self._worker = threading.Thread(target=self._work, args=(library,), daemon=True)
        self._worker.start()

    def new_id(self) -> str:
        """Ids sort by age. There is none to be had while the queue is full."""
        with self._changed:
            if sum(r.active for r in self._files.all()) >= self._settings.queue_length:
                raise QueueFullError("The queue is full. Try again when a job has ended.")
        return f"{time.time_ns() // 1000:014x}{secrets.token_hex(4)}"

    def add(
        self, job: str, path: Path, extract: tuple[str, ...] | None, quick: bool = False
    ) -> Job:
        record = Record(job=job, name=storable(path.name), path=path, extract=extract, quick=quick)
        with self._changed:
            record.alone = not any(each.active for each in self._files.all())
            try:
                self.new_id()  # others may have filled the queue during an upload
                self._files.add(record)
            except (QueueFullError, OSError):
                self._files.discard_upload(record)
                raise
            self._files.forget_oldest()
            self._changed.notify_all()
        return record

    def all(self) -> list[Job]:
        self._notice_deletions()
        return [*reversed(self._files.all())]

    def get(self, job: str) -> Job:
        self._notice_deletions()
        return self._files.get(job)

    def _notice_deletions(self) -> None:
        """Deleting a video between its passes calls its job off. Its upload has gone with it."""
        with self._changed:
            begun = [each for each in self._queued() if each.created and each.searchable]
        for record in begun:
            if self._settings.is_upload(record.path) and not os.path.exists(record.path):
                self.cancel(record.job)

    def cancel(self, job: str) -> Job:
        """A job that has ended, or has begun to store its last version, is past cancelling."""
        with self._changed:
            record = self._files.get(job)
            if not record.cancellable:
                return record
            record.status, record.cancellable = "cancelled", False
            self._files.save(record)
            if not record.created:
                self._files.discard_upload(record)
        if self._library:  # the worker may be busy for hours
            self._tidy(self._library)
        return record

    def report(self, label: str, done: int, total: int) -> None:
        """The library's `Progress`."""
        if threading.current_thread() is not self._worker or not self._running:
            return
        with self._changed:
            self._stop_if_called_off()
            reached = share_done(label, done, total, self._preliminary)
            self._running.progress = max(self._running.progress, reached)

    def _stop_if_called_off(self) -> None:
        cancelled = self._running and self._running.status == "cancelled"
        if cancelled or (self._closed and not self._storing):
            raise _CalledOff

    def _begin_storing(self) -> None:
        with self._changed:
            self._stop_if_called_off()
            if self._running and not self._preliminary:  # a quick version can be taken back
                self._storing, self._running.cancellable = True, False

    def _work(self, library: Library) -> None:
        before_commit.set(self._begin_storing)
        while True:
            self._tidy(library)
            with self._changed:
                self._changed.wait_for(lambda: self._closed or self._queued())
                if self._closed:
                    return
                record = self._begin_pass()
            with suppress(_CalledOff):
                self._run_pass(library, record)
            with self._changed:
                self._running, self._storing = None, False

    def _queued(self) -> list[Record]:
        return [each for each in self._files.all() if each.status == "queued"]

    def _begin_pass(self) -> Record:
        queued = self._queued()
        lone = len(queued) == 1 and queued[0].alone
        staged = self._settings.image_encoder != NO_MODEL and not lone
        due = [each for each in queued if each.quick or (staged and not each.quick_tried)]
        self._running = record = (due or queued)[0]
        self._preliminary = bool(due) and not record.quick
        record.status, record.attempts = "running", record.attempts + 1
        return record

    def _run_pass(self, library: Library, record: Record) -> None:
        try:
            self._prepare(library, record)
            video, error = self._ingest(library, record), None
        except Exception as fault:  # whatever it was, the queue must go on
            if not isinstance(fault, ReelgraphError | OSError):
                log.exception("The job for %s failed.", record.name)
            video, error = None, one_line(fault) + "."
        with self._changed, suppress(OSError):
            if not record.active or self._closed:
                return
            if self._preliminary and record.attempts <= _MOST_ATTEMPTS:
                self._requeue(record, error)
            else:
                self._end(record, video, error)

    def _prepare(self, library: Library, record: Record) -> None:
        """Note what the pass may leave behind before it begins, since the server may die in it."""
        self._files.save(record)
        if record.attempts > _MOST_ATTEMPTS:
            raise InputError(f"{record.name}: the server died {_MOST_ATTEMPTS} times on this file.")
        with suppress(InputError):  # the pass itself says what is wrong with the file
            record.content = stamped_id(record.path, self._settings.home)
        if record.content and (self._preliminary or (record.created and record.searchable)):
            try:
                library.find(record.content)
            except NotFoundError:
                if not self._preliminary:  # the user has deleted it since its quick pass
                    self.cancel(record.job)
                    raise _CalledOff from None
                record.created = True
        self._files.save(record)

    def _ingest(self, library: Library, record: Record) -> str:
        if quick := record.quick or self._preliminary:
            (outcome,) = library.ingest(record.path, quick=True)
        else:
            (outcome,) = library.ingest(record.path, extract=record.extract)
        if not outcome.video:
            raise InputError((outcome.error or "").replace(str(record.path), record.name))
        self.report("Storing", 1, 1)  # for a video that was stored already
        try:
            if not quick:
                library.caption(outcome.video)
        except ReelgraphError as error:  # the video is stored all the same
            log.warning("%s", error)
        stored = library.find(outcome.video)
        if stored.path != str(record.path) and not self._preliminary:
            record.copy_of = stored.name
            self._files.discard_upload(record)
        return outcome.video

    def _requeue(self, record: Record, error: str | None) -> None:
        """The full pass may succeed where the quick one failed, as with speech over no picture."""
        if error:
            log.warning("%s gets no quick pass. %s", record.name, error)
        record.status, record.attempts = "queued", 0
        record.quick_tried, record.searchable = True, not error
        self._files.save(record)

    def _end(self, record: Record, video: str | None, error: str | None) -> None:
        record.video, record.error, record.cancellable = video, error and storable(error), False
        record.status, record.progress = ("done", 1) if video else ("failed", record.progress)
        record.searchable |= bool(video)
        if not (video or self._storing or record.created):
            self._files.discard_upload(record)
        self._files.save(record)
        for other in self._files.sharing(video):
            other.created = False  # this job has promised the video
            self._files.save(other)

    def _tidy(self, library: Library) -> None:
        """It is tried again after every pass."""
        with self._tidying, suppress(ReelgraphError, OSError):
            with self._changed:
                left = leftovers(self._files, self._running)
            clear_away(left, self._files, library, self._settings)
