"""Each job's record is a file, so the queue outlives the server."""

import logging
import os
import shutil
import threading

from filelock import FileLock, Timeout
from pydantic import ValidationError

from reelgraph.api.job_record import Record
from reelgraph.errors import InputError, NotFoundError
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_REMEMBERED = 1000
"""Ended jobs that can still be asked about."""


class JobFiles:
    """`guard` is the queue's own, so that no record is saved in the middle of a change."""

    def __init__(self, settings: Settings, guard: threading.Condition) -> None:
        self._settings, self._guard = settings, guard
        self._folder = settings.home / "jobs"
        self._lock = FileLock(self._folder / "server.lock")
        self._records: dict[str, Record] = {}

    def open(self) -> None:
        """Take over from the last server, however it ended."""
        try:
            self._lock.acquire(blocking=False)
        except Timeout:
            raise InputError(f"Another server is using {self._settings.home}. Stop it.") from None
        for file in sorted(self._folder.glob("*.json")):
            try:
                self._records[file.stem] = Record.model_validate_json(file.read_bytes())
            except ValidationError:
                log.warning("The job in %s is damaged, and is passed over.", file)
        for record in self._records.values():
            if record.status == "running":
                record.status, record.progress = "queued", 0
            record.cancellable = record.active
            record.searchable |= record.status == "done"
        for cut_off in self._settings.uploads.glob("*.part"):
            shutil.rmtree(cut_off)

    def close(self) -> None:
        self._lock.release()

    def all(self) -> list[Record]:
        """Oldest first."""
        with self._guard:
            return [*self._records.values()]

    def get(self, job: str) -> Record:
        if record := self._records.get(job):
            return record
        raise NotFoundError(f"No job has the id {job[:40]!r}.")

    def sharing(self, content: str | None) -> list[Record]:
        return [each for each in self.all() if content and each.content == content]

    def add(self, record: Record) -> None:
        with self._guard:
            self.save(record)
            self._records[record.job] = record

    def forget_oldest(self) -> None:
        with self._guard:
            ended = [each.job for each in self.all() if not each.active]
            for old in ended[:-_REMEMBERED]:
                del self._records[old]
                (self._folder / f"{old}.json").unlink(missing_ok=True)

    def save(self, record: Record) -> None:
        with self._guard:
            file = self._folder / f"{record.job}.json"
            file.with_suffix(".part").write_text(record.model_dump_json(), encoding="utf-8")
            file.with_suffix(".part").replace(file)

    def has_upload(self, record: Record) -> bool:
        return os.path.exists(self._settings.uploads / record.job)

    def discard_upload(self, record: Record) -> None:
        shutil.rmtree(self._settings.uploads / record.job, ignore_errors=True)
