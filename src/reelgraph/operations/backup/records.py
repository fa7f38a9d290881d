"""The JSON in a backup of format 1. A record that validates makes a sound graph.

A version's lists are the rows that `graphstore.writes` takes.
"""

import base64
import json
import math
import re
import struct
from collections import Counter
from datetime import datetime
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    FiniteFloat,
    PlainSerializer,
    PlainValidator,
    model_validator,
)

from reelgraph.scene.widths import WIDTHS

VIDEO_ID = "[0-9a-f]{16}"
THUMBNAIL = r"[0-9]{9,12}\.jpg"


def _require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


def _unpacked(given: Any) -> list[float]:
    """From the database a list; from JSON, little-endian float32 in Base64."""
    if isinstance(given, list) and all(type(number) is float for number in given):
        return given
    _require(isinstance(given, str), "a vector must be Base64 text")
    packed = base64.b64decode(given, validate=True)
    return list(struct.unpack_from(f"<{len(packed) // 4}f", packed))


def _packed(vector: list[float]) -> str:
    return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()


def _moment(text: str) -> str:
    _require(re.fullmatch(r"[\d-]{10}T[\d:]{5,8}(\.\d{1,9})?Z", text), "a time must be in UTC")
    datetime.fromisoformat(text)
    return text


def _path(text: str) -> str:
    _require("\0" not in text and ".." not in PurePosixPath(text).parts, "a path must be plain")
    return text


def _recipe(text: str) -> str:
    recipe = json.loads(text) if text.count("{") + text.count("[") < 100 else None
    kinds = {"parser": str, "encoder": str, "image_encoder": str, "threshold": int | float}
    _require(
        isinstance(recipe, dict) and all(isinstance(recipe.get(k), kinds[k]) for k in kinds),
        "settings must name the models and the threshold",
    )
    return text


_Count = Annotated[int, Field(ge=0, lt=2**31)]
_Number = Annotated[int, Field(ge=1, lt=2**31)]
_Seconds = _Count | Annotated[float, Field(ge=0, lt=2**31)]
_Share = Annotated[float, Field(ge=0, le=1)]
_Weight = Annotated[float, Field(gt=0, lt=2**31)]
_Name = Annotated[str, Field(max_length=1000, pattern=r"\S")]
"""Short enough for an index."""
_Vector = Annotated[
    list[float], PlainValidator(_unpacked), PlainSerializer(_packed, when_used="json")
]


class _Record(BaseModel):
    model_config = ConfigDict(strict=True)


class _Video(_Record):
    id: Annotated[str, Field(pattern=f"^{VIDEO_ID}$")]
    name: Annotated[str, Field(max_length=1000)]
    duration: _Seconds
    last_version: _Number
    path: Annotated[str, Field(max_length=4096), AfterValidator(_path)] | None = None
    width: _Count | None = None
    height: _Count | None = None


class _Version(_Record):
    id: str
    number: _Number
    created_at: Annotated[str, AfterValidator(_moment)]
    partial: bool
    malformed: _Count
    settings: Annotated[str, AfterValidator(_recipe)]


class VideoRecord(_Record):
    video: _Video
    current: _Number
    versions: list[_Version]

    @model_validator(mode="after")
    def _sound(self) -> Self:
        numbers = [version.number for version in self.versions]
        _require(numbers == sorted({*numbers}), "versions must be in order")
        _require(self.current in numbers, "a version must be current")
        _require(numbers[-1] <= self.video.last_version, "last_version must be the highest")
        _require(
            all(version.id == f"{self.video.id}-v{version.number}" for version in self.versions),
            "a version must be its video's",
        )
        return self


class _Placed(_Record):
    id: str
    position: _Count


class _Frame(_Placed):
    time: _Seconds
    start: _Seconds
    end: _Seconds
    caption: str
    thumbnail: Annotated[str, Field(pattern=f"^{THUMBNAIL}$")] | None = None
    weight: _Weight
    shot: _Count
    scene: _Count
    chapter: _Count


class _Mention(_Placed):
    name: _Name
    attributes: list[_Name]
    wording: Literal[""] | _Name
    remark: Literal[""] | _Name


class _FrameRow(_Record):
    frame: _Frame
    mentions: list[_Mention]


class _Worded(_Record):
    predicate: _Name
    wording: Literal[""] | _Name
    reversed: bool


class _Supported(_Record):
    predicate: _Name
    support: _Number


class _MentionRelation(_Record):
    subject: str
    object: str
    edge: _Worded


class _EntityRelation(_Record):
    subject: str
    object: str
    edge: _Supported


class _Entity(_Placed):
    name: _Name
    attributes: list[_Name]
    merge_count: _Count
    first_seen: _Seconds
    last_seen: _Seconds
    confidence: _Share | None = None
    weight: _Weight
    namesake: _Count


class _Merge(_Record):
    step: _Number | None = None
    similarity: FiniteFloat | None = None
    joined: str | None = None


class _Source(_Record):
    mention: str
    merge: _Merge


class _EntityRow(_Record):
    entity: _Entity
    sources: list[_Source]


