"""The JSON in a backup, as models made from the schema. A field that it lacks is refused."""

import json
from functools import cache
from typing import Any, Self

from pydantic import create_model, model_validator

from reelgraph.graphstore import schema
from reelgraph.graphstore.schema import Properties, Relationship
from reelgraph.graphstore.values import Number, require
from reelgraph.operations.backup.invariants import check_version


class VideoRecord(Properties):
    video: schema.Video
    current: Number
    versions: list[schema.Version]
    corrections: list[schema.Correction] = []  # noqa: RUF012

    @model_validator(mode="after")
    def _sound(self) -> Self:
        numbers = [version.number for version in self.versions]
        require(numbers == sorted({*numbers}), "versions must be in order")
        require(self.current in numbers, "a version must be current")
        require(numbers[-1] <= self.video.last_version, "last_version must be the highest")
        require(
            all(version.id == f"{self.video.id}-v{version.number}" for version in self.versions),
            "a version must be its video's",
        )
        made = [(each.id, each.number) for each in self.corrections]
        require(
            made == [(f"{self.video.id}-c{n}", n) for n in range(1, len(made) + 1)],
            "corrections must be their video's, and count from 1",
        )
        used = (n for v in self.versions for n in json.loads(v.settings).get("corrections", ()))
        require(all(1 <= number <= len(made) for number in used), "a correction is lacking")
        return self


class VersionRecord(Properties):
    """A version's id, and its rows under their relationships' names."""

    id: str

    @model_validator(mode="after")
    def _sound(self) -> Self:
        check_version(self.id, {name: getattr(self, name) for name in schema.IN_VERSION})
        return self


@cache
def version_record() -> type[VersionRecord]:
    lists: dict[str, Any] = {
        name: (list[_row(relationship)], [])  # type: ignore[misc]
        for name, relationship in schema.IN_VERSION.items()
    }
    return create_model("VersionRecord", __base__=VersionRecord, **lists)


def _row(each: Relationship) -> type[Properties]:
    rest: Any = {"node": each.end} if each.owns else {"end": str, "edge": each.properties}
    return create_model(each.name, __base__=Properties, start=str, **rest)
