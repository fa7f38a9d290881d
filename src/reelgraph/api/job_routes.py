"""Routes that add videos, and that follow their jobs."""

from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request

from reelgraph.api.dependencies import Served
from reelgraph.api.job_record import Job
from reelgraph.api.upload import receive_file
from reelgraph.operations.ingest.allowed_file import (
    MAX_PATH_CHARACTERS,
    NotAllowedError,
    allowed_file,
)
from reelgraph.operations.ingest.quick import for_quick_pass
from reelgraph.settings import EXTRACTS, Settings

router = APIRouter(tags=["ingest"])

_FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}
_EXTRACT = f"Any of {', '.join(EXTRACTS)}, with commas between. By default, the server's setting."
_QUICK = "Store only the frames, so that the pictures can be searched. It excludes `extract`."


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
    quick: Annotated[bool, Query(description=_QUICK)] = False,
) -> Job:
    """Upload a video, and queue it to be ingested and captioned."""
    chosen = _checked(extract, quick, served.settings)
    job = served.jobs.new_id()
    path = await receive_file(request, served.settings.uploads / job)
    return served.jobs.add(job, path, chosen, quick)


@router.post("/jobs", status_code=202)
def ingest_path(
    served: Served,
    path: Annotated[str, Body(max_length=MAX_PATH_CHARACTERS)],
    extract: Annotated[str | list[str] | None, Body(description=_EXTRACT)] = None,
    quick: Annotated[bool, Body(description=_QUICK)] = False,
) -> Job:
    """Queue a file that is on the server, under one of the `ingest_folders`."""
    chosen = _checked(extract, quick, served.settings)
    try:
        real = allowed_file(path, served.settings)
    except NotAllowedError as error:
        raise HTTPException(403, str(error)) from error
    return served.jobs.add(served.jobs.new_id(), real, chosen, quick)


def _checked(
    extract: str | list[str] | None, quick: bool, settings: Settings
) -> tuple[str, ...] | None:
    """A wrong choice is refused now, and not after a long upload or a wait in the queue."""
    if quick:
        for_quick_pass(settings, extract)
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
    """Cancel a job. If the answer's status is `cancelled`, nothing of it stays in the library."""
    return served.jobs.cancel(id)
