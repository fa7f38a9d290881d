"""Every node and relationship of the graph, declared once. docs/graph.md says what each means.

Writing, deleting, backing up and restoring all follow from this file. A test holds the
hand-written queries and the docs to it.
"""

from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, FiniteFloat

from reelgraph.graphstore.values import (
    THUMBNAIL,
    VIDEO_ID,
    AnchorsText,
    Box,
    Boxes,
    Count,
    FilePath,
    Instant,
    Name,
    Number,
    OriginalText,
    Seconds,
    SettingsText,
    Share,
    Sources,
    StagesText,
    Tags,
    Vector,
    Weight,
    ZonedTime,
)
from reelgraph.scene.corrections.correction import Action


class Properties(BaseModel):
    """Of a node, whose label is the class's name, or of a relationship."""

    # Most commands validate nothing, and start sooner if no validator is built.
    model_config = ConfigDict(strict=True, extra="forbid", defer_build=True)


class Video(Properties):
    id: Annotated[str, Field(pattern=f"^{VIDEO_ID}$")]
    name: Annotated[str, Field(max_length=1000)]
    path: FilePath | None = None
    duration: Seconds
    width: Count | None = None
    height: Count | None = None
    last_version: Number
    added_at: Instant | None = None
    """Only an older backup lacks it."""
    recorded_at: ZonedTime | None = None
    tags: Tags = []
    missing: Literal[True] | None = None


class Version(Properties):
    id: str
    number: Number
    created_at: Instant
    partial: bool
    malformed: Count
    settings: SettingsText
    stages: StagesText | None = None
    frame_rate: Weight | None = None
    unfit: list[Number] | None = None


class Correction(Properties):
    id: str
    number: Number
    action: Action
    created_at: Instant
    entity: Name
    other: Name | None = None
    name: Name | None = None
    time: Seconds | None = None
    anchors: AnchorsText


class Original(Properties):
    """What corrections changed in a version's frames and tracks, as it was before."""

    text: OriginalText


class Positioned(Properties):
    id: str
    position: Count


class Frame(Positioned):
    time: Seconds
    start: Seconds
    end: Seconds
    caption: str
    thumbnail: Annotated[str, Field(pattern=f"^{THUMBNAIL}$")] | None = None
    weight: Weight
    shot: Count
    scene: Count
    chapter: Count
    context: list[Seconds] | None = None
    caption_from: Seconds | None = None
    slide: Count | None = None
    only_text: bool | None = None
    denied: list[Name] | None = None


class Mention(Positioned):
    name: Name
    attributes: list[Name]
    wording: Literal[""] | Name
    remark: Literal[""] | Name
    sources: Sources
    kind: Name | None = None
    box: Box | None = None
    score: Share | None = None
    track: Count | None = None
    doubted: list[Name] | None = None


class Detections(Properties):
    """All that the detector found in a frame, so that it need not run again."""

    kinds: list[Name]
    scores: list[Share]
    boxes: Boxes
    tracks: list[Count | Literal[-1]]
    still: bool


class SearchKey(Properties):
    version: str
    caption: str
    facts: str
    encoder: Name | None = None
    meaning: Annotated[list[float] | None, Vector()] = None
    image_encoder: Name | None = None
    picture: Annotated[list[float] | None, Vector()] = None
    ease: Annotated[float, Field(ge=-1, le=1)] | None = None
    """The picture's hubness, under the name that format 1 gave it."""


class Entity(Positioned):
    name: Name
    attributes: list[Name]
    merge_count: Count
    first_seen: Seconds
    last_seen: Seconds
    confidence: Share | None = None
    weight: Weight
    namesake: Count
    kind: Name | None = None
    noun: Name | None = None
    corrections: list[Number] | None = None


class Track(Positioned):
    kind: Name
    start: Seconds
    end: Seconds
    times: list[Seconds]
    boxes: Boxes
    enters: bool
    leaves: bool
    fixed_camera: bool
    appearance: list[Share]


class Event(Positioned):
    start: Seconds
    end: Seconds
    sentence: str
    predicate: Name
    confidence: Share
    sources: Sources


class Passage(Positioned):
    source: Literal["speech", "subtitles", "screen"]
    start: Seconds
    end: Seconds
    text: Annotated[str, Field(min_length=1)]
    language: Name | None = None
    confidence: Share | None = None
    box: Box | None = None


class PassageKey(Properties):
    version: str
    terms: str
    encoder: Name
    meaning: Annotated[list[float] | None, Vector()]


class Caption(Properties):
    id: Name
    kind: Literal["sentence", "paragraph"]
    text: str
    top_k: Number | None = None
    model: str
    times: list[Seconds]


class MentionRelation(Properties):
    predicate: Name
    wording: Literal[""] | Name
    reversed: bool


class EntityRelation(Properties):
    predicate: Name
    support: Number


class Merge(Properties):
    step: Number | None = None
    similarity: FiniteFloat | None = None
    joined: str | None = None


