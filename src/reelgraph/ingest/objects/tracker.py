"""Linking each look's detections to the last one's, by ByteTrack from the `trackers` library."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from reelgraph.errors import ModelError, one_line
from reelgraph.ingest.objects.looks import LIKELY, Look
from reelgraph.scene.tracklets import Point, Tracklet

_STARTS_A_TRACK = 0.8
_LEAST_OVERLAP = 0.25
_LOST_LOOKS = 0
"""Longer gaps are left to the joining of tracklets, which also knows how they look."""
_RATE, _PIXELS = 30, 1000
"""The library counts time in frames at this rate, and its motion model suits boxes in pixels."""


def tracklets(looks: Iterable[Look], first_step: int) -> list[Tracklet]:
    """The looks are those of one shot. They come closer where things move faster, so the tracker
    is told that they are evenly spaced."""
    trackers: dict[str, Any] = defaultdict(lambda: library().ByteTrackTracker(**_OPTIONS))
    found: dict[tuple[object, ...], Tracklet] = {}
    for step, look in enumerate(looks, first_step):
        for group in sorted({*look.groups, *trackers}):
            for row, number in _update(trackers[group], look, np.flatnonzero(look.groups == group)):
                # The library numbers a track only from its second detection on.
                key = (group, number) if number >= 0 else (group, step, row)
                at = look.followed[row]
                point = Point(step, look.time, at, look.detections[at], look.appearances[row])
                found.setdefault(key, Tracklet(group, [])).points.append(point)
    return [*found.values()]


_OPTIONS = {
    "lost_track_buffer": _LOST_LOOKS,
    "frame_rate": _RATE,
    "track_activation_threshold": _STARTS_A_TRACK,
    "high_conf_det_threshold": max(LIKELY, _STARTS_A_TRACK),
    "minimum_consecutive_frames": 1,
    "minimum_iou_threshold": _LEAST_OVERLAP,
}


def library() -> Any:
    try:
        import trackers
    except ImportError as error:  # its OpenCV needs two libraries that a server may lack
        raise ModelError(
            f"Cannot load the tracking library: {one_line(error)}. On Debian and Ubuntu, install "
            "libgl1 and libglib2.0-0. Or set extract to captions."
        ) from error
    return trackers


def _update(tracker: Any, look: Look, rows: np.ndarray) -> Iterator[tuple[int, int]]:
    from supervision import Detections

    given = Detections(look.boxes[rows] * _PIXELS, confidence=look.scores[rows], data={"row": rows})
    tracked = tracker.update(given)
    if len(tracked):
        yield from zip(tracked.data["row"].tolist(), tracked.tracker_id.tolist(), strict=True)
