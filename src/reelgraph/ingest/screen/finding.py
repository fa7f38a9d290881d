"""Where new lines of text are, in some rows of a picture. Rows are shares of its height."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from reelgraph.models.roles import TextReader
from reelgraph.scene.boxes import Box

Corners = NDArray[np.float32]

_MARGIN = 0.06
_STEP = 32
"""The reader takes pictures whose sides are multiples of this."""
_SCOUTING_PIXELS = 480 * 270
_TRIED_LINES, _PROMISING = 3, 0.7


@dataclass(frozen=True)
class Finder:
    reader: TextReader
    picture: Image
    known: Sequence[Box]
    """The lines that have been read, and are still there."""

    def scout(self, top: float, bottom: float) -> list[Corners]:
        """As `find`, for a photograph. There a small copy mostly shows that there is no text."""
        if self.picture.width * self.picture.height * (bottom - top) <= _SCOUTING_PIXELS:
            return self.find(top, bottom)
        found = self.find(top, bottom, _SCOUTING_PIXELS)
        widest = sorted(found, key=lambda corners: -np.ptp(corners[:, 0]))[:_TRIED_LINES]
        tried = (self.reader.read(self.picture, [corners])[0] for corners in widest)
        if not any(len(text) > 2 and score >= _PROMISING for text, score in tried):
            return []
        _, tops, _, bottoms = zip(*map(self.box, found), strict=True)
        return self.find(*with_margin(min(tops), max(bottoms)))

    def find(
        self, top: float, bottom: float, pixels: float = math.inf, widened: bool = False
    ) -> list[Corners]:
        """If a line is cut by the edge of these rows, it looks at a few more, and then at all."""
        first, last = int(top * self.picture.height), math.ceil(bottom * self.picture.height)
        band = self.picture.crop((0, first, self.picture.width, last))
        scale = min(1, math.sqrt(pixels / (band.width * band.height)))
        width, height = (_STEP * max(1, round(side * scale / _STEP)) for side in band.size)
        back = band.width / width, band.height / height
        found = [
            np.asarray(corners * back + (0, first), np.float32)
            for corners in self.reader.find(band.resize((width, height), reducing_gap=2))
        ]
        new = [corners for corners in found if _is_wide(corners) and not self._is_known(corners)]
        heights = [y for corners in new for y in corners[:, 1]]
        higher, lower = (0, 1) if widened else with_margin(*with_margin(top, bottom))
        wider = (
            higher if any(y < first + 1 for y in heights) else top,
            lower if any(y > last - 2 / scale for y in heights) else bottom,
        )
        return new if wider == (top, bottom) else self.find(*wider, pixels, widened=True)

    def box(self, corners: Corners) -> Box:
        shares = (corners / self.picture.size).clip(0, 1).astype(float).round(4)
        (left, top), (right, bottom) = shares.min(axis=0).tolist(), shares.max(axis=0).tolist()
        return left, top, right, bottom

    def _is_known(self, corners: Corners) -> bool:
        """Whether it lies within a known line, give or take a third of its height."""
        box = self.box(corners)
        slack = (box[3] - box[1]) / 3
        return any(
            max(left - box[0], top - box[1], box[2] - right, box[3] - bottom) <= slack
            for left, top, right, bottom in self.known
        )


def with_margin(top: float, bottom: float) -> tuple[float, float]:
    return max(0, top - _MARGIN), min(1, bottom + _MARGIN)


def _is_wide(corners: Corners) -> bool:
    """A lone letter is seldom one, and is never stored."""
    top_left, top_right, _, bottom_left = corners
    return bool(np.hypot(*(top_right - top_left)) > np.hypot(*(bottom_left - top_left)))
