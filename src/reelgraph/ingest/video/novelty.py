"""Frames where something new happens: one for each shot, and more as its picture changes."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from reelgraph.ingest.video.shots import Survey
from reelgraph.scene.graph import Frame

Difference = Callable[[int, int], float]
"""The share of the picture in which two probes differ."""

_ALIKE = 0.01
_SLOWING = 1.25


@dataclass
class _Pick:
    """A probe to caption, and the probes that it stands for."""

    probe: int
    start: int
    stop: int
    weight: float


def by_content(survey: Survey, measure: Difference, pace: float, budget: int) -> list[Frame]:
    """Within a shot, a frame about every `pace` seconds, less those that look like the last.

    Over the budget, the pace slows. If the shots alone are too many, the briefest get no frame.
    """
    remembered = lru_cache(1)(measure)

    def difference(one: int, other: int) -> float:
        return remembered(survey.original(one), survey.original(other))

    times = survey.times
    longest = sorted(survey.shots, key=lambda shot: times[shot.start] - times[shot.stop])
    shots = sorted(longest[:budget], key=lambda shot: shot.start)
    while True:
        frames = [
            Frame(times[p.probe], times[p.start], times[p.stop], "", weight=p.weight, shot=at)
            for at, shot in enumerate(shots)
            for p in _picks(survey, difference, shot, pace)
        ]
        if len(frames) <= budget:
            return frames
        pace *= _SLOWING


def _picks(survey: Survey, difference: Difference, shot: range, pace: float) -> list[_Pick]:
    start, end = survey.times[shot.start], survey.times[shot.stop]
    count = max(1, round((end - start) / pace))
    width = (end - start) / count
    weight = max(round(width / pace, 2), 0.01)
    picks: list[_Pick] = []
    for at in range(count):
        middle, stop = (survey.probe_at(start + (at + part) * width) for part in (0.5, 1))
        middle, final = min(middle, shot.stop - 1), at == count - 1
        stop = shot.stop if final else min(max(stop, middle + 1), shot.stop)
        if picks and difference((last := picks[-1]).probe, middle) < _ALIKE:
            changes = {probe: difference(last.probe, probe) for probe in range(last.stop, stop)}
            # What is still going on at the end of this stretch is left to the next.
            while not final and changes and changes[stop - 1] >= _ALIKE:
                del changes[stop := stop - 1]
            if max(changes.values(), default=0) < _ALIKE:
                last.stop, last.weight = stop, round(last.weight + weight, 2)
                continue
            middle = max(changes, key=changes.__getitem__)  # something came and went
        picks.append(_Pick(middle, picks[-1].stop if picks else shot.start, stop, weight))
    for before, after in pairwise(picks):
        border = after.start  # each keeps the probes that look like it
        while border < after.probe and difference(before.probe, border) < _ALIKE:
            border += 1
        while border - 1 > before.probe and difference(after.probe, border - 1) < _ALIKE:
            border -= 1
        before.stop = after.start = border
    return picks
