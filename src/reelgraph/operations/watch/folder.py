"""Taking in a folder's files as they come, one at a time, and the quick passes first."""

import logging
import os
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from reelgraph.errors import DatabaseError, InputError, ReelgraphError, explained
from reelgraph.graphstore import reads
from reelgraph.ingest.files import is_video, may_be_video
from reelgraph.ingest.stamps import Stamp, Stamps, stamp_of
from reelgraph.operations.ingest.outcomes import failure
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch.changes import changes
from reelgraph.operations.watch.handled import EMPTY, Handled, begun
from reelgraph.operations.watch.storing import store, store_quickly, take_back
from reelgraph.operations.watch.survey import Survey, survey
from reelgraph.results import Ingested
from reelgraph.settings import NO_MODEL

log = logging.getLogger(__name__)

_SURVEY_SECONDS = 60
"""A network share gives no news of what other machines write."""
_RETRY_SECONDS, _LONGEST_RETRY_SECONDS = 2, 900
_TURN_SECONDS = 2
"""How long files are taken before the folder's news is heard again."""


def watch_folder(folder: Path, ingestion: Ingestion, stop: threading.Event) -> Generator[Ingested]:
    log.info("Watching %s", folder)
    yield from FolderWatch(folder, ingestion, ingestion.settings.settle_seconds, stop).run()


@dataclass
class _Waiting:
    stamp: Stamp
    due: float
    pause: float = _RETRY_SECONDS
    error: str | None = None
    quick: bool | None = None
    """Whether its quick pass is to come. None while it has waited for no other file."""


