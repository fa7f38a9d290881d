"""Tools that read stored videos. Their docstrings are what the assistant reads."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Image
from pydantic import Field

from reelgraph import results
from reelgraph.errors import InputError, SettingsError
from reelgraph.library import Library
from reelgraph.mcp_server.arguments import (
    Date,
    Folder,
    Limit,
    Offset,
    Seconds,
    Tag,
    Version,
    Video,
    stored_video,
)
from reelgraph.mcp_server.replies import PAGE_CHARACTERS, fields, page, page_of, reply

_MOST_VIDEOS = 200
"""More than fit a page."""


@dataclass(frozen=True)
class VideoTools:
    library: Library

    def videos(
        self,
        name: Annotated[str, Field(description="Only videos whose name holds this.")] = "",
        tag: Tag = None,
        folder: Folder = None,
        since: Date = None,
        until: Date = None,
        offset: Offset = 0,
        limit: Limit = 25,
    ) -> str:
        """List the stored videos by name. `video` is the id that the other tools take."""
        found = self.library.covers(
            name=name,
            tag=tag,
            folder=folder,
            since=since,
            until=until,
            offset=offset,
            limit=min(limit, _MOST_VIDEOS),
        )
        return reply({}, videos=page_of(page(found.covers, 0, limit)["items"], offset, found.total))

    def show(
        self,
        video: Video,
        part: Literal["frames", "entities", "relations", "events"] | None = None,
        start: Seconds = None,
        end: Seconds = None,
        version: Version = None,
        offset: Offset = 0,
        limit: Limit = 50,
    ) -> str:
        """Show what is seen in a video, or between `start` and `end` of it.

        It has four lists: the sampled frames with their captions, the entities (people and things,
        the main ones first), their relations, and the events in order. With no `part`, you get the
        beginning of each. Name a `part` to read on in it.
        """
        if offset and not part:
            raise SettingsError("Cannot use offset with no part: name the list to read on in.")
        within, id = _overlap(start, end), stored_video(self.library, video).video
        contents = self.library.show(id, version=version)
        events = self.library.events(id, version=contents.version)
        entities = [each for each in contents.entities if within(each.first_seen, each.last_seen)]
        names = {each.id: each.name for each in entities}

        def named(item: Any) -> dict[str, Any]:
            if not isinstance(item, results.Relation):
                return fields(item)
            words = f"{names[item.subject]} {item.predicate} {names[item.object]}"
            return fields(item) | {"words": words}

        lists: dict[str, Sequence[Any]] = {
            "frames": [each for each in contents.frames if within(each.start, each.end)],
            "entities": entities,
            "relations": [r for r in contents.relations if {r.subject, r.object} <= names.keys()],
            "events": [each for each in events if within(each.start, each.end)],
        }
        heading = fields(replace(contents, frames=[], entities=[], relations=[]))
        chosen = [part] if part else [*lists]
        room = PAGE_CHARACTERS // len(chosen)
        return reply(
            {key: value for key, value in heading.items() if key not in lists},
            **{each: page(lists[each], offset, limit, named, room=room) for each in chosen},
        )

    def transcript(
        self,
        video: Video,
        source: Literal["speech", "subtitles", "screen"] | None = None,
        start: Seconds = None,
        end: Seconds = None,
        version: Version = None,
        offset: Offset = 0,
        limit: Limit = 100,
    ) -> str:
        """Read what is said in a video and what stands on its screen, as timed passages in order.

        In a long video, `search` first, and read between a `start` and an `end`.
        """
        within, stored = _overlap(start, end), stored_video(self.library, video)
        whole = self.library.transcript(stored.video, source=source, version=version)
        passages = [each for each in whole if within(each.start, each.end)]
        return reply(_heading(stored, version), passages=page(passages, offset, limit))

    def audit(
        self,
        video: Video,
        entity: Annotated[str | None, Field(description="Its id or name. By default, all.")] = None,
        version: Version = None,
        offset: Offset = 0,
        limit: Limit = 50,
    ) -> str:
        """Check an entity against the frames that it came from.

        Each row is one frame of one entity: its caption, its word for the entity (`mention`), the
        box, and whether the caption or the detector found it. `confidence` is the entity's.
        """
        stored = stored_video(self.library, video)
        audits = self.library.audit(stored.video, entity, version=version)
        rows = [(audit, frame) for audit in audits for frame in audit.frames]
        return reply(_heading(stored, version), frames=page(rows, offset, limit, _audit_row))

    def frame(self, video: Video, time: Seconds = None) -> tuple[str, Image]:
        """Look at the sampled frame that is nearest to a time, by default to the video's middle.

        Frames are some seconds apart, so the reply says which time the picture is from.
        """
        stored = stored_video(self.library, video)
        wanted = stored.duration / 2 if time is None else time
        if wanted > math.ceil(stored.duration):
            raise InputError(f"{stored.name} ends at {stored.duration:g} s, before {wanted:g} s.")
        pictured = [each for each in self.library.show(stored.video).frames if each.thumbnail]
        if not pictured:
            raise InputError(f"{stored.name} has no pictures: it is blank, or came with no file.")
        nearest = min(pictured, key=lambda each: abs(each.time - wanted))
        picture = self.library.thumbnail(stored.video, nearest.time).read_bytes()
        return reply(_heading(stored, None) | fields(nearest)), Image(data=picture, format="jpeg")


def _overlap(start: float | None, end: float | None) -> Callable[[float, float], bool]:
    """A test of whether a span reaches into the time between these."""
    since, until = start or 0, math.inf if end is None else end
    if until < since:
        raise SettingsError("Cannot use an end that is before the start.")
    return lambda first, last: first <= until and last >= since


def _heading(video: results.Video, version: int | None) -> dict[str, Any]:
    return {"video": video.video, "name": video.name, "version": version or video.version}


def _audit_row(row: tuple[results.Audit, results.Evidence]) -> dict[str, Any]:
    audit, frame = row
    entity = fields(replace(audit, frames=[]))
    return {key: entity[key] for key in ("entity", "name", "confidence")} | fields(frame)
