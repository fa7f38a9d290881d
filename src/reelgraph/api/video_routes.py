"""Routes that read and manage stored videos. Their JSON is the commands'."""

import mimetypes
import re
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, Query
from fastapi.responses import FileResponse, Response

from reelgraph import results
from reelgraph.api.dependencies import Served, TopK, Version, VideoId, checked_id
from reelgraph.api.filters import Folder, Since, Tag, Until

router = APIRouter(tags=["videos"])

_LARGEST_PAGE = 1000
_LONGEST_NAME = 100
_PICTURES = {f"image/{kind}" for kind in ("jpeg", "png", "gif", "webp", "avif", "heic", "bmp")}
_EXPORTS = {
    "vtt": "text/vtt",
    "srt": "application/x-subrip",
    "graphml": "application/graphml+xml",
    "json": "application/json",
    "mot": "text/plain",
}

Sort = Annotated[str, Query(description="One of name, recorded, added, folder and tags.")]
Videos = Annotated[list[str], Body(embed=True, description="The videos' ids.")]
Tags = Annotated[list[str], Body(embed=True)]
Remove = Annotated[bool, Body(description="Take the tags away instead.")]


def _binary(media_type: str) -> dict[str, Any]:
    content = {"content": {media_type: {"schema": {"type": "string", "format": "binary"}}}}
    return {"response_class": FileResponse, "responses": {200: content, 206: content}}


@router.get("/videos")
def videos(
    served: Served,
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    sort: Sort = "name",
    reverse: bool = False,
) -> list[results.Video]:
    """Every video, or those that pass the filters."""
    return served.library.list(
        tag=tag, folder=folder, since=since, until=until, sort=sort, reverse=reverse
    )


@router.get("/covers")
def covers(
    served: Served,
    name: Annotated[str, Query(description="Only videos whose name holds this.")] = "",
    tag: Tag = None,
    folder: Folder = None,
    since: Since = None,
    until: Until = None,
    sort: Sort = "name",
    reverse: bool = False,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    limit: Annotated[int, Query(ge=1, le=_LARGEST_PAGE)] = 50,
) -> results.Covers:
    """A page of the videos, with the captions that they have."""
    return served.library.covers(
        name=name,
        tag=tag,
        folder=folder,
        since=since,
        until=until,
        sort=sort,
        reverse=reverse,
        offset=offset,
        limit=limit,
    )


@router.post("/tag")
def tag_many(
    served: Served, videos: Videos, tags: Tags, remove: Remove = False
) -> list[results.Video]:
    """Tag all of these videos, or none if one is unknown."""
    return served.library.tag_many([*map(checked_id, videos)], tags, remove=remove)


@router.post("/delete")
def delete_many(served: Served, videos: Videos) -> list[results.Removed]:
    """Remove all of these videos, or none if one is unknown."""
    return served.library.delete_many([*map(checked_id, videos)])


@router.get("/videos/{id}")
def show(served: Served, video: VideoId, version: Version = None) -> results.Contents:
    """A version's frames, entities and relations."""
    return served.library.show(video, version=version)


@router.delete("/videos/{id}")
def delete(served: Served, video: VideoId) -> results.Removed:
    """Remove a video. Its file goes too if it was uploaded."""
    return served.library.delete(video)


@router.post("/videos/{id}/tag")
def tag(served: Served, video: VideoId, tags: Tags, remove: Remove = False) -> results.Video:
    """Add tags to a video, or remove them."""
    return served.library.tag(video, tags, remove=remove)


@router.get("/videos/{id}/caption")
def caption(
    served: Served,
    video: VideoId,
    paragraph: bool = False,
    top_k: TopK = None,
    version: Version = None,
) -> results.Caption:
    """A sentence from the top-k subgraph, or a paragraph that tells the events."""
    stored = served.library.find(video)
    return served.library.caption(
        video, paragraph=paragraph, top_k=top_k, version=version or stored.version
    )


@router.get("/videos/{id}/audit")
def audit(
    served: Served, video: VideoId, entity: str | None = None, version: Version = None
) -> list[results.Audit]:
    """The frames that made each entity, or those of one name or id."""
    return served.library.audit(video, entity, version=version)


@router.get("/videos/{id}/events")
def events(served: Served, video: VideoId, version: Version = None) -> list[results.Event]:
    """What happens when."""
    return served.library.events(video, version=version)


