"""Routes that ask about the whole library: search, Cypher and health."""

import re
import shutil
import tempfile
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response, UploadFile
from pydantic import BaseModel, JsonValue

from reelgraph import results
from reelgraph.api import editing_routes
from reelgraph.api.dependencies import PREFIX, Served, checked_id
from reelgraph.api.filters import Folder, Since, Tag, Until
from reelgraph.api.security import COOKIE, cookie_value
from reelgraph.errors import InputError, NotFoundError, SettingsError
from reelgraph.settings import MAX_MOMENTS, MAX_SEARCH_CHARACTERS

router = APIRouter(tags=["library"])

Within = Annotated[str | None, Query(description="Search only the video with this id.")]
Limit = Annotated[int, Query(ge=1, le=MAX_MOMENTS)]
MinScore = Annotated[float | None, Query(ge=0, le=1)]
_LIKE = re.compile(r"[0-9a-f]{16}(@\d{1,6}(\.\d+)?)?", re.ASCII)
"""`Library` takes a path there too, which a client must not be able to name."""


class Cypher(BaseModel):
    query: str
    parameters: dict[str, JsonValue] | None = None


class Health(BaseModel):
    status: Literal["ok"]


@router.get(
    "/search",
    response_model=list[results.Moment],
    responses=editing_routes.downloads("otio", "xml", "edl"),
)
def search(
    served: Served,
    q: Annotated[str | None, Query(max_length=MAX_SEARCH_CHARACTERS)] = None,
    like: Annotated[
        str | None, Query(description="In place of `q`, a moment to look like, as ID@TIME.")
    ] = None,
    in_: Annotated[
        list[str] | None, Query(alias="in", description="Any of picture, speech and screen.")
    ] = None,
    video: Within = None,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 10,
    min_score: MinScore = None,
    format: Literal["json", editing_routes.Timeline] = "json",
) -> Response | list[results.Moment]:
    """The moments that fit a text, best first, as a list that may be empty or as a timeline."""
    if like is not None and not _LIKE.fullmatch(like):
        raise SettingsError("Cannot use like: give a video's id, an @ and a time in seconds.")
    find = partial(
        served.library.search,
        q,
        like=like,
        in_=in_,
        video=_id(video),
        tag=tag,
        folder=folder,
        since=since,
        until=until,
        limit=limit,
        min_score=min_score,
    )

    def write(path: Path) -> None:
        if not find(timeline=path):
            raise NotFoundError("Nothing matches, so there is no timeline.")

    return find() if format == "json" else editing_routes.download(format, write)


@router.post("/search")
def search_by_picture(
    served: Served,
    image: UploadFile,
    video: Within = None,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    limit: Limit = 10,
    min_score: MinScore = None,
) -> list[results.Moment]:
    """The moments that look like a picture."""
    with tempfile.TemporaryDirectory() as temporary:
        with (path := Path(temporary, "image")).open("wb") as file:
            shutil.copyfileobj(image.file, file)
        try:
            return served.library.search(
                image=path,
                video=_id(video),
                tag=tag,
                folder=folder,
                since=since,
                until=until,
                limit=limit,
                min_score=min_score,
            )
        except InputError as error:
            raise InputError(str(error).replace(str(path), image.filename or "image")) from error


@router.post(
    "/cypher",
    response_model=list[dict[str, Any]],
    responses={
        200: {
            "content": {"text/csv": {"schema": {"type": "string"}}},
            "headers": {
                "Reelgraph-Truncated": {
                    "description": "Whether rows past the limits were cut off.",
                    "schema": {"type": "string", "enum": ["true", "false"]},
                }
            },
        }
    },
)
def cypher(
    served: Served, asked: Cypher, response: Response, format: Literal["json", "csv"] = "json"
) -> Response | results.Rows:
    """Run a query that only reads the graph."""
    rows = served.library.cypher(asked.query, asked.parameters)
    headers = {"Reelgraph-Truncated": str(rows.truncated).lower()}
    if format == "csv":
        return Response(rows.csv(), media_type="text/csv", headers=headers)
    response.headers.update(headers)
    return rows


@router.post("/session", status_code=204)
def session(served: Served, response: Response) -> None:
    """Exchange the token for a cookie, with which a browser can load pictures and videos."""
    value = cookie_value(served.settings)
    response.set_cookie(COOKIE, value, path=PREFIX, httponly=True, samesite="strict")


@router.get("/health")
def health(served: Served) -> Health:
    """Whether the server and its database answer. It needs no token."""
    served.library.cypher("RETURN 1")
    return Health(status="ok")


def _id(video: str | None) -> str | None:
    return None if video is None else checked_id(video)
