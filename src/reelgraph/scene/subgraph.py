"""The part of a video's graph that a caption is written from."""

from dataclasses import dataclass, field

from reelgraph.scene.graph import SceneGraph

RELATIONS_PER_ENTITY = 3
"""The k top entities bring the neighbours at their best supported relations, this many times k."""


@dataclass(frozen=True)
class SubgraphEntity:
    """An entity, with how many frames show it and how well their pixels bear it out."""

    id: str
    name: str
    support: int
    confidence: float | None = None


@dataclass(frozen=True)
class SubgraphFrame:
    """One frame's part in a subgraph, which tells what was seen together and how it was worded."""

    graph: SceneGraph
    entities: tuple[int, ...]
    """For each mention, its entity's place in the subgraph."""
    weight: float = field(default=1, compare=False)
    """Its frame's."""


@dataclass(frozen=True)
class Subgraph:
    """The top entities, best first, then their neighbours. Frames come in time order."""

    entities: tuple[SubgraphEntity, ...]
    frames: tuple[SubgraphFrame, ...]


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