@router.get("/videos/{id}/tracks")
def tracks(served: Served, video: VideoId, version: Version = None) -> list[results.Track]:
    """Where each person, animal and vehicle is while it is followed."""
    return served.library.tracks(video, version=version)


@router.get("/videos/{id}/transcript")
def transcript(
    served: Served,
    video: VideoId,
    source: Literal["speech", "subtitles", "screen"] | None = None,
    version: Version = None,
) -> list[results.Passage]:
    """What is said, and what stands on screen."""
    return served.library.transcript(video, source=source, version=version)


@router.get("/videos/{id}/summarize")
def summarize(served: Served, video: VideoId, version: Version = None) -> results.Summary:
    """A summary and titled chapters, in which each sentence cites its times."""
    return served.library.summarize(video, version=version)


@router.get(
    "/videos/{id}/export",
    response_class=Response,
    responses={
        200: {
            "content": {
                kind: {"schema": {"type": "object" if name == "json" else "string"}}
                for name, kind in _EXPORTS.items()
            }
        }
    },
)
def export(
    served: Served,
    video: VideoId,
    format: Literal["vtt", "srt", "graphml", "json", "mot"],
    chapters: bool = False,
    transcript: bool = False,
    kind: Annotated[str | None, Query(description="For mot: by default person, or all.")] = None,
    version: Version = None,
) -> Response:
    """The events, chapters or speech as subtitles, or the graph or the tracks for other tools."""
    text = served.library.export(
        video, format, chapters=chapters, transcript=transcript, kind=kind, version=version
    )
    part = "-chapters" * chapters + "-transcript" * transcript
    ending = f"{part}.{'txt' if format == 'mot' else format}"
    headers = {"Content-Disposition": _attachment(served.library.find(video), ending)}
    return Response(text, media_type=_EXPORTS[format], headers=headers)


def _attachment(video: results.Video, ending: str) -> str:
    """Named after the video, since a player looks for `dog.srt` beside `dog.mp4`."""
    stem = re.sub(r"(?<=.)\.\d?[A-Za-z][A-Za-z\d]{0,3}$", "", video.name)
    stem = re.sub(r"[/\\\x00-\x1f\x7f]", "_", stem).lstrip(". ")[:_LONGEST_NAME]
    name = (stem or video.video) + ending
    # Clients such as curl read only the plain name, and need it to be harmless between quotes.
    plain = re.sub(r"[^\w .,()+-]", "_", name, flags=re.ASCII)
    exact = "" if plain == name else f"; filename*=utf-8''{quote(name)}"
    return f'attachment; filename="{plain}"{exact}'


@router.get("/videos/{id}/graph")
def graph(
    served: Served, video: VideoId, top_k: TopK = None, version: Version = None
) -> results.Graph:
    """The consolidated graph or its top-k part, and each frame's own graph."""
    return served.library.graph(video, top_k=top_k, version=version)


@router.get("/videos/{id}/versions")
def versions(served: Served, video: VideoId) -> list[results.Version]:
    """The versions, oldest first."""
    return served.library.versions(video)


@router.get("/videos/{id}/diff")
def diff(
    served: Served, video: VideoId, old: int | None = None, new: Version = None
) -> results.Diff:
    """What changed between two versions: by default, since the one before."""
    return served.library.diff(video, old, new)


@router.put("/videos/{id}/current")
def use(served: Served, video: VideoId, version: Annotated[int, Body(embed=True)]) -> results.Video:
    """Make a version the current one."""
    return served.library.use(video, version)


@router.get("/videos/{id}/thumbnail", **_binary("image/jpeg"))
def thumbnail(
    served: Served, video: VideoId, time: Annotated[float | None, Query(allow_inf_nan=False)] = None
) -> FileResponse:
    """The sampled frame nearest to a time, by default to the middle."""
    return FileResponse(served.library.thumbnail(video, time), media_type="image/jpeg")


@router.get("/videos/{id}/file", **_binary("*/*"))
def file(served: Served, video: VideoId) -> FileResponse:
    """The video itself. Range requests work."""
    path = served.library.file(video)
    # Never a type that a browser would run, whatever the file is called.
    guessed = mimetypes.guess_type(path)[0] or ""
    inert = guessed.startswith("video/") or guessed in _PICTURES
    media_type = guessed if inert else "application/octet-stream"
    return FileResponse(
        path, media_type=media_type, filename=path.name, content_disposition_type="inline"
    )
