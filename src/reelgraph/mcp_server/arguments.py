"""The arguments that the tools share."""

import os
import re
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Annotated

from pydantic import AfterValidator, Field

from reelgraph import results
from reelgraph.errors import NotFoundError
from reelgraph.graphstore.values import VIDEO_ID
from reelgraph.library import Library

Video = Annotated[str, Field(description="A stored video's id or name.")]
Within = Annotated[str | None, Field(description="Only the video with this id or name.")]
Version = Annotated[int | None, Field(ge=1, description="By default, the current one.")]
Offset = Annotated[int, Field(ge=0, le=10**9, description="The last page's next_offset.")]
Limit = Annotated[int, Field(ge=1, le=10**9, description="At most this many, if they fit a page.")]
Seconds = Annotated[float | None, Field(ge=0, allow_inf_nan=False, description="In seconds.")]
Tag = Annotated[str | list[str] | None, Field(description="Only videos that have every tag.")]
Date = Annotated[
    str | None,
    Field(description="When a video was recorded, or else added: 2026-03-14, 2026-03 or 2026."),
]
Folder = Annotated[
    str | None,
    Field(description="Only videos in the folder with this whole path, or below it."),
    # Without the slash, an error would tell the client that a path is a file.
    AfterValidator(lambda path: f"{path}/" if path and path.strip() else path),
]


def stored_video(library: Library, reference: str) -> results.Video:
    """`Library` would open a file that a reference names, so it is only ever handed an id."""
    text = reference.strip()
    if re.fullmatch(VIDEO_ID, text.lower()) and (video := _by_id(library, text.lower())):
        return video
    name = PurePosixPath(text).name
    near = library.covers(name=name, limit=10**9).covers if name else []
    fitting = [each for each in near if text in (each.name, each.path)] or [
        each
        for each in near
        if text.lower() in (each.name.lower(), PurePosixPath(each.name).stem.lower())
    ]
    if len(fitting) == 1:
        return fitting[0]
    some = ", ".join(f"{each.video} ({each.name})" for each in (fitting or near)[:5])
    if fitting:
        raise NotFoundError(f"{text} fits {len(fitting)} videos: {some}. Name one by its id.")
    advice = f"Did you mean {some}?" if near else "The tool `videos` lists them."
    raise NotFoundError(f"No stored video has the id or name {text[:200]!r}. {advice}")


def _by_id(library: Library, id: str) -> results.Video | None:
    """Even an id that is not stored would be taken for a file, if one here is so named."""
    with suppress(NotFoundError):
        videos = library.list() if os.path.isfile(id) else [library.find(id)]
        return next((each for each in videos if each.video == id), None)
    return None
