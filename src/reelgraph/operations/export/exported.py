"""The version that is exported. Each format reads only the parts of it that it needs."""

from dataclasses import dataclass
from pathlib import Path

from reelgraph import results
from reelgraph.graphstore import reads, tracks
from reelgraph.graphstore.database import Database
from reelgraph.operations.timeline import timeline


@dataclass(frozen=True)
class Exported:
    database: Database
    video: results.Video
    version: results.Version
    thumbnails: Path

    def contents(self) -> results.Contents:
        return reads.contents(self.database, self.video, self.version, self.thumbnails)

    def audits(self) -> list[results.Audit]:
        return reads.audit(self.database, self.version.id, self.thumbnails)

    def events(self) -> list[results.Event]:
        return timeline(self.stored_events())

    def stored_events(self) -> list[results.Event]:
        return reads.events(self.database, self.version.id)

    def tracks(self) -> list[results.Track]:
        return tracks.shown(self.database, self.version.id)

    def frame_rate(self) -> float | None:
        return tracks.frame_rate(self.database, self.version.id)
