"""What each source of a version hands to the stages that all of them share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from reelgraph.graphstore.writes import NewVideo
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.passages import Passage

if TYPE_CHECKING:
    from reelgraph.ingest.video.file import VideoFile
    from reelgraph.scene.embedding import Vectors


@dataclass(frozen=True)
class SourceFile:
    path: Path
    already: "VideoFile | None" = None

    @cached_property
    def opened(self) -> "VideoFile":
        """Opening a video reads it through, so the stages share one opening, if any needs it."""
        from reelgraph.ingest.video.file import VideoFile

        return self.already or VideoFile(self.path)


@dataclass(frozen=True)
class Observed:
    """A video's frames with their captions, from a file, an import or a stored version."""

    video: NewVideo
    frames: Sequence[Frame]
    partial: bool = False
    malformed: int = 0
    tracks: Sequence[Track] = ()
    frame_rate: float | None = None
    screen: Sequence[Passage] | None = None
    """The text on screen, if it has just been read."""
    vectors: "Mapping[str, Vectors]" = field(default_factory=dict)
    """The frames' own, by their thumbnails' names, if they have been needed already."""
