"""A picture as its upright edges. They show, far more cheaply than a model, where text may be."""

from collections.abc import Iterable
from copy import copy
from functools import cached_property
from types import EllipsisType
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from reelgraph.scene.boxes import Box

Mask = NDArray[np.bool_]

_FLAT, _FAINT, _STRONG = 3, 14, 32
"""Differences between the grey levels, of 255, on the two sides of a pixel."""
_WINDOW = (48, 16)
"""Pixels. Edges are counted in windows of this size, in steps of a third and a half of it."""
_DENSE = 0.04
"""Where there is text, this share of a window's pixels rises, and as many fall."""
_CRISP = 0.6
"""Where it was drawn by a computer, there are this many strong edges for each soft one."""
_LOST, _REPAINTED = 0.4, 1 / 150
"""A letter has changed if it loses this share of its edges or, on an even background, if this share
of a square as high as its line turns from ink to paper or back."""
_EMPTY = 0.003
_PLAIN, _SMOOTH, _STILL, _ONE_COLOUR = 0.9, 0.6, 0.6, 0.5


class Strokes:
    def __init__(self, time: float, picture: Image) -> None:
        self.time = time
        self._grey = np.asarray(picture.convert("L"))
        self.shape: tuple[int, int] = self._grey.shape

    @cached_property
    def _slopes(self) -> NDArray[Any]:
        return _slopes(self._grey)

    @cached_property
    def has_backdrop(self) -> bool:
        """Whether half of it is of one shade."""
        some = self._grey[::8, ::8]
        return bool((np.abs(some - np.median(some)) <= _FLAT).mean() >= _ONE_COLOUR)

    @cached_property
    def strong(self) -> Mask:
        """Two layers: the edges that rise, and those that fall."""
        return _edges(self._slopes, _STRONG)

    @cached_property
    def faint(self) -> Mask:
        """These hold the strong ones again, in spite of noise."""
        return _edges(self._slopes, _FAINT)

    def again(self, time: float) -> "Strokes":
        """The same picture later on, which takes over what has been worked out."""
        later = copy(self)
        later.time = time
        self.forget()
        return later

    def forget(self) -> None:
        """Let go of what can be worked out again."""
        for name in ("_slopes", "strong", "faint", "crisp"):
            vars(self).pop(name, None)

    @cached_property
    def crisp(self) -> Mask:
        """For each window, whether its edges are as sharp as those of drawn text."""
        strong = _shares(self.strong[0] | self.strong[1])
        soft = _shares(np.abs(self._slopes) > _FLAT) - strong
        return np.asarray(strong > _CRISP * soft)

    def is_slide_like(self, before: "Strokes") -> bool:
        """Whether it is smooth, as a photograph seldom is, and mostly stands still."""
        smooth = (np.abs(self._slopes[::2]) <= _FLAT // 2).mean() >= _SMOOTH
        return bool(smooth and (self.strong & before.faint).sum() >= _STILL * self.strong.sum())

    def is_empty_beside(self, boxes: Iterable[Box]) -> bool:
        """But for a logo or a rule."""
        marked = np.abs(self._slopes) > _FAINT // 2
        for box in boxes:
            marked[self.pixels(box)] = False
        return bool(marked.mean() <= _EMPTY)

    def pixels(self, box: Box) -> tuple[EllipsisType, slice, slice]:
        """An index into the last two axes."""
        top, bottom = (round(side * self.shape[0]) for side in box[1::2])
        left, right = (round(side * self.shape[1]) for side in box[0::2])
        top, left = min(top, self.shape[0] - 1), min(left, self.shape[1] - 1)
        return ..., slice(top, max(bottom, top + 1)), slice(left, max(right, left + 1))

    def patch(self, box: Box) -> NDArray[Any]:
        return self._grey[self.pixels(box)].copy()


class Lettering:
    """The edges of one line of text, by which it is known again in later pictures."""

    def __init__(self, strokes: Strokes, box: Box) -> None:
        self.box, self._shape, self._grey = box, strokes.shape, strokes.patch(box)
        slopes = _slopes(self._grey)
        # The letters' own edges are the sharpest, and what shows between them may move.
        self._least = max(_FAINT, int(np.percentile(np.abs(slopes), 98)) // 2)
        self._edges = _edges(slopes, self._least)
        self.plain = bool((np.abs(slopes[[0, -1]]) <= _FLAT).mean() >= _PLAIN)
        """Whether it stands on an even background."""

    def is_in(self, strokes: Strokes) -> bool:
        if strokes.shape != self._shape:
            return False
        grey = strokes.patch(self.box)
        if self.plain:
            repainted = _by_letter(cv2.absdiff(grey, self._grey) > np.ptp(self._grey) // 2)
            if repainted.max() >= max(3, _REPAINTED * len(grey) ** 2):
                return False
        own = _by_letter(self._edges)
        lost = _by_letter(self._edges & ~_edges(_slopes(grey), self._least // 3))
        return bool((lost <= _LOST * np.maximum(own, max(own.mean(), 4))).all())


def dense(edges: Mask) -> Mask:
    """For each window, whether enough of these edges lie in it to be a word."""
    return np.asarray(np.minimum(*map(_shares, edges)) >= _DENSE)


def _slopes(grey: NDArray[Any]) -> NDArray[Any]:
    return cv2.Sobel(grey, cv2.CV_16S, 1, 0, ksize=1)


def _by_letter(pixels: Mask) -> NDArray[Any]:
    """How many there are in each stretch of a line that is about as wide as a letter."""
    height, width = pixels.shape[-2:]
    columns = pixels.reshape(-1, width).sum(axis=0)
    return np.add.reduceat(columns, range(0, width, max(4, height // 2)))


def _edges(slopes: NDArray[Any], least: int) -> Mask:
    return np.stack([slopes >= least, slopes <= -least])


def _shares(mask: Mask) -> NDArray[Any]:
    (height, width), (across, down) = mask.shape, (_WINDOW[0] // 3, _WINDOW[1] // 2)
    steps = max(1, width // across), max(1, height // down)
    whole = mask[: steps[1] * down, : steps[0] * across].view(np.uint8) * np.uint8(255)
    return cv2.blur(cv2.resize(whole, steps, interpolation=cv2.INTER_AREA), (3, 2)) / 255
