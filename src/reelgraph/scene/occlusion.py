"""Who is hidden behind others. A track goes on through that, but nobody would count them."""

from collections.abc import Mapping

import numpy as np

from reelgraph.scene.boxes import Box

_HIDDEN = 0.9
"""The share of a box that nearer ones cover. It was chosen on the first halves of three streets."""
_POINTS = 10


def hidden(boxes: Mapping[str, Box]) -> set[str]:
    """Of those in one picture. Whoever stands lower in it is nearer."""
    return {name for name, box in boxes.items() if _covered(box, boxes) >= _HIDDEN}


def _covered(box: Box, boxes: Mapping[str, Box]) -> float:
    xs, ys = np.meshgrid(np.linspace(box[0], box[2], _POINTS), np.linspace(box[1], box[3], _POINTS))
    covered = np.zeros(xs.shape, bool)
    for left, top, right, bottom in boxes.values():
        if bottom > box[3]:
            covered |= (left <= xs) & (xs <= right) & (top <= ys) & (ys <= bottom)
    return float(covered.mean())