class _Event(_Placed):
    start: _Seconds
    end: _Seconds
    sentence: str
    predicate: _Name
    confidence: _Share


class _EventRow(_Record):
    event: _Event
    subject: str
    object: str | None = None
    frames: list[str]
    next: str | None = None
    continues: str | None = None


class _Plain(_Record):
    version: str
    caption: str
    facts: str
    encoder: _Name | None = None
    image_encoder: _Name | None = None
    ease: Annotated[float, Field(ge=-1, le=1)] | None = None


class _SearchKey(_Record):
    frame: str
    plain: _Plain
    vectors: dict[str, _Vector]


class _Caption(_Record):
    id: _Name
    kind: Literal["sentence", "paragraph"]
    text: str
    model: str
    top_k: _Number | None = None
    times: list[_Seconds]

    @model_validator(mode="after")
    def _sound(self) -> Self:
        _require(
            not self.times or len(self.times) == self.text.count("\n\n") + 2,
            "each chapter must have its times",
        )
        return self


class _Span(_Record):
    start: _Count
    end: _Count
    entity: str


class _CaptionRow(_Record):
    caption: _Caption
    spans: list[_Span]


class VersionRecord(_Record):
    id: str
    frames: Annotated[list[_FrameRow], Field(min_length=1)]
    mention_relations: list[_MentionRelation]
    entities: list[_EntityRow]
    entity_relations: list[_EntityRelation]
    events: list[_EventRow]
    search_keys: list[_SearchKey]
    captions: list[_CaptionRow]

    @model_validator(mode="after")
    def _sound(self) -> Self:
        frames = _in_order([row.frame for row in self.frames], f"{self.id}-f")
        entities = _in_order([row.entity for row in self.entities], f"{self.id}-e")
        events = _in_order([row.event for row in self.events], f"{self.id}-a")
        shown_by = {
            mention: row.frame.position
            for row in self.frames
            for mention in _in_order(row.mentions, f"{row.frame.id}-m")
        }
        _require(all(f.start <= f.time <= f.end for f in frames.values()), "a frame is mistimed")
        owners = self._owners(shown_by)
        self._check_relations(shown_by, owners)
        seen = {(entity, shown_by[mention]) for mention, entity in owners.items()}
        for row in self.events:
            stating = [frames.get(frame) for frame in row.frames]
            _require(
                stating
                and all(f and row.event.start <= f.time <= row.event.end for f in stating)
                and all((row.subject, f.position) in seen for f in stating if f)
                and (row.object is None or row.object in entities)
                and all(other in events for other in (row.next, row.continues) if other),
                "an event must be of its version's entities and frames",
            )
        self._check_search_keys([*frames])
        ids = {row.caption.id for row in self.captions}
        _require(
            len(ids) == len(self.captions)
            and all(
                own.startswith((f"{self.id}-sentence-", f"{self.id}-paragraph-")) for own in ids
            )
            and all(span.entity in entities for row in self.captions for span in row.spans),
            "a caption must be of its version",
        )
        return self

    def _owners(self, shown_by: dict[str, int]) -> dict[str, str]:
        """Each mention's entity."""
        listed = [source.mention for row in self.entities for source in row.sources]
        _require(sorted(listed) == sorted(shown_by), "each mention must have one entity")
        for row in self.entities:
            places = [shown_by[source.mention] for source in row.sources]
            _require(places == sorted({*places}), "an entity has one mention in a frame at most")
            _require(len(places) == row.entity.merge_count + 1, "merge_count is wrong")
            earlier: set[str] = set()
            for source in row.sources:
                merge = source.merge
                recorded = merge.joined in earlier and None not in (merge.step, merge.similarity)
                _require(recorded if earlier else merge == _Merge(), "a merge is misrecorded")
                earlier.add(source.mention)
        return {source.mention: row.entity.id for row in self.entities for source in row.sources}

    def _check_relations(self, shown_by: dict[str, int], owners: dict[str, str]) -> None:
        _require(
            all(
                shown_by.get(r.subject, -1) == shown_by.get(r.object)
                for r in self.mention_relations
            ),
            "a relation must be between one frame's mentions",
        )
        stated = Counter(
            (owners[r.subject], r.edge.predicate, owners[r.object]) for r in self.mention_relations
        )
        merged = [
            ((r.subject, r.edge.predicate, r.object), r.edge.support) for r in self.entity_relations
        ]
        _require(sorted(merged) == sorted(stated.items()), "relations must be the frames'")

    def _check_search_keys(self, frames: list[str]) -> None:
        _require([key.frame for key in self.search_keys] == frames, "each frame needs a search key")
        for key in self.search_keys:
            _require(key.plain.version == self.id, "a search key must be its version's")
            for kind, vector in key.vectors.items():
                _require(
                    len(vector) == WIDTHS.get(kind) and 1e-6 < math.hypot(*vector) < 2,
                    "a vector is malformed",
                )


def _in_order(parts: list[Any], prefix: str) -> dict[str, Any]:
    _require(
        all((part.id, part.position) == (f"{prefix}{at}", at) for at, part in enumerate(parts)),
        "ids and positions must count from 0",
    )
    return {part.id: part for part in parts}
