"""Routes that add videos, and that follow their jobs."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request

from reelgraph.api.dependencies import Served
from reelgraph.api.jobs import Job
from reelgraph.api.upload import receive_file
from reelgraph.errors import InputError, NotFoundError
from reelgraph.settings import EXTRACTS, Settings

router = APIRouter(tags=["ingest"])

_FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}
_EXTRACT = f"Any of {', '.join(EXTRACTS)}, with commas between. By default, the server's setting."


# FastAPI's own file parameter would first copy the whole upload to the temporary folder.
@router.post(
    "/videos",
    status_code=202,
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
)
async def upload(
    served: Served,
    request: Request,
    extract: Annotated[list[str] | None, Query(description=_EXTRACT)] = None,
) -> Job:
    """Upload a video, and queue it to be ingested and captioned."""
    chosen = _checked(extract, served.settings)
    job = served.jobs.new_id()
    return served.jobs.add(job, await receive_file(request, served.settings.uploads / job), chosen)


@router.post("/jobs", status_code=202)
def ingest_path(
    served: Served,
    path: Annotated[str, Body(max_length=4096)],
    extract: Annotated[str | list[str] | None, Body(description=_EXTRACT)] = None,
) -> Job:
    """Queue a file that is on the server, under one of the `ingest_folders`."""
    chosen = _checked(extract, served.settings)
    real = Path(os.path.realpath(path)) if path.isprintable() else None
    if not (real and any(map(real.is_relative_to, served.settings.ingest_folders))):
        raise HTTPException(403, "The path is under none of the server's ingest_folders.")
    if not os.path.exists(real):
        raise NotFoundError(f"{path}: no such file.")
    if not os.path.isfile(real):
        kind = "a folder" if os.path.isdir(real) else "not a regular file"
        raise InputError(
            f"{path}: it is {kind}, and a job takes one file. "
            "Queue each file, or give a folder to `reelgraph ingest`."
        )
    return served.jobs.add(served.jobs.new_id(), real, chosen)


def _checked(extract: str | list[str] | None, settings: Settings) -> tuple[str, ...] | None:
    """A wrong choice is refused now, and not after a long upload or a wait in the queue."""
    if extract is None:
        return None
    words = extract if isinstance(extract, str) else ",".join(extract)
    return settings.changed(extract=words).extract


@router.get("/jobs")
def jobs(served: Served) -> list[Job]:
    """The jobs, newest first."""
    return served.jobs.all()


@router.get("/jobs/{id}")
def job(served: Served, id: str) -> Job:
    """How a job stands."""
    return served.jobs.get(id)


@router.delete("/jobs/{id}")
def cancel(served: Served, id: str) -> Job:
    """Cancel a job. It stores nothing if the answer's status is `cancelled`."""
    return served.jobs.cancel(id)
