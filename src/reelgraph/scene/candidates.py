"""A stored frame that a search considers, with the events that it states."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from reelgraph.scene.graph import CAPTION, Frame, Mention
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
    encoder: str | None = None
    """The model that made its caption's vector."""
    terms: frozenset[str] = frozenset()
    """Those of the passages at its time."""
    things: tuple[float, ...] = ()
    """The cosine of the picture and each thing that the query names."""

    @property
    def place(self) -> tuple[str, int]:
        return self.version, self.position


def in_frame(entity: Mapping[str, Any], mention: Mapping[str, Any]) -> Mention:
    """An entity as one frame shows it, from the stored properties of both.

    A white car and then a red one may be one entity. Each frame keeps the colour that it gave,
    and its own number. Its score is the entity's confidence, unless the caption names it and
    nothing has cast doubt on that.
    """
    known, own = entity["attributes"], mention["attributes"]
    colours = {each for each in known if COLOURS.intersection(WORD.findall(each))}
    disputed = (colours if len(colours) > 1 else set()) | {*filter(str.isdecimal, known)}
    said = CAPTION in mention["sources"] and mention["name"] not in (mention["doubted"] or ())
    return Mention(
        entity["noun"] or entity["name"],
        tuple(each for each in known if each in own or each not in disputed),
        mention["wording"],
        kind=entity["kind"],
        box=mention["box"] and tuple(mention["box"]),
        score=None if said or entity["noun"] else entity["confidence"],
        called=entity["noun"] and entity["name"],
    )