class FolderWatch:
    """A file is taken once it has stayed the same for `settle` seconds."""

    def __init__(
        self, folder: Path, ingestion: Ingestion, settle: float, stop: threading.Event
    ) -> None:
        self._folder, self._ingestion, self._settle, self._stop = folder, ingestion, settle, stop
        self._waiting: dict[Path, _Waiting] = {}
        self._next_survey = 0.0
        self._faults: set[str] = set()
        self._first = True
        self._staged = ingestion.settings.image_encoder != NO_MODEL
        self._was_busy = False
        """Whether the last turn ended with a full pass, during which files may have come."""
        self._held_until = 0.0
        """When those files will have settled. Full passes wait for that."""

    def run(self) -> Generator[Ingested]:
        home, able = self._ingestion.settings.home, False
        with (
            Stamps(home) as self._stamps,
            Handled(home, self._ingestion.database) as self._handled,
            closing(changes(self._folder, self._was_settled, self._stop)) as news,
        ):
            for changed in news:
                self._before_turn()
                if changed or time.monotonic() >= self._next_survey:
                    able = self._survey()
                if able:
                    yield from self._turn()

    def _before_turn(self) -> None:
        """For a subclass, to end the watch by raising."""

    def _after_survey(self, found: Survey) -> None:
        if self._first and found.passed_over:
            log.info(
                "%s: passed over %d unchanged file(s) that gave no video or whose video was "
                "deleted, such as %s. `reelgraph ingest` takes them again.",
                self._folder,
                len(found.passed_over),
                next(iter(found.passed_over)).name,
            )

    def _next_ingestion(self) -> Ingestion:
        return self._ingestion

    def _was_settled(self, path: Path) -> bool:
        return path not in self._waiting and may_be_video(path)

    def _survey(self) -> bool:
        """Says whether the library could be reached."""
        try:
            found = survey(self._folder, self._ingestion, self._stamps, self._handled, self._stop)
            self._after_survey(found)
        except (ReelgraphError, OSError) as error:
            self._warn({f"{explained(error)} Still watching {self._folder}, and trying again."})
            self._next_survey = time.monotonic() + _RETRY_SECONDS
            return False
        gone = f"{self._folder} is gone. Waiting for it to come back."
        self._warn({*found.faults} if os.path.isdir(self._folder) else {gone})
        now, before = time.monotonic(), self._waiting
        self._waiting = {
            path: old
            if (old := before.get(path)) and old.stamp == stamp
            else _Waiting(stamp, now + self._settle)
            for path, stamp in found.new.items()
        }
        self._next_survey, self._first = now + _SURVEY_SECONDS, False
        return True

    def _warn(self, faults: set[str]) -> None:
        for fault in sorted(faults - self._faults):
            log.warning("%s", fault)
        self._faults = faults

    def _turn(self) -> Iterator[Ingested]:
        began = time.monotonic()
        self._plan_quick_passes()
        due = [(path, each) for path, each in self._waiting.items() if each.due <= began]
        for path, waiting in sorted(due, key=lambda pair: (not pair[1].quick, pair[1].due)):
            if self._stop.is_set() or time.monotonic() > began + _TURN_SECONDS:
                return
            if not waiting.quick and began < self._held_until:
                return
            if self._changed(path, waiting):
                continue
            try:
                if waiting.quick:
                    self._take_quickly(path, waiting.stamp)
                    waiting.quick = False
                    continue
                outcome = self._take(path, waiting.stamp)
            except Exception as error:  # whatever it was, the watch must go on
                if not self._changed(path, waiting):
                    yield from self._postpone(path, waiting, error)
                self._next_survey = 0  # if the library is down, the other files need not fail too
                return
            del self._waiting[path]
            if stamp_of(path) != waiting.stamp:  # its news was not heeded while it waited
                self._next_survey = 0
            if outcome:
                yield outcome
            if outcome and self._staged:
                self._was_busy = True
                return

    def _plan_quick_passes(self) -> None:
        """A file that waits for no other goes straight to its full pass."""
        if self._staged and (self._was_busy or len(self._waiting) > 1):
            fresh = [each for each in self._waiting.values() if each.quick is None]
            for each in fresh:
                each.quick = True
            if self._was_busy:  # only then, or a file that keeps growing would hold up the rest
                self._held_until = max((each.due for each in fresh), default=0)
        self._was_busy = False

    def _changed(self, path: Path, waiting: _Waiting) -> bool:
        """If so, its wait begins again."""
        if (stamp := stamp_of(path)) is None:
            del self._waiting[path]
        elif stamp != waiting.stamp:
            self._waiting[path] = _Waiting(stamp, time.monotonic() + self._settle)
        return stamp != waiting.stamp

    def _take_quickly(self, path: Path, stamp: Stamp) -> None:
        """The full pass may succeed where this fails, and otherwise reports the failure."""
        try:
            if stamp.size and is_video(path):
                video = self._stamps.content_id(path)
                if store_quickly(video, path, self._next_ingestion()):
                    self._handled.add(begun(video), stamp)
        except DatabaseError:
            raise
        except Exception as error:
            level = logging.DEBUG if isinstance(error, InputError) else logging.WARNING
            log.log(level, "%s gets no quick pass. %s", path.name, explained(error))

    def _take(self, path: Path, stamp: Stamp) -> Ingested | None:
        """Raises what is not the fault of the file's content, and so is worth another try."""
        video, outcome = self._stamps.content_id(path) if stamp.size else EMPTY, None
        ours = self._handled.has(begun(video), stamp)
        deleted = ours and not reads.video_by_id(self._ingestion.database, video)
        try:
            if video == EMPTY:
                raise InputError(f"{path}: the file is empty.")
            if is_video(path) and not deleted:
                outcome = store(video, path, self._next_ingestion())
        except InputError as error:
            if stamp_of(path) != stamp:
                raise
            if ours:
                take_back(video, self._ingestion)
            outcome = failure(path.name, error)
        self._handled.add(video, stamp)
        return outcome

    def _postpone(self, path: Path, waiting: _Waiting, error: Exception) -> Iterator[Ingested]:
        """Yields the failure, unless it is the same as last time."""
        waiting.due = time.monotonic() + waiting.pause
        waiting.pause = min(2 * waiting.pause, _LONGEST_RETRY_SECONDS)
        if (outcome := failure(path.name, error)).error != waiting.error:
            waiting.error = outcome.error
            if not isinstance(error, ReelgraphError | OSError):
                log.error("%s met an unexpected %r.", path, error, exc_info=error)
            yield replace(outcome, error=f"{outcome.error} It will be tried again.")
