"""Routes that correct a video's entities, and that list the corrections."""

from typing import Annotated, Literal

from fastapi import APIRouter, Body
from pydantic import BaseModel, ConfigDict, Field

from reelgraph import results
from reelgraph.api.dependencies import Served, Version, VideoId

router = APIRouter(tags=["videos"])

_Entity = Annotated[str, Field(description="An id, or a name that only one entity has.")]


class _Change(BaseModel):
    model_config = ConfigDict(extra="forbid")

    entity: _Entity


class Rename(_Change):
    action: Literal["rename"]
    name: str


class Remove(_Change):
    action: Literal["remove"]


class Merge(_Change):
    action: Literal["merge"]
    other: _Entity


class Split(_Change):
    action: Literal["split"]
    time: Annotated[float | str, Field(description="In seconds, or as text such as 1:05.")]


@router.post("/videos/{id}/correct")
def correct(
    served: Served,
    video: VideoId,
    change: Annotated[Rename | Remove | Merge | Split, Body(discriminator="action")],
) -> results.Ingested:
    """Change an entity of the current version, in a new version."""
    argument = change.model_dump(exclude={"action", "entity"}).values()
    return served.library.correct(video, change.action, change.entity, *argument)


@router.get("/videos/{id}/corrections")
def corrections(
    served: Served, video: VideoId, version: Version = None
) -> list[results.Correction]:
    """All that were made to a video, and how each stands in a version."""
    return served.library.corrections(video, version=version)
