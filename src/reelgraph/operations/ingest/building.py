"""From observed frames to a stored version, by the stages that no stored version has done."""

import logging
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from reelgraph.graphstore import corrections, passages, tracks, writes
from reelgraph.graphstore.database import Database
from reelgraph.ingest.captions.parser import is_foreign, parse_captions
from reelgraph.ingest.identity import holds_video
from reelgraph.ingest.objects import frame_graphs
from reelgraph.ingest.objects.vocabulary import Vocabulary
from reelgraph.ingest.passage_limit import fewer_spoken
from reelgraph.ingest.pictures import picture_vectors, stored_thumbnails
from reelgraph.ingest.video.recording_time import recorded_at
from reelgraph.ingest.video.sampling import all_blank
from reelgraph.models.roles import Models
from reelgraph.operations import lookup
from reelgraph.operations.ingest.analysis import analyse
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.operations.ingest.hearing import Subtitles, hearing
from reelgraph.operations.ingest.observed import Observed, SourceFile
from reelgraph.operations.ingest.recipe import FRAME_GRAPHS, FRAMES, Recipe
from reelgraph.operations.ingest.reuse import Reuse
from reelgraph.results import Progress, Version, Video
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame, SceneGraph
from reelgraph.scene.passages import SCREEN, SPOKEN, Passage
from reelgraph.settings import NO_MODEL, Settings

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Builder:
    settings: Settings
    database: Database
    models: Models
    progress: Progress
    reuse: Reuse
    thumbnails: Path
    source: SourceFile | None
    """The video's file, where that is what is ingested."""
    subtitles: Subtitles | None = None

    def store(
        self, video: str, recipe: Callable[[], Recipe], observe: Callable[[], Observed]
    ) -> tuple[int, bool]:
        """Returns the version's number, and whether it is new."""
        with self._spoken(video) as spoken:
            observed, pictures = self._seen(video, observe)
            found = [*spoken(), *self._shown(observed)]
        self.models.make_room(observed.video.duration if self.source else 0)
        frames = observed.frames or self._blank(observed, found)
        numbers = self.reuse.corrections
        made_so_far = corrections.stored(self.database, video) if numbers else []
        standing = [each for each in made_so_far if each.number in numbers]
        version = analyse(
            frames, observed.tracks, found, pictures, standing, self.settings, self.models
        )
        # Only now is every model here, to tell its revision.
        made = recipe().with_corrections(numbers)
        version = replace(
            version,
            settings=made.settings,
            stages=made.stages | self.reuse.taken,
            partial=observed.partial,
            malformed=observed.malformed,
            frame_rate=observed.frame_rate,
        )
        self.progress("Storing", 0, 1)
        before_commit.get()()
        stored_as = writes.store_version(self.database, observed.video, version)
        self.progress("Storing", 1, 1)
        return stored_as

    def _seen(self, video: str, observe: Callable[[], Observed]) -> tuple[Observed, Vectors | None]:
        """The frames with their finished graphs, and their vectors."""
        if earlier := self.reuse.version_with(*FRAME_GRAPHS):
            observed = self._stored(video, earlier)
            return observed, self._pictures(observed)
        earlier = self.reuse.version_with(*FRAMES, "captions")
        observed = self._parsed(self._stored(video, earlier) if earlier else observe())
        pictures = self._pictures(observed)
        return replace(observed, frames=self._fused(observed.frames, pictures)), pictures

    @contextmanager
    def _spoken(self, video: str) -> Iterator[Callable[[], Sequence[Passage]]]:
        if earlier := self.reuse.version_with("speech"):
            yield partial(passages.stored, self.database, earlier.id, SPOKEN)
        elif self.subtitles:
            yield partial(fewer_spoken, self.subtitles.passages)
        elif self.source and "speech" in self.settings.extract:
            file = self.source.opened
            with hearing(video, file, self.settings, self.models, self.progress) as heard:
                yield lambda: fewer_spoken(heard())
        else:
            yield list

    def _shown(self, observed: Observed) -> Sequence[Passage]:
        if observed.screen is not None:
            return observed.screen
        earlier = self.reuse.version_with(*FRAMES) or self.reuse.version_with("screen")
        return passages.stored(self.database, earlier.id, [SCREEN]) if earlier else []

    def _blank(self, observed: Observed, found: Sequence[Passage]) -> list[Frame]:
        """A version must have a frame. A blank video's has no picture, and so claims nothing."""
        if not found:
            raise all_blank(self.source.path if self.source else Path(observed.video.name))
        return [Frame(0, 0, observed.video.duration, "")]

    def _stored(self, video: str, version: Version) -> Observed:
        stored = lookup.stored_video(self.database, video)
        new = writes.NewVideo(video, stored.name, stored.duration, recorded_at=self._date(stored))
        frames, found = corrections.uncorrected(self.database, version.id)
        rate = tracks.frame_rate(self.database, version.id)
        return Observed(new, frames, version.partial, version.malformed, found, rate)

    def _date(self, stored: Video) -> str | None:
        """Format 1 read no dates. Only a file that has one is worth reading through for its id."""
        if stored.recorded_at or not (file := self.source.path if self.source else stored.path):
            return None
        found = recorded_at(Path(file)) if os.path.isfile(file) else None
        return found if found and holds_video(Path(file), stored.video) else None

    def _parsed(self, observed: Observed) -> Observed:
        captions = [frame.caption for frame in observed.frames]
        if not any(captions):
            frames = [replace(frame, graph=SceneGraph()) for frame in observed.frames]
            return replace(observed, frames=frames)
        if foreign := sum(map(is_foreign, captions)):
            log.warning(
                "%s: %d caption(s) are not in English. They are stored, but give no entities.",
                observed.video.name,
                foreign,
            )
        parses = parse_captions(captions, self.models.parser, self.progress)
        frames = [replace(f, graph=p.graph) for f, p in zip(observed.frames, parses, strict=True)]
        return replace(observed, frames=frames, malformed=sum(parse.malformed for parse in parses))

    def _fused(self, frames: Sequence[Frame], pictures: Vectors | None) -> Sequence[Frame]:
        if self.source is None or not frames or frames[0].detections is None:
            return frames
        known = self.models.detector.kinds
        if pictures is None:
            return frame_graphs.without_pixels(frames, known)
        vocabulary = Vocabulary(self.models.image_encoder, known, self.settings, self.progress)
        return frame_graphs.with_pixels(
            self.source.opened, frames, pictures, vocabulary, self.progress
        )

    def _pictures(self, observed: Observed) -> Vectors | None:
        frames = observed.frames
        if self.settings.image_encoder == NO_MODEL or not (
            frames and all(f.thumbnail for f in frames)
        ):
            return None
        known = observed.vectors or self.reuse.pictures()
        stored = partial(stored_thumbnails, self.thumbnails)
        return picture_vectors(
            frames, known, stored, lambda: self.models.image_encoder, self.progress
        )
