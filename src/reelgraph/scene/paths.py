"""A path: a thing's boxes at some times, between which it moves evenly."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from reelgraph.scene.boxes import Box

_TOLERANCE, _LEAST_TOLERANCE = 0.06, 0.004
"""A detector's boxes tremble by about this share of their size, or of the picture if tiny."""
_LONGEST_RUN = 512
"""Simplifying can cost the square of a path's length, so a longer one is done in parts."""


def box_at(times: Sequence[float], boxes: Sequence[Box], time: float) -> Box:
    """Before the first time it is the first box, and after the last the last."""
    after = bisect_left(times, time)
    if after in (0, len(times)):
        return boxes[min(after, len(times) - 1)]
    share = (time - times[after - 1]) / (times[after] - times[after - 1])
    left, top, right, bottom = (
        round(a + (b - a) * share, 4) for a, b in zip(boxes[after - 1], boxes[after], strict=True)
    )
    return left, top, right, bottom


def within(
    times: Sequence[float], boxes: Sequence[Box], start: float, end: float
) -> list[tuple[float, Box]]:
    """The part of a path that lies in a span."""
    start, end = max(start, times[0]), min(end, times[-1])
    inner = times[bisect_right(times, start) : bisect_left(times, end)]
    wanted = dict.fromkeys([start, *inner, end]) if start <= end else {}
    return [(time, box_at(times, boxes, time)) for time in wanted]


def simplified(path: Sequence[tuple[float, Box]]) -> list[tuple[float, Box]]:
    """Without the boxes that their neighbours imply, so that size follows movement, not length.

    It is Ramer, Douglas and Peucker's method, with each distance taken at the box's own time.
    """
    kept = {*range(0, len(path), _LONGEST_RUN), len(path) - 1}
    spans = [*zip(ends := sorted(kept), ends[1:], strict=False)]
    while spans:
        first, last = spans.pop()
        times, boxes = (path[first][0], path[last][0]), (path[first][1], path[last][1])
        errors = {
            at: _error(path[at][1], box_at(times, boxes, path[at][0]))
            for at in range(first + 1, last)
        }
        if errors and errors[worst := max(errors, key=errors.__getitem__)] > 1:
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return [path[at] for at in sorted(kept)]


def _error(true: Box, implied: Box) -> float:
    size = max(true[2] - true[0], true[3] - true[1])
    apart = max(abs(a - b) for a, b in zip(true, implied, strict=True))
    return apart / max(_TOLERANCE * size, _LEAST_TOLERANCE)
