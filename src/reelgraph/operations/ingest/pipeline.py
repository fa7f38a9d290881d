"""The ways to a new version: a file, imported captions or subtitles, and stored frames."""

import logging
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.graphstore import corrections, passages, reads, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.captions.backlog import Backlog
from reelgraph.ingest.captions.caption_file import CaptionedVideo
from reelgraph.ingest.captions.journal import CaptionJournal
from reelgraph.ingest.captions.parser import parse_ahead
from reelgraph.ingest.identity import name_id, storable, stored_path
from reelgraph.ingest.stamps import stamped_id
from reelgraph.models.backend import batch_size
from reelgraph.models.roles import Models
from reelgraph.operations import lookup
from reelgraph.operations.ingest import recipe as recipes
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.operations.ingest.hearing import Subtitles, speech_journal, subtitles_for
from reelgraph.operations.ingest.observed import Observed, SourceFile
from reelgraph.operations.ingest.recipe import Recipe
from reelgraph.operations.ingest.replaced import retire_replaced
from reelgraph.operations.ingest.reuse import Reuse
from reelgraph.results import Progress
from reelgraph.scene.graph import Frame
from reelgraph.settings import Settings

if TYPE_CHECKING:
    from reelgraph.ingest.captions.frames import Sampled

log = logging.getLogger(__name__)

_LATE_CAPTION_SECONDS = 1


