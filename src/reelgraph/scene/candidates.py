"""A stored frame that a search considers, with the events that it states."""

from dataclasses import dataclass

from reelgraph.scene.graph import Frame, Mention
from reelgraph.scene.text.words import COLOURS, WORD


@dataclass(frozen=True)
class CandidateEvent:
    start: float
    end: float
    predicate: str
    sentence: str
    entities: tuple[str, ...]


@dataclass(frozen=True)
class CandidateFrame:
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
    hubness: float
    """How easily its picture matches any text."""
    events: tuple[CandidateEvent, ...]
    """Those that it states."""
    image_encoder: str | None = None
    """The model that made its picture's vector."""


def in_frame(name: str, kind: str | None, attributes: list[str], own: list[str]) -> Mention:
    """An entity in a frame whose mention has the attributes `own`.

    A white car and then a red one may be one entity. Each frame keeps the colour that it gave.
    """
    colours = {each for each in attributes if COLOURS.intersection(WORD.findall(each))}
    disputed = colours - {*own} if len(colours) > 1 else set()
    return Mention(name, tuple(each for each in attributes if each not in disputed), kind=kind)
