"""Which moments of a video get a caption."""

import math
from dataclasses import replace

import numpy as np
from PIL.Image import Image

from reelgraph.errors import InputError
from reelgraph.ingest.video import VideoFile
from reelgraph.scene.graph import Frame

_SECONDS_PER_FRAME = 4
_FEWEST_FRAMES, _MOST_FRAMES = 4, 12
_PROBE_SIDE = 96
_CLOSER_PROBES = 240
_BLANK_DISTANCE = 12
"""A pixel stands out when a channel is more than this, of 255, from the picture's median."""
_BLANK_SHARE = 0.002
"""A picture is blank when no more than this share of its pixels stand out."""


def sample(video: VideoFile, count: int | None) -> list[Frame]:
    """Up to `count` frames, as yet uncaptioned, spread evenly over what is not blank."""
    by_length = math.ceil(video.duration / _SECONDS_PER_FRAME)
    count = count or min(max(by_length, _FEWEST_FRAMES), _MOST_FRAMES)
    cells = _probe(video, count)
    if None in cells:
        cells = _probe(video, max(_CLOSER_PROBES, 2 * count))
    lit = {at: cell for at, cell in enumerate(cells) if cell}
    if not lit:
        raise InputError(
            f"{video.path}: every frame tried is blank, so there is nothing to caption."
        )

    frames: list[Frame] = []
    for share in np.array_split(list(lit), min(count, len(lit))):
        # A frame stands for its share of the cells, but not across a blank stretch.
        run = max(np.split(share, np.flatnonzero(np.diff(share) > 1) + 1), key=len)
        first, middle, last = lit[run[0]], lit[run[len(run) // 2]], lit[run[-1]]
        if frames and frames[-1].time == middle.time:  # fewer pictures than samples
            frames[-1] = replace(frames[-1], end=last.end)
            continue
        start = min(first.start, middle.time)
        if frames and frames[-1].end > start:
            frames[-1] = replace(frames[-1], end=start)
        frames.append(replace(middle, start=start, end=last.end))
    return frames


def is_blank(picture: Image) -> bool:
    """One flat colour, give or take noise. A captioner would invent a scene for it."""
    pixels = np.asarray(picture, dtype=np.int16).reshape(-1, 3)
    distances = np.abs(pixels - np.median(pixels, axis=0)).max(axis=1)
    return bool((distances > _BLANK_DISTANCE).mean() <= _BLANK_SHARE)


def _probe(video: VideoFile, count: int) -> list[Frame | None]:
    """The picture in the middle of each of `count` equal cells, or None where it is blank."""
    width = video.duration / count
    pictures = video.pictures([(at + 0.5) * width for at in range(count)], _PROBE_SIDE)
    return [
        None
        if is_blank(picture)
        else Frame(time, round(at * width, 3), round((at + 1) * width, 3), "")
        for at, (time, picture) in enumerate(pictures)
    ]