class Citation(Properties):
    start: Count
    end: Count


Kind = type[Properties]
_SPARSE = {"only_text": "false"} | dict.fromkeys(
    ("context", "doubted", "denied", "corrections"), "[]"
)
"""Properties that mostly have these values, and are then not stored."""


@dataclass(frozen=True)
class Relationship:
    start: Kind
    type: str
    end: Kind
    properties: Kind = Properties
    owns: bool = False
    """Whether the end is a part of the start, which comes and goes with it."""

    @property
    def name(self) -> str:
        return f"{self.start.__name__} {self.type} {self.end.__name__}"


RELATIONSHIPS = (
    Relationship(Video, "HAS_VERSION", Version, owns=True),
    Relationship(Video, "CURRENT", Version),
    Relationship(Video, "HAS_CORRECTION", Correction, owns=True),
    Relationship(Version, "HAS_ORIGINAL", Original, owns=True),
    Relationship(Version, "HAS_FRAME", Frame, owns=True),
    Relationship(Frame, "SHOWS", Mention, owns=True),
    Relationship(Mention, "RELATES", Mention, MentionRelation),
    Relationship(Frame, "FOUND_BY", SearchKey, owns=True),
    Relationship(Frame, "HAS_DETECTIONS", Detections, owns=True),
    Relationship(Version, "HAS_ENTITY", Entity, owns=True),
    Relationship(Entity, "HAS_TRACK", Track, owns=True),
    Relationship(Entity, "MERGED_FROM", Mention, Merge),
    Relationship(Entity, "RELATES", Entity, EntityRelation),
    Relationship(Version, "HAS_EVENT", Event, owns=True),
    Relationship(Event, "SUBJECT", Entity),
    Relationship(Event, "OBJECT", Entity),
    Relationship(Event, "SEEN_IN", Frame),
    Relationship(Event, "NEXT", Event),
    Relationship(Event, "DEPENDS_ON", Event),
    Relationship(Version, "HAS_PASSAGE", Passage, owns=True),
    Relationship(Passage, "FOUND_BY", PassageKey, owns=True),
    Relationship(Passage, "NEXT", Passage),
    Relationship(Frame, "OVERLAPS", Passage),
    Relationship(Event, "OVERLAPS", Passage),
    Relationship(Version, "HAS_CAPTION", Caption, owns=True),
    Relationship(Caption, "CITES", Entity, Citation),
)
"""In the order of writing: the relationship that owns a node makes it, before others use it."""

OWNERS = {each.end: each for each in RELATIONSHIPS if each.owns}
SEARCHED: dict[Kind, str] = {SearchKey: "Searched", PassageKey: "SearchedPassage"}
"""The label that each kind of key has just while its version is current. The indexes go by it."""
LABELS = ("Video", *(kind.__name__ for kind in OWNERS), *SEARCHED.values())
IN_VERSION = {each.name: each for each in RELATIONSHIPS if each.start is not Video}
"""Those that make up a version's subgraph."""


def path(owner: Kind, part: Kind) -> str:
    """The Cypher that leads from an owner to a part, without the two ends: `-[:A]->()-[:B]->`."""
    last = OWNERS[part]
    return ("" if last.start is owner else f"{path(owner, last.start)}()") + f"-[:{last.type}]->"


def parts(owner: Kind) -> list[Kind]:
    """All that belongs to a node, each part before the one that owns it."""
    own = [each.end for each in OWNERS.values() if each.start is owner]
    return [kind for part in own for kind in (*parts(part), part)]


def projection(variable: str, kind: Kind, result: type | None = None, /, **more: str) -> str:
    """A Cypher map of the declared properties, or of those that a `result` dataclass has too."""
    names = kind.model_fields if result is None else shared_fields(kind, result)
    if result:
        more |= {
            name: f"coalesce({variable}.{name}, {_SPARSE[name]})"
            for name in names
            if name in _SPARSE
        }
    items = [f".{name}" for name in names if name not in more]
    return f"{variable} {{{', '.join([*items, *(f'{key}: {v}' for key, v in more.items())])}}}"


def properties(kind: Kind, source: Any = None, /, **more: Any) -> dict[str, Any]:
    """Checked properties: the declared fields of a `source` dataclass, and `more`."""
    names = shared_fields(kind, source.__class__) if source else ()
    given = {name: getattr(source, name) for name in names} | more
    plain = {
        key: list(value) if isinstance(value, tuple) else value
        for key, value in given.items()
        if value or key not in _SPARSE
    }
    return kind.model_validate(plain).model_dump(exclude_none=True)


@cache
def shared_fields(kind: Kind, dataclass: type) -> tuple[str, ...]:
    return tuple(field.name for field in fields(dataclass) if field.name in kind.model_fields)


def vectors(kind: Kind) -> list[str]:
    return [
        name
        for name, field in kind.model_fields.items()
        if any(isinstance(mark, Vector) for mark in field.metadata)
    ]
