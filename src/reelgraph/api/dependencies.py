"""What the routes are handed: the server's services, and the parameters that they share."""

import re
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Path, Query, Request

from reelgraph.api.jobs import Jobs
from reelgraph.errors import NotFoundError
from reelgraph.library import Library
from reelgraph.settings import MAX_TOP_K, Settings

PREFIX = "/api/v1"


@dataclass(frozen=True)
class Services:
    settings: Settings
    library: Library
    jobs: Jobs


async def _services(request: Request) -> Services:
    services: Services = request.app.state.services
    return services


async def _video(id: Annotated[str, Path(description="A video's id.")]) -> str:
    return checked_id(id)


def checked_id(id: str) -> str:
    """`Library` takes a path for a video too, which a client must not be able to name."""
    if not re.fullmatch("[0-9a-f]{16}", id):
        raise NotFoundError(f"No video has the id {id[:40]!r}.")
    return id


Served = Annotated[Services, Depends(_services)]
VideoId = Annotated[str, Depends(_video)]
Version = Annotated[int | None, Query(ge=1, description="By default, the current one.")]
TopK = Annotated[int | None, Query(ge=1, le=MAX_TOP_K)]
