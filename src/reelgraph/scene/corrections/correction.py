"""A correction as it is kept. Its anchors are stored as JSON, so never rename their fields."""

from dataclasses import dataclass
from typing import Literal

from reelgraph.scene.boxes import Box
from reelgraph.scene.graph import MentionKey

Action = Literal["rename", "remove", "merge", "split"]


@dataclass(frozen=True)
class Anchor:
    """A mention, with the time and the span of its frame."""

    key: MentionKey
    time: float
    start: float
    end: float
    name: str
    kind: str | None
    box: Box | None
    alone: bool
    """Whether its frame showed nothing else like it."""


@dataclass(frozen=True)
class Anchors:
    frames: str
    """A digest of the frames that the keys are of."""
    entities: tuple[tuple[Anchor, ...], ...]


@dataclass(frozen=True)
class Correction:
    number: int
    action: Action
    anchors: Anchors
    entity: str
    """The name that the entity had. In a merge, `other` is the second one's."""
    other: str | None = None
    name: str | None = None
    time: float | None = None
