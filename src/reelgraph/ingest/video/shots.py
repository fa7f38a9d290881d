"""A cheap look through a video: where it cuts, where it is blank, and which pictures look alike."""

import math
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL.Image import Image, Resampling
from scipy.ndimage import maximum_filter, minimum_filter

from reelgraph.ingest.video.file import Drawing, VideoFile
from reelgraph.ingest.video.kept import PICTURE_SIDE
from reelgraph.results import Progress, silent
from reelgraph.scene.graph import Frame

Onlooker = Callable[[float, Drawing], None]
"""Called with a time, and the picture that is then on screen."""

PROBE_SIDE = 96
_PROBE_SECONDS, _ONLOOKER_SECONDS = 0.1, 0.5
_MOST_PROBES = 40_000
"""Bounds the memory, at 70 MB. Past an hour, the probes move apart."""
_PROBES_PER_FRAME = 40
_GRID = 24

_BLANK_DISTANCE, _BLANK_SHARE = 12, 0.002
_CHANGED_DISTANCE = 16
"""Of 255, in any channel of one of the grid's cells."""
_BLOCK, _SHIFT = 4, 2
"""Blocks of this many cells a side are followed this many cells each way."""
_LEAST_JUMP, _SUDDEN = 16, 1.7
"""A cut moves the mean cell this far, and this many times as far as the steps around it do."""
_STEPS_AROUND = 3
_SHORTEST_SHOT = 0.5
_SAME_EDGES, _ONE_WAY = 0.8, 0.9
"""A change of light keeps the edges at this cosine, and this share of it is in one direction."""


class Survey:
    """Probes are the distinct pictures on screen at even steps. A shot is a range of them."""

    def __init__(
        self,
        video: VideoFile,
        progress: Progress = silent,
        most: int = _MOST_PROBES,
        onlooker: Onlooker | None = None,
    ) -> None:
        """An `onlooker` is shown every probe, which spares it decoding the video again."""
        most = max(most, math.ceil(video.duration / _ONLOOKER_SECONDS)) if onlooker else most
        count = max(1, min(math.ceil(video.duration / _PROBE_SECONDS), most, _MOST_PROBES))
        step = max(_PROBE_SECONDS, video.duration / count)
        label = f"Scanning {video.path.name}"
        self.times: list[float] = []
        """When each probe came on, and last when the video ends."""
        self._grids = np.empty((count, _GRID, _GRID, 3), np.uint8)
        self._blank: list[bool] = []
        self._originals: list[int] = []
        """Only these have a grid."""
        drawings = video.drawings([at * step for at in range(count)], compare=True)
        for at, drawing in enumerate(drawings):
            if at % 20 == 0:
                progress(label, at, count)
            if onlooker:
                onlooker(at * step, drawing)
            if not self.times or drawing.time > self.times[-1]:
                self._add(drawing)
            if not drawing.unchanged and video.kept.has_room_to_spare:
                video.kept.add(drawing.time, drawing.draw(PICTURE_SIDE))
        progress(label, count, count)
        self.times.append(video.duration)
        self._stretches = [range(*ends) for ends in pairwise(self._borders())]
        self.shots = [each for each in self._stretches if not self._blank[each.start]]

    def original(self, probe: int) -> int:
        """The probe since which nothing but noise has changed."""
        return self._originals[probe]

    def stir(self, one: int, other: int) -> float:
        """The share of the picture in which two probes differ."""
        distances = np.abs(self._grid(one) - self._grid(other))
        return float((distances.max(axis=2) > _CHANGED_DISTANCE).mean())

    def changed_cells(self, one: int, other: int) -> np.ndarray:
        """Where two probes differ, on a square grid, but for a change of light or of exposure."""
        shifts = self._grid(one) - self._grid(other)
        shifts -= np.median(shifts, axis=(0, 1)).astype(np.int16)
        return np.asarray(np.abs(shifts).max(axis=2) > _CHANGED_DISTANCE)

    def change(self, one: int, other: int) -> float:
        """The same, but for what has only moved by a cell, as a person who stands still does."""
        both = np.stack([self._grid(one), self._grid(other)])
        low, high = (find(both, (1, 3, 3, 1))[::-1] for find in (minimum_filter, maximum_filter))
        beyond = np.maximum(low - both, both - high).max(axis=(0, 3))
        return float((beyond > _CHANGED_DISTANCE).mean())

    def probe_at(self, time: float) -> int:
        return bisect_right(self.times, time + 0.0005, hi=len(self.times) - 1) - 1

    def place(self, frames: Sequence[Frame]) -> list[Frame]:
        """Number the frames' shots, and move the edge of a span to a cut that is beside it."""
        starts = [stretch.start for stretch in self._stretches]
        found = groupby(frames, lambda frame: bisect_right(starts, self.probe_at(frame.time)) - 1)
        placed: list[Frame] = []
        for shot, (at, group) in enumerate(found):
            own = [replace(frame, shot=shot) for frame in group]
            if at > 0:
                own[0] = replace(own[0], start=min(self.times[starts[at]], own[0].time))
            if at + 1 < len(starts):
                own[-1] = replace(own[-1], end=self.times[starts[at + 1]])
            placed += own
        return placed

    def _add(self, drawing: Drawing) -> None:
        if drawing.unchanged:
            self._originals.append(self._originals[-1])
            self._blank.append(self._blank[-1])
        else:
            picture = drawing.draw(PROBE_SIDE)
            self._grids[len(self.times)] = np.asarray(
                picture.resize((_GRID, _GRID), Resampling.BOX)
            )
            self._originals.append(len(self.times))
            self._blank.append(is_blank(picture))
        self.times.append(drawing.time)

    def _grid(self, probe: int) -> np.ndarray:
        return np.asarray(self._grids[self._originals[probe]], np.int16)

    def _borders(self) -> list[int]:
        """The first probe of each shot and of each blank stretch, and last their count."""
        count = len(self._blank)
        steps = [
            0 if before == after else _jump(self._grid(before), self._grid(after))
            for before, after in pairwise(self._originals)
        ]
        borders = [0]
        for at in range(1, count):
            if self._blank[at] != self._blank[at - 1]:
                borders.append(at)
            elif not self._blank[at] and steps[at - 1] > _LEAST_JUMP:
                before = self.times[at] - self.times[borders[-1]]
                lasts = min(before, self.times[-1] - self.times[at]) >= _SHORTEST_SHOT
                sudden = steps[at - 1] > _SUDDEN * _usual(steps, at - 1)
                if lasts and sudden and not _is_relit(self._grid(at - 1), self._grid(at)):
                    borders.append(at)
        return [*borders, count]


