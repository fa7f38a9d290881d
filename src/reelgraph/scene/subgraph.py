"""The part of a video's graph that a caption is written from."""

from dataclasses import dataclass, field
from typing import NamedTuple

from reelgraph.scene.graph import SceneGraph

RELATIONS_PER_ENTITY = 3
"""The k top entities bring the neighbours at their best supported relations, this many times k."""
_SURE, _SURE_IF_BOXED, _SURE_ALONE = 0.5, 0.85, 0.995


class Clothes(NamedTuple):
    place: int
    """Among the subgraph's entities."""
    wording: str


@dataclass(frozen=True)
class SubgraphEntity:
    """An entity, with how many frames show it and how well their pixels bear it out."""

    id: str
    name: str
    support: int
    confidence: float | None = None
    checked: bool = False
    """Whether a detector looked at its frames. If not, its captions are taken at their word."""
    visits: bool = False
    """Whether a fixed camera saw it come and go, which shows it to be one of its own."""
    called: str | None = None
    """Its proper name, if it has one. `name` is then the noun that sentences are written from."""
    boxed: bool = field(default=False, compare=False)
    again: bool = field(default=False, compare=False)
    """Whether several frames have something of its name, in whichever scenes."""
    colour: str | None = field(default=None, compare=False)
    clothes: Clothes | None = field(default=None, compare=False)
    maybe: int | None = field(default=None, compare=False)
    """The place of a weightier entity that it may be, since nothing tells the two apart."""

    def is_sure(self, again: bool = False) -> bool:
        """Whether it may be told as a detail. It takes more if only one frame shows it."""
        alone = _SURE_IF_BOXED if self.boxed else _SURE_ALONE
        least = _SURE if again or self.again or self.support > 1 else alone
        return not self.checked or self.confidence is None or self.confidence >= least


@dataclass(frozen=True)
class SubgraphFrame:
    """One frame's part in a subgraph, which tells what was seen together and how it was worded."""

    graph: SceneGraph
    entities: tuple[int, ...]
    """For each mention, its entity's place in the subgraph."""
    weight: float = field(default=1, compare=False)
    """Its frame's."""
    kinds: tuple[str, ...] = field(default=(), compare=False)
    """Of every box in its frame, whether or not that is in the subgraph."""
    names: tuple[str, ...] = field(default=(), compare=False)
    """Of the same boxes."""


@dataclass(frozen=True)
class Subgraph:
    """The top entities, best first, then their neighbours. Frames come in time order."""

    entities: tuple[SubgraphEntity, ...]
    frames: tuple[SubgraphFrame, ...]
    """What they say in words."""
    seen: tuple[SubgraphFrame, ...] = field(default=(), compare=False)
    """All that they show, with what only the detector found."""


@dataclass(frozen=True)
class SubgraphEvent:
    """An event, with what its frames show. Entities go by their places in the subgraph."""

    start: float
    end: float
    confidence: float
    subject: int
    object: int | None
    predicate: str
    chapter: int
    frames: tuple[SubgraphFrame, ...]


@dataclass(frozen=True)
class Span:
    """Characters of a caption that name an entity."""

    start: int
    end: int
    entity: str

    def shifted(self, characters: int) -> "Span":
        return Span(self.start + characters, self.end + characters, self.entity)
