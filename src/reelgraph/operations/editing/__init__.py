"""Moments as files for an editor: a clip of each, or a timeline that points at the originals."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reelgraph import results
from reelgraph.errors import InputError, NotFoundError, SettingsError
from reelgraph.graphstore.database import Database
from reelgraph.operations.editing.clips import write_clip
from reelgraph.operations.editing.spans import Chosen, spans_of
from reelgraph.operations.editing.timeline_file import check_timeline, write_timeline
from reelgraph.settings import MAX_MOMENTS

log = logging.getLogger(__name__)

_Target = str | os.PathLike[str] | None


def check_targets(clips: _Target, timeline: _Target) -> None:
    if clips is not None and os.path.exists(clips) and not os.path.isdir(clips):
        raise InputError(f"{clips}: it is a file. Name a folder for the clips.")
    if timeline is not None:
        check_timeline(Path(timeline))


def save_found(
    moments: list[results.Moment], clips: _Target, timeline: _Target, database: Database
) -> list[results.Moment]:
    """The moments with their clips. One whose video has no file gets a warning instead."""
    if clips is None and timeline is None:
        return moments
    spans = spans_of(moments, database)
    if timeline is not None and not spans:
        log.warning("Nothing was found, so %s was not written.", timeline)
    elif timeline is not None:
        write_timeline(spans, Path(timeline))
    if clips is None:
        return moments
    for name in dict.fromkeys(span.video.name for span in spans if not span.file):
        log.warning("%s has no file to cut a clip from. Ingest it from where it is.", name)
    return [
        replace(moment, clip=str(write_clip(span, span.file, Path(clips)))) if span.file else moment
        for moment, span in zip(moments, spans, strict=True)
    ]


def cut(
    moments: Sequence[Chosen], clips: _Target, timeline: _Target, database: Database
) -> list[Path]:
    """The clips in order, and then the timeline. If a clip has no source, nothing is written."""
    if clips is None and timeline is None:
        raise SettingsError("Give a folder for the clips, a file for the timeline, or both.")
    if not 1 <= len(moments) <= MAX_MOMENTS:
        raise SettingsError(f"Choose from 1 to {MAX_MOMENTS:,} moments.")
    check_targets(clips, timeline)
    spans = spans_of(moments, database)
    if clips is not None and (lacking := [span.video.name for span in spans if not span.file]):
        raise NotFoundError(
            f"{lacking[0]} has no file to cut a clip from. "
            "Leave it out, or ingest it from where it is."
        )
    written = [] if timeline is None else [write_timeline(spans, Path(timeline))]
    if clips is None:
        return written
    return [*(write_clip(span, span.file, Path(clips)) for span in spans if span.file), *written]
