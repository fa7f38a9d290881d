"""From moments, found or chosen, to stretches of files."""

from __future__ import annotations

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from reelgraph import results
from reelgraph.errors import SettingsError
from reelgraph.graphstore.database import Database
from reelgraph.operations import lookup

if TYPE_CHECKING:
    from reelgraph.ingest.video.file import VideoFile

Chosen = results.Moment | tuple[str | os.PathLike[str], float, float]


@dataclass(frozen=True)
class Span:
    video: results.Video
    file: VideoFile | None
    """None if the video has no file, or that has gone or changed."""
    start: float
    end: float
    note: str = ""
    """What is said or happens."""


def spans_of(moments: Sequence[Chosen], database: Database) -> list[Span]:
    from reelgraph.ingest.video.file import VideoFile

    @cache
    def source(reference: str) -> tuple[results.Video, VideoFile | None]:
        video = lookup.find_video(database, reference)
        path = lookup.file_of(database, video)
        return video, VideoFile(path) if path else None

    spans = []
    for moment in moments:
        if isinstance(moment, results.Moment):
            spans.append(Span(*source(moment.video), moment.start, moment.end, _note(moment)))
            continue
        reference, start, end = moment
        video, file = source(os.fspath(reference))
        if not (0 <= start <= end and start <= video.duration):
            raise SettingsError(
                f"Cannot cut {video.name} from {start:g} s to {end:g} s. "
                f"Give a start from 0 to {video.duration:g} s, and an end that is no earlier."
            )
        spans.append(Span(video, file, start, min(end, video.duration)))
    return spans


def _note(moment: results.Moment) -> str:
    grounds = moment.evidence
    said = " ".join(passage.text for passage in grounds.passages)
    return said or grounds.event or next((frame.caption for frame in grounds.frames), "")
