"""A stream is recorded into a folder of the library's, which is watched like any other."""

import logging
import re
import threading
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

from reelgraph.errors import SettingsError
from reelgraph.ingest.stream.address import Address
from reelgraph.ingest.stream.recorder import Recorder
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch.folder import FolderWatch
from reelgraph.operations.watch.retention import expire
from reelgraph.operations.watch.survey import Survey
from reelgraph.results import Ingested
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_BEHIND = 3
"""This many waiting segments are more than a reconnection leaves."""
_PER_MINUTE = 12
"""About the most that sampling by content takes."""


def recordings_folder(settings: Settings, address: Address, name: str | None) -> Path:
    if name is None:
        name = re.sub(r"[^\w.]+", "-", address.host).strip("-.")[:60]
    if not re.fullmatch(r"\w[\w .-]{0,59}", name):
        raise SettingsError(
            "Cannot use that name: give the stream one of up to 60 letters, digits, spaces, dots "
            "and hyphens, with a letter or a digit first."
        )
    return settings.recordings / name


def watch_stream(
    address: Address, folder: Path, ingestion: Ingestion, stop: threading.Event
) -> Generator[Ingested]:
    with Recorder(address, folder, ingestion.settings.segment) as recorder:
        yield from _RecordingsWatch(folder, ingestion, recorder, stop).run()


def thinned(settings: Settings, waiting: int) -> Settings:
    """The waiting segments together get about as many frames as one would."""
    if settings.frames:
        return settings.changed(frames=max(1, settings.frames // waiting))
    if settings.every:
        return settings.changed(every=settings.every * waiting)
    return settings.changed(per_minute=(settings.per_minute or _PER_MINUTE) / waiting)


class _RecordingsWatch(FolderWatch):
    def __init__(
        self, folder: Path, ingestion: Ingestion, recorder: Recorder, stop: threading.Event
    ) -> None:
        super().__init__(folder, ingestion, 0, stop)  # a segment is whole when it gets its name
        self._recorder = recorder
        self._told = 0
        """How far behind we last said that we were."""

    def _before_turn(self) -> None:
        self._recorder.check()

    def _after_survey(self, found: Survey) -> None:
        super()._after_survey(found)
        if days := self._ingestion.settings.keep_days:
            for path, video in expire(self._folder, found, days, self._ingestion).items():
                self._stamps.forget(path)
                self._handled.forget(video)

    def _next_ingestion(self) -> Ingestion:
        name, waiting = self._folder.name, len(self._waiting)
        if waiting >= max(_BEHIND, 2 * self._told):
            self._told = waiting
            log.warning(
                "%s: ingestion is %d segments behind, so fewer frames are sampled until it catches "
                "up. Everything is still recorded.",
                name,
                waiting,
            )
        elif self._told and waiting == 1:
            self._told = 0
            log.info("%s: ingestion has caught up.", name)
        if not self._told:
            return self._ingestion
        return replace(self._ingestion, settings=thinned(self._ingestion.settings, waiting))
