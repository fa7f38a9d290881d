"""Which moments of a video get a caption."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from reelgraph.errors import InputError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.novelty import by_content
from reelgraph.ingest.video.shots import PROBE_SIDE, Onlooker, Survey, is_blank, survey_for
from reelgraph.results import Progress, silent
from reelgraph.scene.graph import Frame
from reelgraph.settings import MAX_FRAMES, Settings

_FEW = 4
_CLOSER_PROBES = 240


class BlankError(InputError):
    """A video has no picture to caption, though it may have something to hear."""


class Sample(NamedTuple):
    frames: list[Frame]
    """As yet uncaptioned, and of nothing that is blank."""
    survey: Survey
    budget: int
    """The most frames that the settings allow."""


def sample(
    video: VideoFile,
    settings: Settings,
    progress: Progress = silent,
    onlooker: Onlooker | None = None,
) -> Sample:
    count = settings.frames
    if settings.every:
        count = max(1, math.ceil(round(video.duration / settings.every, 1)))
        if count > MAX_FRAMES:
            raise InputError(
                f"{video.path}: a frame every {settings.every:g} s makes {count:,}, over the limit "
                f"of {MAX_FRAMES:,}. Space them wider."
            )
    if count:
        survey = survey_for(video, frames := _even(video, count), progress, onlooker)
        return Sample(survey.place(frames), survey, len(frames))
    survey = Survey(video, progress, onlooker=onlooker)
    if not survey.shots:
        raise all_blank(video.path)
    pace, budget = _usual_pace(video.duration), MAX_FRAMES
    if settings.per_minute:
        pace = 60 / settings.per_minute
        budget = min(max(1, int(video.duration / pace)), budget)
    frames = by_content(survey, survey.change, pace, budget)
    if len(frames) < min(_FEW, budget):
        # A few captions correct one another, so now a stir is reason enough for another.
        closer = by_content(survey, survey.stir, max(video.duration / _FEW, 0.001), budget)
        frames = max(frames, closer, key=len)
    return Sample(frames, survey, budget)


def with_frames_at(frames: Sequence[Frame], times: set[float]) -> list[Frame]:
    """Each new frame takes its side of the span, and of the weight, of the frame that it is in."""
    placed = list(frames)
    for time in sorted(times):
        at = max(0, bisect_right(placed, time, key=lambda frame: frame.start) - 1)
        host = placed[at]
        first, second = sorted((host.time, time))
        start, border, end = (
            min(host.start, time),
            round((first + second) / 2, 3),
            max(host.end, time),
        )
        before = host.weight * (border - start) / (end - start)
        placed[at : at + 1] = [
            replace(host, time=own, start=since, end=until, weight=max(round(weight, 2), 0.01))
            for own, since, until, weight in (
                (first, start, border, before),
                (second, border, end, host.weight - before),
            )
        ]
    return placed


def _usual_pace(duration: float) -> float:
    """Seconds: a quarter of a short clip, 4 for up to four minutes, and 15 for an hour."""
    return max(min(duration, max(16, math.sqrt(duration))) / 4, 0.001)


def _even(video: VideoFile, count: int) -> list[Frame]:
    """Up to `count` frames, spread evenly."""
    cells = _probe(video, count)
    if None in cells:
        cells = _probe(video, max(_CLOSER_PROBES, 2 * count))
    lit = {at: cell for at, cell in enumerate(cells) if cell}
    if not lit:
        raise all_blank(video.path)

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


def _probe(video: VideoFile, count: int) -> list[Frame | None]:
    """The picture in the middle of each of `count` equal cells, or None where it is blank."""
    width = video.duration / count
    pictures = video.pictures([(at + 0.5) * width for at in range(count)], PROBE_SIDE)
    return [
        None
        if is_blank(picture)
        else Frame(time, round(at * width, 3), round((at + 1) * width, 3), "")
        for at, (time, picture) in enumerate(pictures)
    ]


def all_blank(path: Path) -> BlankError:
    return BlankError(f"{path}: every frame tried is blank, so there is nothing to caption.")
