"""What `Library` returns and reports. `dataclasses.asdict` of a result is its command's JSON.

Times are seconds from the first picture, `video` is a video's id and `version` a version's number.
A box is `[left, top, right, bottom]`, as shares of the upright picture.
Later releases may add fields, so read them by name.
"""

import csv
import io
import json
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal

Progress = Callable[[str, int, int], None]
"""Called with a task's label, the units done and their total. A task ends when they are equal."""

STILL_SECONDS = 0.04
"""The duration of a photograph, which is stored as a video of one picture."""


def silent(label: str, done: int, total: int) -> None:
    """The `Progress` of a caller that does not care."""


@dataclass(frozen=True, kw_only=True)
class Ingested:
    """What became of one video. A failed one has an `error` and no `version`."""

    video: str | None = None
    name: str
    version: int | None = None
    status: Literal["ingested", "unchanged", "failed"]
    partial: bool = False
    error: str | None = None
    malformed: int = 0
    """Pieces of the parser's output that could not be read."""


@dataclass(frozen=True, kw_only=True)
class Citation:
    """`text[start:end]` of a caption names an entity, seen in the frames at `times`."""

    start: int
    end: int
    entity: str
    name: str
    confidence: float | None
    times: list[float]


@dataclass(frozen=True, kw_only=True)
class Chapter:
    start: float
    end: float
    text: str


@dataclass(frozen=True, kw_only=True)
class Caption:
    video: str
    version: int
    text: str
    citations: list[Citation]
    chapters: list[Chapter]
    """The parts of a paragraph, which blank lines divide in `text`. A sentence has none."""


@dataclass(frozen=True, kw_only=True)
class Video:
    """A stored video and its current version.

    One imported by name alone has no path or size. One whose file was replaced has no path.
    """

    video: str
    name: str
    duration: float
    version: int
    path: str | None
    width: int | None
    height: int | None
    still: bool = False
    """Whether it is a single picture, such as a photograph."""
    tags: list[str] = field(default_factory=list)
    added_at: str | None = None
    """When it was first stored, in ISO 8601 and UTC."""
    recorded_at: str | None = None
    """When its file says that it was recorded, in ISO 8601 with the time zone of the place."""
    missing: bool = False
    """Whether `watch` saw its file vanish from `path`. It keeps its graph."""


@dataclass(frozen=True, kw_only=True)
class Version:
    version: int
    id: str
    current: bool
    created_at: str
    partial: bool
    malformed: int
    frames: int
    entities: int
    settings: dict[str, Any]
    stages: dict[str, dict[str, Any]] = field(default_factory=dict)
    """What shaped each stage: its settings, its model's revision and its rules' version."""


@dataclass(frozen=True, kw_only=True)
class Frame:
    id: str
    time: float
    start: float
    end: float
    caption: str
    thumbnail: str | None
    shot: int
    scene: int
    chapter: int
    context: list[float] = field(default_factory=list)
    """The times of the other frames that the captioner saw as it wrote this caption."""
    slide: int | None = None
    """The number of the slide that it shows, counted from 0."""
    caption_from: float | None = None
    """The time of the earlier look-alike whose caption this is, if the captioner was spared."""


@dataclass(frozen=True, kw_only=True)
class Entity:
    id: str
    name: str
    attributes: list[str]
    merge_count: int
    first_seen: float
    last_seen: float
    confidence: float | None
    """From 0 to 1, how well the pixels bear it out. None with no pictures, or on a user's word."""
    kind: str | None = None
    """The detector's class for it, such as "person" for a man."""


@dataclass(frozen=True, kw_only=True)
class Relation:
    """`subject` and `object` are entities' ids."""

    subject: str
    predicate: str
    object: str
    support: int


@dataclass(frozen=True, kw_only=True)
class Contents(Video):
    """One version of a video, whole."""

    partial: bool
    frames: list[Frame]
    entities: list[Entity]
    relations: list[Relation]
    calibrated: bool = True
    """Whether its confidences come from the models that they were fitted to."""


@dataclass(frozen=True, kw_only=True)
class Evidence:
    """One frame's part in an entity. The earliest has no `similarity`, `step` or `joined`."""

    time: float
    caption: str
    mention: str
    """What this frame calls the entity."""
    similarity: float | None
    mention_id: str
    step: int | None
    joined: str | None
    thumbnail: str | None
    box: list[float] | None = None
    sources: list[str] = field(default_factory=list)
    context: list[float] = field(default_factory=list)
    """The times of the other frames that the captioner saw as it wrote this caption."""
    doubted: list[str] = field(default_factory=list)
    """What captions leave out for lack of evidence: the `mention` itself, or verbs said of it."""
    caption_from: float | None = None
    """The time of the earlier look-alike whose caption this is, if the captioner was spared."""