@dataclass(frozen=True)
class Ingestion:
    """PyAV, SciPy and torch are imported where they are used: an unchanged video needs none."""

    settings: Settings
    database: Database
    thumbnails: Thumbnails
    models: Models
    progress: Progress

    def from_files(self, paths: Sequence[Path]) -> list[Callable[[], results.Ingested]]:
        """A job for each file, to be run in order. They share the captioner's batches."""
        backlog = Backlog(paths, self._sampled_ahead)
        return [partial(self.from_file, path, backlog=backlog) for path in paths]

    def from_file(
        self, path: Path, known_id: str | None = None, backlog: Backlog | None = None
    ) -> results.Ingested:
        later = backlog or Backlog([path], self._sampled_ahead)
        ahead = later.next()
        video = known_id or self.id_of(path)  # it may have changed since it was sampled ahead
        ahead = ahead if ahead and ahead.video == video else None
        source = SourceFile(path, ahead.file if ahead else None)

        def observe(folder: Path, reuse: Reuse) -> Observed:
            sampled = ahead or self._sampled(video, source, reuse)
            frames, file = self._captioned(sampled, later, folder), sampled.file
            new = _filed(video, path, file.duration, file.width, file.height)
            found = sampled.tracks, float(file.rate), sampled.screen
            return Observed(new, frames, file.partial, 0, *found, sampled.vectors)

        subtitles = subtitles_for(video, path, self.settings, self.database)
        recipe = partial(Recipe.for_file, self.settings, subtitles.setting if subtitles else None)
        outcome = self._version(video, recipe, observe, source, subtitles)
        if self.settings.extract:  # or an interrupted full pass may yet go on from them
            self._journal(video).remove()
            speech_journal(video, self.settings).remove()
        return self._placed(outcome, video, path)

    def from_captions(
        self, rows: CaptionedVideo, beside: Path, group: Sequence[CaptionedVideo]
    ) -> results.Ingested:
        """The rows name a file (from `beside`, or from here), a stored video, or just a name.

        If they need parsing, so is the rest of their `group`, since full batches are quicker.
        """
        if rows.error:
            raise rows.error
        places = (
            ()
            if lookup.is_bare(rows.reference)
            else (beside / rows.reference, Path(rows.reference))
        )
        path = next(filter(os.path.isfile, places), None)
        stored = None if path else lookup.exact_video(self.database, rows.reference)
        video = self.id_of(path) if path else stored.video if stored else name_id(rows.reference)

        def gather(folder: Path, _: Reuse) -> Observed:
            ahead = [caption for each in group if not each.error for _, caption in each.captions]
            parse_ahead(ahead, self.models.parser, self.progress)
            source = lookup.file_of(self.database, stored) if stored else path
            if source is None:
                duration = stored.duration if stored and stored.width else rows.last_time()
                return Observed(
                    writes.NewVideo(video, rows.reference, duration), rows.frames(duration)
                )
            from reelgraph.ingest.thumbnails import illustrate
            from reelgraph.ingest.video.file import VideoFile
            from reelgraph.ingest.video.shots import survey_for

            file = VideoFile(source)
            if rows.last_time() > file.duration + _LATE_CAPTION_SECONDS:
                raise InputError(
                    f"{source}: a caption is at {rows.last_time():g} s, but the video ends at "
                    f"{file.duration:g} s. Give times in seconds."
                )
            frames = rows.frames(file.duration)
            frames = illustrate(file, survey_for(file, frames, self.progress).place(frames), folder)
            new = _filed(video, source, file.duration, file.width, file.height)
            return Observed(new, frames, file.partial)

        worded = [
            version
            for version in reads.versions(self.database, video)
            if version.current and passages.exist(self.database, version.id)
        ]

        def recipe() -> Recipe:
            """What is said and shown is none of the captions' business, and stays."""
            own = Recipe.for_import(rows.digest(), self.settings)
            return own.with_passages_of(worded[0]) if worded else own

        outcome = self._version(video, recipe, gather)
        return self._placed(outcome, video, path) if path else outcome

    def from_version(
        self, video: results.Video, version: results.Version, subtitles: Subtitles | None = None
    ) -> results.Ingested:
        def gone(*_: object) -> Observed:
            raise InputError(f"{video.name} has just been removed by another command.")

        stored = Recipe.stored(version)
        stored = stored.with_subtitles(subtitles.setting) if subtitles else stored
        recipe = partial(stored.remerged, self.settings)
        return self._version(video.video, recipe, gone, None, subtitles)

    def follow(self, video: str, path: Path) -> results.Video | None:
        """The stored video, with its new place recorded if it has moved. A copy changes nothing."""
        stored = reads.video_by_id(self.database, video)
        place = stored_path(path)
        moved = stored and stored.path != place and not lookup.file_of(self.database, stored)
        if stored and (moved or stored.missing):
            writes.move_video(self.database, video, storable(path.name), place)
            stored = reads.video_by_id(self.database, video)
        if stored:
            retire_replaced(video, path, self.settings, self.database, self.thumbnails)
        return stored

    def _placed(self, outcome: results.Ingested, video: str, path: Path) -> results.Ingested:
        stored = self.follow(video, path)
        return replace(outcome, name=stored.name) if stored else outcome

    def id_of(self, path: Path) -> str:
        return stamped_id(path, self.settings.home)

    def _journal(self, video: str) -> CaptionJournal:
        return CaptionJournal(self.settings.unfinished, video, recipes.for_picture(self.settings))

    def _sampled(self, video: str, source: SourceFile, reuse: Reuse) -> "Sampled":
        from reelgraph.ingest.captions.frames import Sampled
        from reelgraph.operations.ingest.looking import Seen, look_through
        from reelgraph.operations.ingest.sparing import spared

        file, journal = source.opened, self._journal(video)
        journal.resume()

        def seen_with(*stages: str) -> Seen | None:
            if not (version := reuse.version_with(*stages)):
                return None
            file.partial |= version.partial
            frames, found = corrections.uncorrected(self.database, version.id)
            # The one frame of a blank video has no thumbnail, and must get no caption.
            return Seen([frame for frame in frames if frame.thumbnail], found)

        detected = partial(seen_with, "sampling", "objects")
        frames, found, screen = seen_with(*recipes.FRAMES) or look_through(
            file, self.settings, self.models, self.progress, detected
        )
        frames, vectors = spared(file, frames, reuse, self.settings, self.models, self.progress)
        stored = reuse.captions(self.settings)
        sampled = Sampled(
            video, file, frames, self.settings, journal, stored, found, screen, vectors
        )
        if done := len(journal.read().keys() & {*sampled.views}):
            log.info("%s: going on after %d captioned frame(s).", file.path.name, done)
        return sampled

    def _captioned(self, sampled: "Sampled", later: Backlog, thumbnails: Path) -> list[Frame]:
        from reelgraph.ingest.captions.frames import caption_frames
        from reelgraph.ingest.thumbnails import illustrate

        if "captions" not in self.settings.extract:
            uncaptioned = [replace(frame, caption="", context=()) for frame in sampled.frames]
            return illustrate(sampled.file, uncaptioned, thumbnails)
        self.models.make_room(sampled.file.duration, "captioner")
        frames = caption_frames(
            sampled,
            lambda: self.models.captioner,
            batch_size(self.settings),
            partial(later.requests, after=sampled.video),
            thumbnails,
            self.progress,
        )
        captions = [frame.caption for frame in frames] + later.captions()
        parse_ahead(captions, self.models.parser, self.progress)
        return frames

    def _sampled_ahead(self, path: Path) -> "Sampled | None":
        reuse = Reuse(self.database, video := self.id_of(path), Recipe.for_file(self.settings))
        captioned = reuse.version_with(*recipes.FRAMES, "captions")
        return None if captioned else self._sampled(video, SourceFile(path), reuse)

    def _version(
        self,
        video: str,
        recipe: Callable[[], Recipe],
        observe: Callable[[Path, Reuse], Observed],
        source: SourceFile | None = None,
        subtitles: Subtitles | None = None,
    ) -> results.Ingested:
        """Make the version with this recipe current, building only what no stored version has."""
        with self.thumbnails.changing(video) as folder:
            reuse = Reuse(self.database, video, recipe())
            if same := (source and reuse.standing(self.settings)) or reuse.same():
                number, new = same.version, False
                before_commit.get()()
                if not same.current:
                    writes.use_version(self.database, video, number)
            else:
                from reelgraph.operations.ingest.building import Builder

                builder = Builder(
                    self.settings,
                    self.database,
                    self.models,
                    self.progress,
                    reuse,
                    folder,
                    source,
                    subtitles,
                )
                number, new = builder.store(video, recipe, partial(observe, folder, reuse))
            stored = lookup.stored_video(self.database, video)
            version = lookup.find_version(self.database, stored, number)
        if version.partial:
            log.warning("%s is cut off or damaged; what decodes was ingested.", stored.name)
        if version.malformed and new:
            log.warning(
                "%s: %d piece(s) of the parser's output were malformed and left out.",
                stored.name,
                version.malformed,
            )
        for each in corrections.shown(self.database, version.id) if reuse.corrections else ():
            if each.status == "unfit":
                log.warning(
                    "%s: the correction “%s” does not fit version %d. It is kept for later ones.",
                    stored.name,
                    each,
                    number,
                )
        return results.Ingested(
            video=video,
            name=stored.name,
            version=number,
            status="ingested" if new else "unchanged",
            partial=version.partial,
            malformed=version.malformed,
        )


def _filed(video: str, path: Path, duration: float, width: int, height: int) -> writes.NewVideo:
    from reelgraph.ingest.video.recording_time import recorded_at

    name, place = storable(path.name), stored_path(path)
    return writes.NewVideo(video, name, duration, place, width, height, recorded_at(path))
