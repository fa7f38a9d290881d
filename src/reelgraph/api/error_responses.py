"""Every failure as JSON, with the status that fits its cause."""

from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel

from reelgraph import errors
from reelgraph.api.jobs import QueueFullError
from reelgraph.ingest.identity import storable


class Failure(BaseModel):
    detail: str
    """What happened, and what to do about it."""


_STATUSES: dict[type[Exception], int] = {
    errors.QueryError: 400,
    errors.NotFoundError: 404,
    errors.InputError: 422,
    errors.SettingsError: 422,
    QueueFullError: 429,
    errors.DatabaseError: 503,
    errors.ModelError: 503,
    OSError: 507,
    Exception: 500,
}
_RETRY_SECONDS = 30
RESPONSES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Failure, "description": "The request is at fault."},
    "5XX": {"model": Failure, "description": "The database, a model or the disk is at fault."},
}


def failure(status: int, detail: str) -> JSONResponse:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(_RETRY_SECONDS)}}
    return JSONResponse({"detail": storable(detail)}, status, headers.get(status))


def add_to(app: FastAPI) -> None:
    for kind in (*_STATUSES, RequestValidationError):
        app.add_exception_handler(kind, _answer)


async def _answer(request: Request, error: Exception) -> JSONResponse:
    if isinstance(error, RequestValidationError):
        faults = [f"{'.'.join(map(str, each['loc']))}: {each['msg']}." for each in error.errors()]
        return failure(422, " ".join(faults[:5]))
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    told = "Reelgraph failed. Its log says how." if status == 500 else errors.explained(error)
    return failure(status, told)
