"""A shot as stretches in which nothing moves, so that the detector needs one picture of each."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from reelgraph.ingest.video.shots import Survey
from reelgraph.scene.graph import Frame

_STILL_CELLS = 1
"""So many of the survey's cells may change, as a clock in a corner does, with nothing moving."""
_FOLLOWED_SECONDS = {True: 6, False: 12}
"""The shortest shot that is followed, from a fixed camera and from a moving one."""
_FEW_STRETCHES = 4
_FIXED_SHARE, _FIXED_PROBES = 0.25, 20


@dataclass
class Stretch:
    probe: int
    """The survey's probe at its start."""
    start: float
    end: float
    frame: float | None = None
    """The time of the sampled frame that lies in it, if one does."""

    @property
    def time(self) -> float:
        """When its picture is taken."""
        return self.start if self.frame is None else self.frame


@dataclass
class Shot:
    stretches: list[Stretch]
    fixed_camera: bool
    whole: bool
    """Whether it is the video's only shot."""

    @property
    def duration(self) -> float:
        return self.stretches[-1].end - self.stretches[0].start

    @property
    def followed(self) -> bool:
        """If not, it is a glimpse in edited footage, and its sampled frames show what is in it."""
        return self.whole or self.duration >= _FOLLOWED_SECONDS[self.fixed_camera]

    @property
    def busy(self) -> bool:
        return self.followed and len(self.stretches) > _FEW_STRETCHES


def still_stretches(survey: Survey, frames: Sequence[Frame], step: float) -> Shot:
    """Of these frames' shot. Where something moves, a stretch is one picture every `step`."""
    sampled = {frame.time for frame in frames}
    probes = range(survey.probe_at(frames[0].start), survey.probe_at(frames[-1].end - 0.001) + 1)
    times = {survey.times[probe] for probe in probes if survey.times[probe] >= frames[0].start}
    is_still = lru_cache(1)(lambda *pair: survey.changed_cells(*pair).sum() <= _STILL_CELLS)
    stretches: list[Stretch] = []
    for time in sorted(times | sampled):
        probe, frame = survey.probe_at(time), time if time in sampled else None
        last = stretches[-1] if stretches else None
        still = last and is_still(last.probe, survey.original(probe))
        if last and still and None in (frame, last.frame):
            last.end, last.frame = time, last.frame if frame is None else frame
        elif not last or frame is not None or time - last.start >= step:
            stretches.append(Stretch(probe, time, time, frame))
    fixed = _is_fixed(survey, [stretch.probe for stretch in stretches])
    return Shot(stretches, fixed, whole=len(survey.shots) == 1)


def _is_fixed(survey: Survey, probes: Sequence[int]) -> bool:
    """Under a fixed camera a good part of the picture hardly changes, however busy the rest."""
    some = probes[:: 1 + len(probes) // _FIXED_PROBES]
    changes = np.mean([survey.changed_cells(some[len(some) // 2], probe) for probe in some], axis=0)
    return bool((changes <= 0.1).mean() >= _FIXED_SHARE)
