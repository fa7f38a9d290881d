"""A stored frame as a search sees it."""

from dataclasses import dataclass

from reelgraph.scene.graph import Frame


@dataclass(frozen=True)
class SeenFrame:
    video: str
    name: str
    version: str
    position: int
    frame: Frame
    """Its graph is the consolidated one, cut down to the entities that this frame shows."""
    entities: tuple[str, ...]
    """The id of each of that graph's mentions."""
    picture: float | None
    """The cosine of the query and the picture, if there is one."""
    meaning: float | None
    """The cosine of the query and the caption."""
    ease: float
    """How easily its picture matches any text."""
