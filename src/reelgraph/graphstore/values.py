"""The kinds of value that the graph's properties hold, with the limits that each keeps to."""

import base64
import json
import math
import re
import struct
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from pathlib import PurePosixPath
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, Field, GetCoreSchemaHandler, TypeAdapter
from pydantic_core import CoreSchema, core_schema

from reelgraph.scene.corrections.correction import Anchors
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.widths import MOST_WIDTH

_Kept = TypeVar("_Kept")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)

VIDEO_ID = "[0-9a-f]{16}"
THUMBNAIL = r"[0-9]{9,12}\.jpg"
MOST_TAGS = 100
MOST_TAG_CHARACTERS = 100
_MOST_BRACKETS = 100


def require(holds: object, rule: str) -> None:
    if not holds:
        raise ValueError(rule)


@dataclass(frozen=True)
class Vector:
    """Marks a unit vector. Neo4j keeps it in float32, and JSON as those bytes in Base64."""

    def __get_pydantic_core_schema__(self, _: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        packed = core_schema.plain_serializer_function_ser_schema(
            self._packed, when_used="json-unless-none"
        )
        return core_schema.no_info_plain_validator_function(self._unpacked, serialization=packed)

    def _unpacked(self, given: Any) -> list[float] | None:
        if given is None:
            return None
        if isinstance(given, str):
            packed = base64.b64decode(given, validate=True)
            given = list(struct.unpack_from(f"<{len(packed) // 4}f", packed))
        floats = isinstance(given, list) and all(type(number) is float for number in given)
        sound = floats and len(given) <= MOST_WIDTH and 1e-6 < math.hypot(*given) < 2
        require(sound, "a vector is malformed")
        return list(given)

    def _packed(self, vector: list[float]) -> str:
        return base64.b64encode(struct.pack(f"<{len(vector)}f", *vector)).decode()


def to_json(kept: Anchors | Original) -> str:
    return _adapter(type(kept)).dump_json(kept, exclude_defaults=True).decode()


def from_json(kind: type[_Kept], text: str) -> _Kept:
    kept: _Kept = _adapter(kind).validate_json(text)
    return kept


def _json_of(kind: type) -> AfterValidator:
    return AfterValidator(lambda text: from_json(kind, text) and text)


def _instant(text: str) -> str:
    require(re.fullmatch(r"[\d-]{10}T[\d:]{5,8}(\.\d{1,9})?Z", text), "a time must be in UTC")
    datetime.fromisoformat(text)
    return text


def _zoned_time(text: str) -> str:
    offset = r"Z|[+-](0\d|1[0-4]):[0-5]\d"
    require(re.fullmatch(rf"[\d-]{{10}}T[\d:]{{5,8}}({offset})", text), "a time must have a zone")
    datetime.fromisoformat(text)
    return text


def _path(text: str) -> str:
    require("\0" not in text and ".." not in PurePosixPath(text).parts, "a path must be plain")
    return text


def _boxes(numbers: list[float]) -> list[float]:
    require(len(numbers) % 4 == 0, "a box must have four numbers")
    sides = zip(numbers[0::4] + numbers[1::4], numbers[2::4] + numbers[3::4], strict=True)
    require(all(first <= last for first, last in sides), "a box is inside out")
    return numbers


def _json_object(text: str) -> dict[str, Any]:
    found = json.loads(text) if text.count("{") + text.count("[") < _MOST_BRACKETS else None
    require(isinstance(found, dict), "it must be the JSON text of an object")
    return dict(found or {})


def _settings(text: str) -> str:
    given = _json_object(text)
    kinds = {"parser": str, "encoder": str, "image_encoder": str, "threshold": int | float}
    named = all(isinstance(given.get(key), kind) for key, kind in kinds.items())
    require(named, "settings must name the models and the threshold")
    numbers = given.get("corrections", [])
    listed = isinstance(numbers, list) and all(type(number) is int for number in numbers)
    require(listed, "corrections must be a list of numbers")
    return text


def _stages(text: str) -> str:
    stages = _json_object(text).values()
    require(all(isinstance(stage, dict) for stage in stages), "each stage must be an object")
    return text


Count = Annotated[int, Field(ge=0, lt=2**31)]
Number = Annotated[int, Field(ge=1, lt=2**31)]
Seconds = Count | Annotated[float, Field(ge=0, lt=2**31)]
Share = Annotated[float, Field(ge=0, le=1)]
Weight = Annotated[float, Field(gt=0, lt=2**31)]
Name = Annotated[str, Field(max_length=1000, pattern=r"\S")]
"""Short enough for an index."""
Boxes = Annotated[list[Share], AfterValidator(_boxes)]
"""Four numbers for each, since a property cannot hold a list of lists."""
Box = Annotated[Boxes, Field(min_length=4, max_length=4)]
Sources = Annotated[list[Literal["caption", "detector", "user"]], Field(min_length=1)]
Instant = Annotated[str, AfterValidator(_instant)]
ZonedTime = Annotated[str, AfterValidator(_zoned_time)]
Tag = Annotated[str, Field(max_length=MOST_TAG_CHARACTERS, pattern=r"^[^,\p{Cc}]+$")]
Tags = Annotated[list[Tag], Field(max_length=MOST_TAGS)]
FilePath = Annotated[str, Field(max_length=4096), AfterValidator(_path)]
SettingsText = Annotated[str, AfterValidator(_settings)]
StagesText = Annotated[str, AfterValidator(_stages)]
AnchorsText = Annotated[str, _json_of(Anchors)]
OriginalText = Annotated[str, _json_of(Original)]
