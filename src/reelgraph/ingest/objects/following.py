"""One shot's tracks, from its looks, which are taken a minute or so at a time to bound memory."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from reelgraph.ingest.objects.looks import Look
from reelgraph.ingest.objects.stretches import Shot
from reelgraph.ingest.objects.tracker import tracklets
from reelgraph.scene import geometry, paths
from reelgraph.scene.boxes import Box, Detection
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import Track
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.tracklets import END_POINTS, GAPS, Point, Tracklet, joined, weight
from reelgraph.scene.widths import APPEARANCE_WIDTH

_LOOKS_AT_ONCE = 400
_SURE, _SURE_IF_LARGE = 0.9, 0.8
_SURE_SHARE, _SURE_SHARE_IF_STILL, _SURE_SHARE_IF_MIXED = 0.7, 0.85, 0.25
"""Of a track's detections, so many must be sure ones. A detector that wavers between two kinds,
such as car and bus, shares its score between them."""
_LEAST_LOOKS, _LEAST_SECONDS, _EARNING_SECONDS = 3, 0.7, 1


@dataclass
class _Followed:
    """What is kept of a track's points."""

    first_step: int
    last_step: int = 0
    path: list[tuple[float, Box]] = field(default_factory=list)
    colours: Vectors = field(default_factory=lambda: np.zeros(APPEARANCE_WIDTH))
    kinds: Counter[str] = field(default_factory=Counter)
    count: int = 0
    sure: int = 0
    """How many of its detections were sure ones."""
    places: dict[float, int] = field(default_factory=dict)
    """For each sampled frame that shows it, its place among that frame's detections."""

    def add(self, points: Sequence[Point], busy: bool) -> None:
        """Among people in motion, a large box of middling score is mostly a part of a group."""
        self.last_step = points[-1].step
        self.path = paths.simplified([*self.path, *((p.time, p.detection.box) for p in points)])
        for point in points:
            self.colours += point.appearance * weight(point)
            self.kinds[point.detection.kind] += 1
            self.count += 1
            large = geometry.is_large(point.detection.box) and not busy
            self.sure += point.detection.score >= (_SURE_IF_LARGE if large else _SURE)

    @property
    def kind(self) -> str:
        return self.kinds.most_common(1)[0][0]

    @property
    def is_sure(self) -> bool:
        """The detector takes a cone or a poster for a person now and then, but those never move."""
        boxes = [box for _, box in self.path]
        moves = geometry.overlaps(boxes[:1], boxes).min() < 0.2
        share = _SURE_SHARE if len(self.kinds) == 1 else _SURE_SHARE_IF_MIXED
        return self.sure >= self.count * (share if moves else _SURE_SHARE_IF_STILL)

    @property
    def duration(self) -> float:
        return self.path[-1][0] - self.path[0][0]


def follow(
    shot: Shot, looks: Iterator[Look], may_sample: Callable[[float], bool]
) -> tuple[dict[float, list[Detection]], list[Track]]:
    """The detections of each sampled frame, and the tracks, of which each is in such a frame.

    A track that none of the shot's frames shows earns one more, if `may_sample` allows its time.
    """
    planned = {stretch.frame for stretch in shot.stretches}
    frames: dict[float, list[Detection]] = {}
    followed: list[_Followed] = []
    carried: list[Tracklet] = []
    steps = 0
    while some := {look.time: look for look in islice(looks, _LOOKS_AT_ONCE)}:
        points, pieces, carried = {}, joined([*carried, *tracklets(some.values(), steps)]), []
        for piece in pieces:
            number = len(followed) if piece.earlier is None else piece.earlier
            followed += [_Followed(piece.points[0].step)] * (piece.earlier is None)
            if new := [point for point in piece.points if point.step >= steps]:
                followed[number].add(new, shot.busy and piece.group == PERSON)
                points[number] = new
            if piece.points[-1].time >= max(some) - max(GAPS):
                carried.append(Tracklet(piece.group, piece.points[-END_POINTS:], number))
        steps += len(some)
        sampled = some.keys() & planned
        unseen = [
            own
            for number, own in points.items()
            if not (followed[number].places or any(point.time in sampled for point in own))
            and _earns_a_frame(followed[number])
        ]
        sampled |= {*filter(may_sample, _times_that_show(unseen))}
        frames |= {time: list(some[time].detections) for time in sampled}
        for number, own in points.items():
            followed[number].places |= {p.time: p.place for p in own if p.time in sampled}

    kept = [each for each in followed if each.places and _is_real(each, steps, shot)]
    for number, each in enumerate(kept):
        for time, place in each.places.items():
            frames[time][place] = replace(frames[time][place], kind=each.kind, track=number)
    return frames, [_track(each, steps, shot) for each in kept]


def _is_real(track: _Followed, steps: int, shot: Shot) -> bool:
    """Where looks are many, what only flickers is a part of someone else, or nothing."""
    lasts = track.sure >= min(_LEAST_LOOKS, steps) and track.duration >= min(
        _LEAST_SECONDS, shot.duration
    )
    return track.is_sure and lasts if shot.busy else bool(track.sure)


def _earns_a_frame(track: _Followed) -> bool:
    return track.is_sure and track.sure >= _LEAST_LOOKS and track.duration >= _EARNING_SECONDS


def _times_that_show(tracks: Sequence[Sequence[Point]]) -> Iterator[float]:
    """Few times, so that each track is in one. The best shows the most, and most clearly."""
    while tracks:
        worth: dict[float, float] = defaultdict(float)
        for point in (point for points in tracks for point in points):
            _, top, _, bottom = point.detection.box
            worth[point.time] += 10 + point.detection.score + bottom - top
        soonest = min(tracks, key=lambda points: points[-1].time)
        yield (best := max((point.time for point in soonest), key=worth.__getitem__))
        tracks = [points for points in tracks if all(point.time != best for point in points)]


def _track(each: _Followed, steps: int, shot: Shot) -> Track:
    times, boxes = zip(*each.path, strict=True)
    return Track(
        kind=each.kind,
        times=times,
        boxes=boxes,
        appearance=tuple(unit(each.colours).round(3).tolist()),
        enters=shot.followed and each.first_step > 0,
        leaves=shot.followed and each.last_step < steps - 1,
        fixed_camera=shot.fixed_camera,
    )
