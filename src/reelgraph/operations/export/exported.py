"""The version that is exported. Each format reads only the parts of it that it needs."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from pathlib import Path

from reelgraph import results
from reelgraph.graphstore import passages, reads, tracks
from reelgraph.graphstore.database import Database
from reelgraph.operations.timeline import timeline
from reelgraph.scene.passages import SOURCES


@dataclass(frozen=True)
class Exported:
    database: Database
    video: results.Video
    version: results.Version
    thumbnails: Path
    summary: Callable[[], results.Summary]

    def contents(self) -> results.Contents:
        return reads.contents(self.database, self.video, self.version, self.thumbnails)

    def audits(self) -> list[results.Audit]:
        return reads.audit(self.database, self.version.id, self.thumbnails)

    def events(self) -> list[results.Event]:
        return timeline(self.stored_events())

    def stored_events(self) -> list[results.Event]:
        return reads.events(self.database, self.version.id)

    def chapters(self) -> list[results.Chapter]:
        """The text of each is its title."""
        own = self.summary().chapters
        return [results.Chapter(start=each.start, end=each.end, text=each.title) for each in own]

    def passages(self, sources: Collection[str] = SOURCES) -> list[results.Passage]:
        return passages.shown(self.database, self.version.id, sources)

    def tracks(self) -> list[results.Track]:
        return tracks.shown(self.database, self.version.id)

    def frame_rate(self) -> float | None:
        return tracks.frame_rate(self.database, self.version.id)
