"""Routes that add videos, and that follow their jobs."""

import os
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Request

from reelgraph.api.dependencies import Served
from reelgraph.api.jobs import Job
from reelgraph.api.upload import receive_file
from reelgraph.errors import NotFoundError

router = APIRouter(tags=["ingest"])

_FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


# FastAPI's own file parameter would first copy the whole upload to the temporary folder.
@router.post(
    "/videos",
    status_code=202,
    openapi_extra={
        "requestBody": {"required": True, "content": {"multipart/form-data": {"schema": _FORM}}}
    },
)
async def upload(served: Served, request: Request) -> Job:
    """Upload a video, and queue it to be ingested and captioned."""
    job = served.jobs.new_id()
    return served.jobs.add(job, await receive_file(request, served.settings.uploads / job))


@router.post("/jobs", status_code=202)
def ingest_path(served: Served, path: Annotated[str, Body(embed=True, max_length=4096)]) -> Job:
    """Queue a file that is on the server, under one of the `ingest_folders`."""
    real = Path(os.path.realpath(path)) if path.isprintable() else None
    if not (real and any(map(real.is_relative_to, served.settings.ingest_folders))):
        raise HTTPException(403, "The path is under none of the server's ingest_folders.")
    if not os.path.isfile(real):
        raise NotFoundError(f"{path}: no such file.")
    return served.jobs.add(served.jobs.new_id(), real)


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
