"""The one tool that changes the library. Its work outlasts a call, as clients soon give up."""

import threading
from concurrent import futures
from pathlib import Path
from typing import Annotated

from pydantic import Field

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.library import Library
from reelgraph.mcp_server.replies import fields, reply
from reelgraph.operations.ingest.allowed_file import MAX_PATH_CHARACTERS, allowed_file
from reelgraph.settings import Settings

_Job = futures.Future[results.Ingested]


class IngestTool:
    def __init__(self, library: Library, settings: Settings) -> None:
        self._library, self._settings = library, settings
        self._jobs: dict[tuple[Path, int], _Job] = {}
        """By the file and when it changed. Each is kept until a call has told how it ended."""
        self._changing, self._one_at_a_time = threading.Lock(), threading.Lock()

    def ingest(
        self,
        path: Annotated[
            str, Field(max_length=MAX_PATH_CHARACTERS, description="The file's whole path.")
        ],
        wait: Annotated[float, Field(ge=0, le=600, description="Seconds to wait for it.")] = 30,
    ) -> str:
        """Add one video file to the library, from under one of the allowed folders.

        It may take half as long as the video lasts. If the status is `queued` or `running`, the
        work goes on: call again with the same path to learn how it ends.
        """
        file = allowed_file(path, self._settings)
        job = self._job(file)
        if not futures.wait([job], wait).done:
            return reply({"name": file.name, "status": "running" if job.running() else "queued"})
        with self._changing:
            self._jobs = {key: other for key, other in self._jobs.items() if other is not job}
        if (outcome := job.result()).error:
            raise InputError(outcome.error)
        return reply(fields(outcome))

    def _job(self, file: Path) -> _Job:
        key = (file, file.stat().st_mtime_ns)
        with self._changing:
            if key not in self._jobs:
                waiting = [job for job in self._jobs.values() if not job.done()]
                if len(waiting) >= self._settings.queue_length:
                    raise InputError("The queue is full. Try again when a video has been added.")
                self._jobs[key] = job = _Job()
                # A pool's thread would keep the program alive after its client has gone.
                threading.Thread(target=self._work, args=(file, job), daemon=True).start()
            return self._jobs[key]

    def _work(self, file: Path, job: _Job) -> None:
        with self._one_at_a_time:
            job.set_running_or_notify_cancel()
            try:
                # The path may have become a link or a folder while it waited.
                (outcome,) = self._library.ingest(allowed_file(str(file), self._settings))
            except Exception as error:
                job.set_exception(error)
            else:
                job.set_result(outcome)