@dataclass(frozen=True, kw_only=True)
class Correction:
    """A change that a user made. `entity` and `other` are the names that it was made to."""

    id: str
    number: int
    action: Literal["rename", "remove", "merge", "split"]
    created_at: str
    entity: str
    other: str | None
    name: str | None
    """The new one."""
    time: float | None
    """Of a split."""
    status: Literal["applied", "unfit", "undone"] = "applied"
    """An `unfit` one could not be made in this version, and is tried again in the next."""

    def __str__(self) -> str:
        return {
            "rename": f"rename {self.entity} to {self.name}",
            "remove": f"remove {self.entity}",
            "merge": f"merge {self.entity} and {self.other}",
            "split": f"split {self.entity} at {self.time or 0:g} s",
        }[self.action]


@dataclass(frozen=True, kw_only=True)
class Audit:
    entity: str
    name: str
    attributes: list[str]
    merge_count: int
    confidence: float | None
    frames: list[Evidence]
    kind: str | None = None
    calibrated: bool = True
    """Whether its confidence comes from the models that confidences were fitted to."""
    corrections: list[Correction] = field(default_factory=list)
    """Those that changed it."""


@dataclass(frozen=True, kw_only=True)
class TimedBox:
    time: float
    box: list[float]


@dataclass(frozen=True, kw_only=True)
class Track:
    """Where an entity is while it is followed. Between two of its `boxes` it moves evenly."""

    track: str
    entity: str
    name: str
    kind: str
    start: float
    end: float
    boxes: list[TimedBox]


@dataclass(frozen=True, kw_only=True)
class EventBox:
    time: float
    entity: str
    box: list[float]


@dataclass(frozen=True, kw_only=True)
class Event:
    """`subject` and `object` are names. `entities` has their ids, and `times` its frames'."""

    id: str
    start: float
    end: float
    sentence: str
    subject: str
    predicate: str
    object: str | None
    confidence: float
    entities: list[str]
    times: list[float]
    boxes: list[EventBox] = field(default_factory=list)
    """Where its subject and its object are, over its span."""
    sources: list[str] = field(default_factory=list)
    other_entities: list[str] = field(default_factory=list)
    """The ids of others of whom the sentence tells, as it does of the woman in "A man and a
    woman are dancing"."""


@dataclass(frozen=True, kw_only=True)
class Passage:
    """A spoken sentence, a cue of the subtitles, or a paragraph of the text on screen."""

    id: str
    source: Literal["speech", "subtitles", "screen"]
    start: float
    end: float
    text: str
    language: str | None
    confidence: float | None
    """From 0 to 1, how sure the model was of its words. Subtitles have none."""
    box: list[float] | None
    """Where it stands, if it is on screen."""


@dataclass(frozen=True, kw_only=True)
class Quotation:
    """`text[start:end]` of a summary is a sentence, from the video between its two `times`."""

    start: int
    end: int
    source: Literal["speech", "subtitles", "screen", "event"]
    times: list[float]
    ids: list[str]
    """Of the passages, or of the event, that it quotes."""


@dataclass(frozen=True, kw_only=True)
class TitledChapter(Chapter):
    title: str
    citations: list[Quotation]


@dataclass(frozen=True, kw_only=True)
class Summary:
    video: str
    version: int
    text: str
    chapters: list[TitledChapter]
    citations: list[Quotation]


@dataclass(frozen=True, kw_only=True)
class Triple:
    """A relation in words. An attribute has the predicate `is`."""

    subject: str
    predicate: str
    object: str


@dataclass(frozen=True, kw_only=True)
class FrameGraph:
    """What one frame's caption was parsed into, before any merge."""

    id: str
    time: float
    mentions: list[str]
    relations: list[Triple]


@dataclass(frozen=True, kw_only=True)
class Graph:
    """A version's consolidated graph or its top-k part, and the frames' own graphs."""

    video: str
    version: int
    entities: list[Entity]
    relations: list[Relation]
    frames: list[FrameGraph]


@dataclass(frozen=True, kw_only=True)
class Cover(Video):
    """A video with its current version's sentence, if one has been written."""

    caption: str | None
    pictured: bool
    """Whether it has thumbnails."""
    quick: bool = False
    """Whether its current version is from a quick pass, and so has nothing to write from."""


