"""Tracks as MOTChallenge text, which scorers and labelling tools read.

A line is `frame,id,left,top,width,height,confidence,-1,-1,-1`. Frames and pixels count from 1.
"""

import logging
import math
from collections.abc import Iterator

from reelgraph.errors import InputError
from reelgraph.operations.export.exported import Exported
from reelgraph.results import Track
from reelgraph.scene.boxes import Box
from reelgraph.scene.paths import box_at

log = logging.getLogger(__name__)

_ROUNDING = 0.0006
"""Seconds. Stored times are rounded to the millisecond."""


def write(kind: str, exported: Exported) -> str:
    """A line for every picture of the video that a track spans. An id is an entity's number + 1."""
    video, rate = exported.video, exported.frame_rate()
    if not (exported.version.stages.get("objects") and rate and video.width and video.height):
        raise InputError(
            f"Version {exported.version.version} of {video.name} has no tracks, since no detector "
            "ran. Ingest the video's file, with objects among what is extracted."
        )
    tracks = exported.tracks()
    chosen = [track for track in tracks if kind in ("all", track.kind)]
    if tracks and not chosen:
        kinds = ", ".join(sorted({track.kind for track in tracks}))
        log.warning("%s has no track of the kind %s. Its kinds are: %s.", video.name, kind, kinds)
    confidences = {entity.id: entity.confidence for entity in exported.contents().entities}
    rows = sorted(
        (frame + 1, int(track.entity.rpartition("-e")[2]) + 1, box, confidences[track.entity])
        for track in chosen
        for frame, box in _each_picture(track, rate)
    )
    return "".join(
        f"{frame},{number},{left * video.width + 1:.1f},{top * video.height + 1:.1f},"
        f"{(right - left) * video.width:.1f},{(bottom - top) * video.height:.1f},"
        f"{confidence},-1,-1,-1\n"
        for frame, number, (left, top, right, bottom), confidence in rows
    )


def _each_picture(track: Track, rate: float) -> Iterator[tuple[int, Box]]:
    times = [each.time for each in track.boxes]
    boxes = [(a, b, c, d) for a, b, c, d in (each.box for each in track.boxes)]
    first, last = (math.floor((time + _ROUNDING) * rate) for time in (track.start, track.end))
    return ((frame, box_at(times, boxes, frame / rate)) for frame in range(first, last + 1))
