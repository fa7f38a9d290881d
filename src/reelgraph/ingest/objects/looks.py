"""Running the detector between the sampled frames: only where something moves, and often only
where it is in doubt which thing is which.

A look is one picture with what the detector found in it. The gap between two looks is halved for
as long as they leave a doubt. The video is read once, a few seconds of pictures at a time.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from PIL.Image import Image

from reelgraph.ingest.objects.stretches import Shot, Stretch
from reelgraph.ingest.video.shots import Survey
from reelgraph.models.roles import Detector
from reelgraph.scene import appearance, geometry
from reelgraph.scene.assignment import assign
from reelgraph.scene.boxes import Detection
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.kinds import group_of
from reelgraph.scene.widths import APPEARANCE_WIDTH

WINDOW = 3.2
"""Seconds. Where anything moves, no two looks are further apart."""
CROWDED_GAP, _ALONE_GAP, _UNEXPLAINED_GAP = 0.3, 0.6, 1.7
"""The widest gap that is left between things that could be mixed up, around a thing that comes,
goes or moves fast, and where something moves that neither look has found."""
_GLIMPSE_GAP, _EDITED_GAP, _EDITED_SECONDS = 2.5, 0.7, 20
"""Edited footage is mostly motion, so it would be looked at all the time. A gap is halved only if
it is wider than the first in a glimpse, and than the second in any other short shot of it."""
LIKELY, _SURE = 0.5, 0.9
_SAME_PLACE, _SAME_LOOK = 0.5, 0.35
_UNEXPLAINED_CELLS = 3
_SMALLEST_SIDE, _LARGEST_SIDE, _ENLARGED = 256, 512, 1.4
_THING_PIXELS = 72
"""The detector finds a thing reliably once it is this many pixels long."""


@dataclass(frozen=True)
class Look:
    time: float
    detections: Sequence[Detection]
    followed: Sequence[int]
    """The places of those that are likely to be a person, an animal or a vehicle."""
    appearances: Vectors
    """A row for each of the followed."""

    @property
    def boxes(self) -> Vectors:
        return np.array([self.detections[at].box for at in self.followed]).reshape(-1, 4)

    @property
    def scores(self) -> Vectors:
        return np.array([self.detections[at].score for at in self.followed])

    @property
    def groups(self) -> Vectors:
        return np.array([group_of(self.detections[at].kind) for at in self.followed], str)


def wanted(shot: Shot) -> list[Stretch]:
    """The stretches whose pictures `looks` takes. A glimpse's ends are left to its frames."""
    if shot.followed:
        return shot.stretches
    framed = [at for at, each in enumerate(shot.stretches) if each.frame is not None]
    first, last = shot.stretches[framed[0]], shot.stretches[framed[-1]]
    return shot.stretches[
        0 if first.start - shot.stretches[0].start > _GLIMPSE_GAP else framed[0] : (
            None if shot.stretches[-1].end - last.end > _GLIMPSE_GAP else framed[-1] + 1
        )
    ]


def looks(
    shot: Shot, pictures: Iterator[Image], survey: Survey, detector: Detector
) -> Iterator[Look]:
    """In time order. A still stretch is looked at once, and given at both its ends."""
    stretches, window = wanted(shot), _Window(shot, survey, detector)
    for at, stretch in enumerate(stretches):
        window.stretches.append(stretch)
        window.pictures.append(next(pictures))
        waited = stretch.end - window.stretches[0].end > WINDOW and shot.followed
        waited |= len(window.stretches) > 1 and stretch.end - window.stretches[0].end > 2 * WINDOW
        if at in (0, len(stretches) - 1) or stretch.frame is not None or waited:
            for own, look in window.close():
                times = dict.fromkeys([own.start, own.time, own.end])
                yield from (replace(look, time=time) for time in times)