@dataclass(frozen=True, kw_only=True)
class Covers:
    total: int
    """The videos on all pages."""
    covers: list[Cover]


@dataclass(frozen=True, kw_only=True)
class MatchedEntity:
    entity: str
    name: str
    attributes: list[str]


@dataclass(frozen=True, kw_only=True)
class MatchedFrame:
    time: float
    caption: str
    thumbnail: str | None


@dataclass(frozen=True, kw_only=True)
class Grounds:
    """Why a moment was found. `frames` come best first; the other fields describe the first one."""

    entities: list[MatchedEntity]
    relations: list[Triple]
    frames: list[MatchedFrame]
    event: str | None
    """The sentence of the event whose span the moment is."""
    signals: dict[str, float]
    """`picture` and `meaning` are cosines. `graph`, `words` and `phrase` are shares of a query."""
    passages: list[Passage] = field(default_factory=list)
    """What is said or shown that fits. If there are any, the `signals` are theirs."""


@dataclass(frozen=True, kw_only=True)
class Moment:
    video: str
    name: str
    start: float
    end: float
    score: float
    evidence: Grounds
    clip: str | None = None
    """The file that it was cut into, if that was asked for."""


@dataclass(frozen=True, kw_only=True)
class Support:
    """A span of a video that bears an answer out."""

    video: str
    name: str
    start: float
    end: float
    source: Literal["graph", "picture", "speech", "subtitles", "screen"]
    text: str


@dataclass(frozen=True, kw_only=True)
class Answer:
    question: str
    answer: str | None
    """None where nothing bears one out. There is then no `evidence` either."""
    cypher: str | None
    """The query that was run, if the graph was asked."""
    evidence: list[Support]


@dataclass(frozen=True, kw_only=True)
class Change:
    """One thing that two versions differ in. A side that lacks it has None."""

    kind: Literal["setting", "frame", "entity", "relation", "passage"]
    name: str
    old: Any
    new: Any


@dataclass(frozen=True, kw_only=True)
class Diff:
    video: str
    old: int
    new: int
    changes: list[Change]


@dataclass(frozen=True, kw_only=True)
class Removed:
    video: str
    name: str
    versions: list[int]


@dataclass(frozen=True, kw_only=True)
class Backup:
    """A backup that was written, and how much it holds."""

    file: str
    videos: int
    versions: int


@dataclass(frozen=True, kw_only=True)
class Restored:
    video: str
    name: str
    versions: list[int]
    status: Literal["restored", "replaced", "unchanged"]


@dataclass(frozen=True, kw_only=True)
class Node:
    """A node in a query's result. Its `id` is Neo4j's own, and holds only within that result."""

    id: str
    name: str
    merge_count: int


@dataclass(frozen=True, kw_only=True)
class Link:
    """A relationship in a query's result. `start` and `end` are nodes' ids."""

    start: str
    name: str
    end: str


class Rows(list[dict[str, Any]]):
    """A query's rows, as plain JSON values."""

    def __init__(self, rows: list[dict[str, Any]], columns: list[str], truncated: bool) -> None:
        super().__init__(rows)
        self.columns = columns
        self.truncated = truncated
        """Whether the query had more rows than the limits on a result let through."""
        self.nodes: list[Node] = []
        self.links: list[Link] = []
        """The graph in the rows, if it was asked for. `nodes` has both ends of every link."""

    def csv(self) -> str:
        """With a header. Text that a spreadsheet would run as a formula begins with `'`."""
        file = io.StringIO()
        lines = [self.columns, *([row[column] for column in self.columns] for row in self)]
        csv.writer(file).writerows(map(_cell, line) for line in lines)
        return file.getvalue()


def _cell(value: Any) -> str:
    if not isinstance(value, str):
        value = "" if value is None else json.dumps(value, ensure_ascii=False)
        if not value.startswith(("[", "{")):
            return str(value)
    # Where the separator is a semicolon or a tab, a spreadsheet starts a cell after those too.
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+\-@])", r"\1'", value)


@dataclass(frozen=True, kw_only=True)
class DatabaseStatus:
    """`managed` is false for a server named by `NEO4J_URI`, which has no password file."""

    running: bool
    uri: str | None
    username: str
    password_file: str | None
    managed: bool


@dataclass(frozen=True, kw_only=True)
class Check:
    """One finding of `doctor`. What is `missing` is fetched on first use, or by `prepare`."""

    name: str
    status: Literal["ok", "missing", "failed"]
    detail: str
