"""Moments as a download: clips in a ZIP file, or a timeline."""

import os
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Annotated, Any, Literal

from fastapi import APIRouter, Body, Response
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from reelgraph.api.dependencies import Served, checked_id
from reelgraph.errors import SettingsError
from reelgraph.settings import MAX_MOMENTS

router = APIRouter(tags=["library"])

Timeline = Literal["otio", "xml", "edl"]
_TIMELINES = {"otio": "application/octet-stream", "xml": "application/xml", "edl": "text/plain"}
_TYPES = {**_TIMELINES, "zip": "application/zip"}
_MOST_CLIPS = 100
_MOST_CLIP_MINUTES = 20
_CHUNK_BYTES = 1 << 20


class Span(BaseModel):
    """A moment of a search's answer will do."""

    video: str = Field(description="A video's id.")
    start: float = Field(ge=0, allow_inf_nan=False)
    end: float = Field(ge=0, allow_inf_nan=False)


def downloads(*formats: str) -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI document."""
    schema = {"schema": {"type": "string", "format": "binary"}}
    return {200: {"content": {_TYPES[format]: schema for format in formats}}}


@router.post("/cut", response_class=Response, responses=downloads(*_TYPES))
def cut(
    served: Served,
    moments: Annotated[list[Span], Body(embed=True, min_length=1, max_length=MAX_MOMENTS)],
    format: Literal[Timeline, "zip"],
) -> Response:
    """These moments as a timeline that points at the server's files, or as a ZIP file of clips."""
    spans = [(checked_id(each.video), each.start, each.end) for each in moments]
    if format != "zip":
        return download(format, lambda path: served.library.cut(spans, timeline=path))
    seconds = sum(end - start for _, start, end in spans if end > start)
    if len(spans) > _MOST_CLIPS or seconds > _MOST_CLIP_MINUTES * 60:
        raise SettingsError(
            f"One download holds at most {_MOST_CLIPS} clips and {_MOST_CLIP_MINUTES} minutes. "
            "Choose fewer, or take a timeline."
        )

    def pack(path: Path) -> None:
        with zipfile.ZipFile(path, "w") as archive:
            for clip in dict.fromkeys(served.library.cut(spans, clips=path.parent)):
                archive.write(clip, clip.name)

    return download(format, pack)


def download(format: str, write: Callable[[Path], object]) -> Response:
    """The file stays open but has no name, so nothing is left if the client goes away."""
    with tempfile.TemporaryDirectory() as folder:
        write(path := Path(folder, f"moments.{format}"))
        file = path.open("rb")
    headers = {
        "Content-Disposition": f'attachment; filename="{path.name}"',
        "Content-Length": str(os.fstat(file.fileno()).st_size),
    }
    return StreamingResponse(_chunks(file), headers=headers, media_type=_TYPES[format])


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")
