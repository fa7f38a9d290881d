"""What each source of a version hands to the stages that all of them share."""

from collections.abc import Sequence
from dataclasses import dataclass

from reelgraph.graphstore.writes import NewVideo
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.passages import Passage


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
