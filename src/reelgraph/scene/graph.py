"""The graph of one frame, and the graph that many frames consolidate into."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Mention:
    """A thing as one frame's caption names it."""

    name: str
    attributes: tuple[str, ...] = ()
    wording: str = ""
    """Its noun phrase, which keeps number and compounds: "two tennis players"."""
    remark: str = ""
    """What is said of it with no object: "smiling", "sitting next to each other"."""


@dataclass(frozen=True, order=True)
class Relation:
    """A directed edge between two positions in a graph's mentions or entities."""

    subject: int
    predicate: str
    object: int
    support: int = 1
    """The number of frames that state it."""
    wording: str = ""
    """Between mentions, the caption's own words for it: "sitting on top of"."""
    reversed: bool = False
    """Whether the wording leads from the object to the subject: "a table with a laptop"."""


@dataclass(frozen=True)
class SceneGraph:
    """What one frame shows."""

    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()


class MentionKey(NamedTuple):
    """Where a mention stands in a video. Keys sort by time, so the least is the earliest."""

    frame: int
    position: int


@dataclass(frozen=True)
class Merge:
    """Two entities becoming one, each side named by its earliest mention."""

    step: int
    similarity: float
    mention: MentionKey
    """The side that appears later."""
    joined: MentionKey
    """The side that appears first."""


@dataclass(frozen=True)
class Entity:
    """A thing across frames. Its attributes come most often stated first."""

    name: str
    attributes: tuple[str, ...]
    mentions: tuple[MentionKey, ...]
    confidence: float | None = None
    weight: float = 0
    """The sum of its frames' weights."""
    namesake: int = 0
    """The position of the first entity that is, in its own scene, what this one is in its."""

    @property
    def merge_count(self) -> int:
        return len(self.mentions) - 1


@dataclass(frozen=True)
class VideoGraph:
    """What a whole video shows. Entities come in order of first appearance."""

    entities: tuple[Entity, ...] = ()
    relations: tuple[Relation, ...] = ()
    merges: tuple[Merge, ...] = ()


@dataclass(frozen=True)
class Frame:
    """A sampled picture, the span of the video that it stands for, and what it shows."""

    time: float
    start: float
    end: float
    caption: str
    thumbnail: str | None = None
    """A file's name in the video's folder of thumbnails."""
    graph: SceneGraph = SceneGraph()
    weight: float = 1
    """How many samples it counts as: more for look-alikes that were skipped, less if brief."""
    shot: int = 0
    scene: int = 0
    chapter: int = 0


@dataclass(frozen=True)
class Event:
    """An action over a span of time. `subject` and `object` are positions among the entities."""

    start: float
    end: float
    subject: int
    predicate: str
    object: int | None
    confidence: float
    frames: tuple[int, ...]
    """Those that state it."""
    continues: int | None = None
    """The position of an earlier event."""
    sentence: str = ""
