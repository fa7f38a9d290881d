"""Cutting the moments that were found out of their videos."""

import logging
import re
from dataclasses import replace
from pathlib import Path

from reelgraph import results
from reelgraph.graphstore.database import Database
from reelgraph.ingest.identity import holds_video
from reelgraph.operations import lookup

log = logging.getLogger(__name__)


def with_clips(
    moments: list[results.Moment], folder: Path, database: Database
) -> list[results.Moment]:
    """Cut each moment out. One whose video has no file, or no longer, gets a warning instead."""
    from reelgraph.ingest.video.clips import cut
    from reelgraph.ingest.video.file import VideoFile

    paths = {v: lookup.stored_video(database, v).path for v in {moment.video for moment in moments}}
    files = {v: VideoFile(Path(p)) for v, p in paths.items() if p and holds_video(Path(p), v)}
    done = []
    for found in moments:
        if file := files.get(found.video):
            folder.mkdir(parents=True, exist_ok=True)
            name = re.sub(r"[^\w-]+", "_", Path(found.name).stem)[:50]
            target = folder / f"{name}-{found.video[:8]}-{found.start:.2f}-{found.end:.2f}.mp4"
            cut(file, found.start, found.end, target)
            found = replace(found, clip=str(target))
        else:
            log.warning(
                "%s has no file to cut a clip from. Ingest it from where it is.", found.name
            )
        done.append(found)
    return done
