"""Whether a picture is the last one again, but for noise. It costs far less than drawing it."""

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

_FORMATS = {f"yuv{full}{chroma}p" for full in ("", "j") for chroma in (420, 422, 444)}
"""Those with a plane of bytes for each component, as nearly every camera records."""
_BLOCK = 4
"""Pixels are averaged in squares of this side, which leaves a letter's strokes and little noise."""
_IN_ANY_BLOCK, _ON_AVERAGE = 10, 1.5
"""The most that noise changes, of 255."""


class Stillness:
    """Each picture is held against the first of its run, so that slow changes add up."""

    def __init__(self) -> None:
        self._first: list[NDArray[np.int16]] = []

    def goes_on(self, frame: av.VideoFrame) -> bool:
        planes = [*map(_blocks, frame.planes)] if frame.format.name in _FORMATS else []
        if planes and self._first and all(map(_alike, planes, self._first)):
            return True
        self._first = planes
        return False


def _blocks(plane: av.video.plane.VideoPlane) -> NDArray[np.int16]:
    size, pixels = (plane.width, plane.height), np.frombuffer(memoryview(plane), np.uint8)
    picture = Image.frombuffer("L", size, pixels, "raw", "L", plane.line_size, 1)
    return np.asarray(picture.reduce(_BLOCK)).astype(np.int16)


def _alike(one: NDArray[np.int16], other: NDArray[np.int16]) -> bool:
    if one.shape != other.shape:
        return False
    distances = np.abs(one - other)
    return bool(distances.max() <= _IN_ANY_BLOCK and distances.sum() <= _ON_AVERAGE * one.size)