def survey_for(
    video: VideoFile, frames: Sequence[Frame], progress: Progress, onlooker: Onlooker | None = None
) -> Survey:
    """For frames that were chosen otherwise. Few frames get few probes, and so stay cheap."""
    return Survey(video, progress, _PROBES_PER_FRAME * len(frames), onlooker)


def is_blank(picture: Image) -> bool:
    """One flat colour, give or take noise. A captioner would invent a scene for it."""
    channels = np.asarray(picture).reshape(-1, 3).T.astype(np.int16, order="C")
    distances = np.abs(channels - np.median(channels, axis=1, keepdims=True)).max(axis=0)
    return bool((distances > _BLANK_DISTANCE).mean() <= _BLANK_SHARE)


def _jump(before: np.ndarray, after: np.ndarray) -> float:
    """The mean difference that is left when each block is compared with its best match nearby."""
    if (plain := float(np.abs(before - after).mean())) < _LEAST_JUMP / _SUDDEN:
        return plain  # too little to make a cut or to hide one
    padded = np.pad(before, ((_SHIFT, _SHIFT), (_SHIFT, _SHIFT), (0, 0)), "edge")
    shifted = sliding_window_view(padded, after.shape)
    blocks = np.abs(shifted - after).reshape(
        -1, _GRID // _BLOCK, _BLOCK, _GRID // _BLOCK, _BLOCK * 3
    )
    return float(blocks.mean(axis=(2, 4)).min(axis=0).mean())


def _is_relit(before: np.ndarray, after: np.ndarray) -> bool:
    """Whether it is the same picture, only brighter or darker, as when a lamp is switched on."""
    shifts = after.mean(axis=2) - before.mean(axis=2)
    one, other = _edges(before), _edges(after)
    alike = one @ other > _SAME_EDGES * np.linalg.norm(one) * np.linalg.norm(other)
    return bool(alike and abs(shifts.sum()) > _ONE_WAY * np.abs(shifts).sum())


def _edges(grid: np.ndarray) -> np.ndarray:
    """The ratios of neighbouring cells, which light leaves alone. A letterbox's count no more."""
    levels = np.log(grid.mean(axis=2) + _CHANGED_DISTANCE)
    steps = np.concatenate([np.diff(levels, axis=axis).ravel() for axis in (0, 1)])
    return np.asarray(np.tanh(8 * steps))


def _usual(steps: Sequence[float], at: int) -> float:
    """The motion around a step: not the largest, since another cut may be near."""
    around = sorted(
        [*steps[max(0, at - _STEPS_AROUND) : at], *steps[at + 1 : at + 1 + _STEPS_AROUND]]
    )
    return around[-2] if len(around) > 1 else 0
