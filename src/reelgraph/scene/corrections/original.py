"""What corrections changed in a version's frames and tracks, as it was before.

A later version starts from this, and has its corrections made afresh. It is stored as JSON, so a
field may be added to the classes in it, but never renamed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from reelgraph.scene.graph import Consolidated, Frame, Track


@dataclass(frozen=True)
class Original:
    frames: dict[int, Frame] = field(default_factory=dict)
    """By their positions."""
    tracks: tuple[Track, ...] | None = None
    """All of them, if any was changed."""

    @classmethod
    def of(cls, frames: Sequence[Frame], tracks: Sequence[Track], now: Consolidated) -> Self:
        changed = {at: frame for at, frame in enumerate(frames) if frame != now.frames[at]}
        return cls(changed, None if [*tracks] == [*now.tracks] else tuple(tracks))

    def restored(
        self, frames: Sequence[Frame], tracks: Sequence[Track]
    ) -> tuple[list[Frame], list[Track]]:
        earlier = [self.frames.get(at, frame) for at, frame in enumerate(frames)]
        return earlier, [*(tracks if self.tracks is None else self.tracks)]