class _Window:
    """The stretches since the last look, which is the first of them, with their pictures."""

    def __init__(self, shot: Shot, survey: Survey, detector: Detector) -> None:
        edited = not shot.whole and shot.duration < _EDITED_SECONDS
        self._least_gap = _EDITED_GAP * edited if shot.followed else _GLIMPSE_GAP
        self._survey, self._detector, self._fixed_camera = survey, detector, shot.fixed_camera
        self.stretches: list[Stretch] = []
        self.pictures: list[Image] = []
        self._looks: dict[int, Look] = {}

    def close(self) -> list[tuple[Stretch, Look]]:
        """Look at the last stretch, and between where there is doubt. Gives the new looks."""
        known, last = len(self._looks), len(self.stretches) - 1
        places = [last]
        while places:
            self._look_at(places)
            pairs = pairwise(sorted(self._looks))
            places = [(a + b) // 2 for a, b in pairs if b > a + 1 and self._in_doubt(a, b)]
        found = [(self.stretches[at], self._looks[at]) for at in sorted(self._looks)[known:]]
        self.stretches, self.pictures = self.stretches[-1:], self.pictures[-1:]
        self._looks = {0: self._looks[last]}
        return found

    def _look_at(self, places: Sequence[int]) -> None:
        pictures = [self.pictures[at] for at in places]
        side = self._side(pictures[0], self.stretches[places[0]].frame is not None)
        for at, picture, found in zip(
            places, pictures, self._detector.detect(pictures, side), strict=True
        ):
            found = distinct(found)
            followed = [n for n, d in enumerate(found) if d.score >= LIKELY and group_of(d.kind)]
            rows = [appearance.appearance(picture, found[n].box) for n in followed]
            self._looks[at] = Look(0, found, followed, np.reshape(rows, (-1, APPEARANCE_WIDTH)))

    def _side(self, picture: Image, sampled: bool) -> int:
        """All the detail for a sampled frame. Between them, enough for the smallest thing seen."""
        own = min(picture.size) * (_ENLARGED if sampled else 1)
        full = min(max(own, _SMALLEST_SIDE), _LARGEST_SIDE)
        boxes = [box for look in self._looks.values() for box in look.boxes[look.scores >= _SURE]]
        if sampled or not boxes:
            return 32 * round(full / 32)
        smallest = (geometry.sizes(boxes) * picture.size).max(axis=1).min() / min(picture.size)
        return 32 * round(min(max(_THING_PIXELS / smallest, _SMALLEST_SIDE), full) / 32)

    def _in_doubt(self, first: int, last: int) -> bool:
        gap = self.stretches[last].start - self.stretches[first].end
        if gap <= self._least_gap:
            return False
        probes = [stretch.probe for stretch in self.stretches[first : last + 1]]
        changed = np.any([self._survey.changed_cells(probes[0], p) for p in probes[1:]], axis=0)
        return gap > _widest_gap(self._looks[first], self._looks[last], changed, self._fixed_camera)


def distinct(detections: Sequence[Detection]) -> list[Detection]:
    """Without the second box that a detector puts around one thing, or around a part of it."""
    boxes = [each.box for each in detections]
    overlaps, inside = geometry.overlaps(boxes, boxes), geometry.shares_inside(boxes, boxes)
    kinds = np.array([group_of(each.kind) or each.kind for each in detections], str)
    scores = np.array([each.score for each in detections])
    doubtful = (scores < _SURE)[:, None] & ((overlaps > 0.5) | (inside > 0.9) & (overlaps > 0.3))
    doubles = (kinds[:, None] == kinds) & ((overlaps > 0.7) | doubtful) | (overlaps > 0.9)
    kept: list[int] = []
    for at in range(len(detections)):
        if not doubles[at, kept].any():
            kept.append(at)
    return [detections[at] for at in kept]


def _widest_gap(one: Look, other: Look, changed: np.ndarray, fixed_camera: bool) -> float:
    """`changed` marks the cells of the picture in which anything happened between the two."""
    rows, columns = np.nonzero(changed)
    cells = np.stack([columns, rows, columns + 1, rows + 1], axis=1) / len(changed)
    alike = appearance.differences(one.appearances, other.appearances) < _SAME_LOOK
    pairs = assign((geometry.overlaps(one.boxes, other.boxes) - _SAME_PLACE) * alike)
    alone = _ALONE_GAP if fixed_camera else 2 * _ALONE_GAP  # whose box then tells no motion
    widest, explained = math.inf, np.zeros(len(cells), bool)
    for look, matched in ((one, [p for p, _ in pairs]), (other, [q for _, q in pairs])):
        touched = geometry.overlaps(cells, geometry.grown(look.boxes, 0.15)) > 0
        explained |= touched.any(axis=1)
        strays = touched.any(axis=0) & (look.scores >= _SURE)
        strays[matched] = False
        neighbours = geometry.overlaps(geometry.grown(look.boxes[strays], 0.5), look.boxes) > 0
        if strays.any():
            widest = min(widest, CROWDED_GAP if neighbours.sum(axis=1).max() > 1 else alone)
    return min(widest, _UNEXPLAINED_GAP) if (~explained).sum() >= _UNEXPLAINED_CELLS else widest
