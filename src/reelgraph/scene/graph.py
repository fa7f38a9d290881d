"""The graph of one frame, and the graph that many frames consolidate into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from reelgraph.scene.boxes import Box, Detection

CAPTION, DETECTOR, USER = "caption", "detector", "user"
"""The sources of a mention or an event. The detector's include the image encoder's tags."""


@dataclass(frozen=True)
class Mention:
    """A thing in one frame, which its caption names, or the detector found, or both."""

    name: str
    attributes: tuple[str, ...] = ()
    wording: str = ""
    """Its noun phrase, which keeps number and compounds: "two tennis players"."""
    remark: str = ""
    """What is said of it with no object: "smiling", "sitting next to each other"."""
    sources: tuple[str, ...] = (CAPTION,)
    kind: str | None = None
    """The detector's class for it."""
    box: Box | None = None
    score: float | None = None
    """How sure the detector was."""
    track: int | None = None
    """A position among the video's tracks."""
    doubted: tuple[str, ...] = ()
    """What no other frame bears out, nor the pixels: its name, or the stems of its verbs."""
    called: str | None = None
    """Only in a search: the proper name of its entity."""

    @property
    def is_doubted(self) -> bool:
        return self.name in self.doubted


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

    @property
    def ends(self) -> tuple[int, int]:
        """In the order of its wording."""
        return (self.object, self.subject) if self.reversed else (self.subject, self.object)


@dataclass(frozen=True)
class SceneGraph:
    """What one frame shows."""

    mentions: tuple[Mention, ...] = ()
    relations: tuple[Relation, ...] = ()

    def keeping(self, kept: Sequence[int]) -> "SceneGraph":
        """With only the mentions at these positions, and the relations between them."""
        relations = (
            replace(r, subject=kept.index(r.subject), object=kept.index(r.object))
            for r in self.relations
            if r.subject in kept and r.object in kept
        )
        return SceneGraph(tuple(self.mentions[at] for at in kept), tuple(relations))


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
    kind: str | None = None
    tracks: tuple[int, ...] = ()
    noun: str | None = None
    """What it is, such as "man", if its name is a proper name that a user gave it."""
    corrections: tuple[int, ...] = ()
    """The numbers of those that changed it."""

    @property
    def common_name(self) -> str:
        return self.noun or self.name

    @property
    def merge_count(self) -> int:
        return len(self.mentions) - 1


def owners_of(entities: Iterable[Entity]) -> dict[MentionKey, int]:
    """For each mention, the position of its entity."""
    return {key: at for at, entity in enumerate(entities) for key in entity.mentions}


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
    detections: tuple[Detection, ...] | None = None
    """None where no detector has run."""
    still: bool = False
    """Whether nothing moves at its time. It is known only where the detector has run."""
    context: tuple[float, ...] = ()
    """The times of the other frames that the captioner saw as it wrote this one's caption."""
    caption_from: float | None = None
    """The time of the earlier look-alike whose caption it has, if it was not captioned itself."""
    slide: int | None = None
    """The number of the slide that it shows, counted from 0."""
    only_text: bool = False
    """Whether that slide holds nothing else. Vision models would take its words for things."""
    denied: tuple[str, ...] = ()
    """The names of things that it seemed to show, until a user corrected that."""

    @property
    def witness(self) -> tuple[float, str]:
        """Frames with the same one share a caption, and so cannot bear each other out."""
        return self.time if self.caption_from is None else self.caption_from, self.caption


@dataclass(frozen=True)
class Track:
    """A person, an animal or a vehicle, followed through one shot.

    Between two of its times, its box moves evenly from the one to the other.
    """

    kind: str
    times: tuple[float, ...]
    boxes: tuple[Box, ...]
    appearance: tuple[float, ...]
    enters: bool = False
    """Whether the picture was seen without it just before. If not, it may have been there."""
    leaves: bool = False
    fixed_camera: bool = False

    @property
    def start(self) -> float:
        return self.times[0]

    @property
    def end(self) -> float:
        return self.times[-1]


class Consolidated(NamedTuple):
    """A video's graph, with the frames and the tracks that its entities refer to."""

    frames: Sequence[Frame]
    graph: VideoGraph
    tracks: Sequence[Track]

    def mention(self, key: MentionKey) -> Mention:
        return self.frames[key.frame].graph.mentions[key.position]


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
    sources: tuple[str, ...] = (CAPTION,)
