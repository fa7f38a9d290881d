"""Joining tracklets, the pieces that a tracker follows without a break, into whole tracks.

A tracker loses someone who passes behind another, and so counts each person about twice. The
Hungarian assignment gives each piece its continuation, by where it was heading and how it looks.
"""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from reelgraph.scene import geometry
from reelgraph.scene.appearance import differences
from reelgraph.scene.boxes import Detection
from reelgraph.scene.embedding import Vectors, unit

# These were fitted on the first halves of the sequences in `benchmarks.tracking`.
GAPS = (0.35, 1, 2, 4)
"""Seconds. Each round of joining bridges gaps up to the next of these."""
END_POINTS = 15
"""So many points at one end of a tracklet tell how it looks there."""
_HEADING_SECONDS = 1.2
_OTHER_COLOURS = 0.45
_HANDOVER_LOOKS, _HANDOVER_OVERLAP = 2, 0.4
_REACH, _REACH_A_SECOND = 0.5, 0.5
"""How far, in its own sizes, a thing may well be from where it was heading."""
_COLOUR_SPREAD, _SIZE_SPREAD = 0.25, 0.6
_COST_A_SECOND, _COST_A_SECOND_OUTSIDE, _EDGE = 0.05, 0.35, 0.02
"""A gap costs more between two ends at the picture's edge: one has left, and another come."""
_COST_OF_DOUBT = 1
"""So that a stray box does not take a track's continuation from it."""
_HIGHEST_COST = 1.3


class Point(NamedTuple):
    step: int
    """Its look's number in the shot."""
    time: float
    place: int
    """Among that look's detections."""
    detection: Detection
    appearance: Vectors


@dataclass
class Tracklet:
    group: str
    """Only tracklets of one group can be one thing: see `kinds.group_of`."""
    points: list[Point]
    earlier: int | None = None
    """The number of the track whose last points these are, if they come from earlier looks."""


def joined(tracklets: Sequence[Tracklet]) -> list[Tracklet]:
    """Short gaps are closed first, so that a longer one is judged from a surer heading."""
    pieces = [
        piece
        for each in tracklets
        for piece in (_unmixed(each) if each.earlier is None else [each])
    ]
    _trim_handovers(pieces)
    for longest_gap in GAPS:
        pieces.sort(key=lambda piece: piece.points[0].time)
        following = _continuations(pieces, longest_gap)
        for at in sorted(following, reverse=True):
            pieces[at].points += pieces[following[at]].points
        continuing = {*following.values()}
        pieces = [piece for at, piece in enumerate(pieces) if at not in continuing]
    return pieces


def weight(point: Point) -> float:
    """A sure detection tells more of a thing's colours, as a doubtful one is often half hidden."""
    return point.detection.score**4


def _unmixed(tracklet: Tracklet) -> Iterator[Tracklet]:
    """Cut where the colours change at once: there the tracker has jumped to someone else."""
    points = tracklet.points
    jumps = [
        at
        for at, (before, after) in enumerate(pairwise(points), 1)
        if differences(before.appearance, after.appearance) > _OTHER_COLOURS
    ]
    for start, stop in pairwise([0, *jumps, len(points)]):
        yield Tracklet(tracklet.group, points[start:stop])


def _trim_handovers(pieces: Sequence[Tracklet]) -> None:
    """For a look or two, one thing may have two boxes, and the tracker goes on with the new one.

    The old piece then ends where the new begins, or the two could never be joined.
    """
    starting = defaultdict(list)
    for piece in (piece for piece in pieces if len(piece.points) > _HANDOVER_LOOKS):
        starting[piece.group, piece.points[0].step].append(piece.points[0].detection.box)
    for piece in (piece for piece in pieces if piece.earlier is None):
        for at in range(max(1, len(piece.points) - _HANDOVER_LOOKS), len(piece.points)):
            point = piece.points[at]
            others = starting[piece.group, point.step]
            if geometry.overlaps([point.detection.box], others).max(initial=0) > _HANDOVER_OVERLAP:
                del piece.points[at:]
                break


class _End(NamedTuple):
    """One end of a tracklet."""

    time: float
    centre: Vectors
    size: Vectors
    velocity: Vectors
    appearance: Vectors
    at_edge: bool
    doubt: float

    @classmethod
    def of(cls, inwards: Sequence[Point]) -> "_End":
        time, box = inwards[0].time, inwards[0].detection.box
        near = [point for point in inwards if abs(point.time - time) <= _HEADING_SECONDS]
        boxes, times = [point.detection.box for point in near], np.array([p.time for p in near])
        centres = geometry.centres(boxes)
        # With few points the slope is drawn towards zero.
        spread = times - times.mean()
        velocity = spread @ (centres - centres.mean(axis=0)) / (spread @ spread + 0.02)
        at_edge = min(*box[:2], 1 - box[2], 1 - box[3]) < _EDGE
        size = np.median(geometry.sizes(boxes), axis=0)
        looks = unit(np.sum([point.appearance * weight(point) for point in inwards], axis=0))
        doubt = 1 - max(point.detection.score for point in inwards)
        return cls(time, centres[0], size, velocity, looks, at_edge, doubt)


def _continuations(pieces: Sequence[Tracklet], longest_gap: float) -> dict[int, int]:
    """For each piece that goes on, the one that it goes on in. They are in order of their start."""
    if not pieces:
        return {}
    heads = [_End.of(piece.points[:END_POINTS]) for piece in pieces]
    starts, count = [head.time for head in heads], len(pieces)
    steps = [piece.points[0].step for piece in pieces]
    # Each may also end, at the cost that no match may reach.
    costs = {(at, count + at): _HIGHEST_COST for at in range(count)}
    for at, piece in enumerate(pieces):
        tail = _End.of(piece.points[: -END_POINTS - 1 : -1])
        last = max(
            bisect_right(starts, tail.time + longest_gap),
            bisect_right(steps, piece.points[-1].step + 1),
        )
        for other in range(bisect_right(starts, tail.time), last):
            if (
                pieces[other].group == piece.group
                and pieces[other].earlier is None
                and (cost := _cost(tail, heads[other])) < _HIGHEST_COST
            ):
                costs[at, other] = cost
    matrix = coo_array((np.add([*costs.values()], 1), np.transpose([*costs])), (count, 2 * count))
    rows, columns = min_weight_full_bipartite_matching(matrix.tocsr())
    return {int(p): int(q) for p, q in zip(rows, columns, strict=True) if q < count}


def _cost(tail: _End, head: _End) -> float:
    gap, size = head.time - tail.time, np.maximum(tail.size, head.size)
    moved = head.centre - tail.centre
    missed = min(
        np.hypot(*((moved - gap * velocity) / np.maximum(size, size.max() / 2)))
        for velocity in ((tail.velocity + head.velocity) / 2, tail.velocity, head.velocity)
    )
    unlike = float(differences(tail.appearance, head.appearance))
    resized = abs(np.log(tail.size[1] / head.size[1]))
    errors = (
        missed / (_REACH + _REACH_A_SECOND * gap),
        unlike / _COLOUR_SPREAD,
        resized / _SIZE_SPREAD,
    )
    rate = _COST_A_SECOND_OUTSIDE if tail.at_edge and head.at_edge else _COST_A_SECOND
    return float(
        np.square(errors).sum() / 2 + rate * gap + _COST_OF_DOUBT * (tail.doubt + head.doubt)
    )
