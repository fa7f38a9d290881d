"""Where a version's spoken passages come from. Subtitles that exist come before transcribing."""

import hashlib
import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reelgraph.errors import InputError
from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.ingest.journal import Journal
from reelgraph.ingest.speech.subtitle_files import subtitles_beside
from reelgraph.models.roles import Models, Transcriber
from reelgraph.models.transcripts import Hints
from reelgraph.operations.ingest import recipe as recipes
from reelgraph.results import Progress
from reelgraph.scene.passages import Passage
from reelgraph.settings import Settings

if TYPE_CHECKING:
    from reelgraph.ingest.video.file import VideoFile

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Subtitles:
    """A file's, or those that were once imported, which are then known only by their digest."""

    digest: str
    passages: Sequence[Passage] = ()
    imported: bool = False

    @classmethod
    def read(cls, path: Path, duration: float, imported: bool = False) -> "Subtitles":
        from reelgraph.ingest.speech.subtitles import from_file

        passages = from_file(path, duration)
        return cls(hashlib.sha256(repr(passages).encode()).hexdigest()[:16], passages, imported)

    @property
    def setting(self) -> dict[str, str]:
        """As a recipe records them."""
        return {"imported_subtitles" if self.imported else "subtitles": self.digest}


def subtitles_for(
    video: str, path: Path, settings: Settings, database: Database
) -> Subtitles | None:
    """Those that the current version imported, or else the best usable file beside the video."""
    if "speech" not in settings.extract:
        return None
    versions = reads.versions(database, video)
    for digest in (each.settings.get("imported_subtitles") for each in versions if each.current):
        if digest:
            return Subtitles(digest, imported=True)
    if not (files := subtitles_beside(path, settings.language)):
        return None
    from reelgraph.ingest.video.file import VideoFile

    stored = reads.video_by_id(database, video)
    duration = stored.duration if stored else VideoFile(path).duration
    told = reads.event_sentences(database, video)
    for file in files:
        try:
            found = Subtitles.read(file, duration)
        except InputError as error:
            log.warning("%s These subtitles are not used.", error)
            continue
        if not {passage.text for passage in found.passages} <= told:  # or `export` wrote them
            return found
    return None


@contextmanager
def hearing(
    video: str, file: "VideoFile", settings: Settings, models: Models, progress: Progress
) -> Iterator[Callable[[], list[Passage]]]:
    """Gives the way to the passages of a track of subtitles in the file, or else of its sound.

    The voices are sought meanwhile, and transcribed only when the passages are asked for.
    """
    from reelgraph.ingest.speech.listener import Listener
    from reelgraph.ingest.speech.subtitles import from_track
    from reelgraph.ingest.speech.transcription import transcribe

    if (subtitles := from_track(file, settings.language)) or not file.has_sound:
        yield lambda: subtitles
        return
    journal, hints = speech_journal(video, settings), Hints(settings.language, settings.vocabulary)
    journal.resume()

    def transcriber() -> Transcriber:
        models.make_room(file.duration, "transcriber")
        return models.transcriber

    with Listener(file) as listener:
        yield partial(transcribe, listener, transcriber, hints, journal, progress)


def speech_journal(video: str, settings: Settings) -> Journal:
    return Journal(settings.unfinished, video, recipes.for_sound(settings))
