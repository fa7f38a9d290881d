"""Measures of boxes, for many at once."""

from collections.abc import Sequence

import numpy as np

from reelgraph.scene.boxes import Box
from reelgraph.scene.embedding import Vectors

Boxes = Sequence[Box] | Vectors


def areas(boxes: Boxes) -> Vectors:
    return np.asarray(sizes(boxes).prod(axis=1))


def is_large(box: Box) -> bool:
    """Whether it covers about a hundredth of the picture. A detector errs far more on less."""
    return (box[2] - box[0]) * (box[3] - box[1]) >= 0.008


def sizes(boxes: Boxes) -> Vectors:
    """Each one's width and height."""
    rows = _rows(boxes)
    return np.maximum(rows[:, 2:] - rows[:, :2], 1e-6)


def centres(boxes: Boxes) -> Vectors:
    rows = _rows(boxes)
    return (rows[:, 2:] + rows[:, :2]) / 2


def overlaps(ones: Boxes, others: Boxes) -> Vectors:
    """Each pair's intersection over its union."""
    shared = _intersections(ones, others)
    return shared / (areas(ones)[:, None] + areas(others) - shared)


def shares_inside(ones: Boxes, others: Boxes) -> Vectors:
    """How much of each of the first lies within each of the others."""
    return _intersections(ones, others) / areas(ones)[:, None]


def grown(boxes: Boxes, share: float) -> Vectors:
    """Each side moved out by a share of the box's own size."""
    margins = sizes(boxes) * share
    return _rows(boxes) + np.hstack([-margins, margins])


def _intersections(ones: Boxes, others: Boxes) -> Vectors:
    one, other = _rows(ones)[:, None], _rows(others)
    sides = np.minimum(one[..., 2:], other[:, 2:]) - np.maximum(one[..., :2], other[:, :2])
    return np.asarray(sides.clip(0).prod(axis=2))


def _rows(boxes: Boxes) -> Vectors:
    return np.asarray(boxes, np.float64).reshape(-1, 4)
