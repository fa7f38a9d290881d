"""A decoded frame as a player shows it: upright and opaque, in square pixels and usual colours."""

import struct
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Self

import av
from av.video.reformatter import Interpolation, VideoReformatter
from PIL.Image import Image, Resampling, Transpose, fromarray

from reelgraph.ingest.picture_file import on_background
from reelgraph.ingest.video import hdr

_SCALING = Interpolation.AREA


@dataclass(frozen=True)
class Display:
    pixel_aspect: float
    turns: tuple[Transpose, ...]
    has_alpha: bool
    """Whether a fourth channel, if there is one, holds opacity."""
    _scalers: dict[tuple[int, int], VideoReformatter] = field(
        default_factory=lambda: defaultdict(VideoReformatter), compare=False
    )
    """One for each size, since setting one up takes longer than scaling a picture."""

    @classmethod
    def of(cls, first: av.VideoFrame, pixel_aspect: float, has_alpha: bool) -> Self:
        """From the display matrix, which holds a front camera's mirroring as well as rotation."""
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = struct.unpack_from("=5i", bytes(matrix)) if matrix else (1, 0, 0, 0, 1)
        # It takes (x, y) to (a x + c y, b x + d y).
        sideways = abs(b) > abs(a)
        needed = {
            Transpose.TRANSPOSE: sideways,
            Transpose.FLIP_LEFT_RIGHT: (c if sideways else a) < 0,
            Transpose.FLIP_TOP_BOTTOM: (b if sideways else d) < 0,
        }
        return cls(pixel_aspect, tuple(turn for turn in needed if needed[turn]), has_alpha)

    def size(self, frame: av.VideoFrame) -> tuple[int, int]:
        width, height = self._unturned_size(frame)
        return (height, width) if Transpose.TRANSPOSE in self.turns else (width, height)

    def draw(self, frame: av.VideoFrame, longest_side: int) -> Image:
        width, height = self._unturned_size(frame)
        scale = min(1, longest_side / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        if self.has_alpha and (mask := opacity(frame)):
            # Scaling first would blend hidden colours into the edges of what is seen.
            picture = on_background(self._colours(frame, mask.size), mask).resize(
                size, Resampling.BOX
            )
        else:
            picture = self._colours(frame, size)
        for turn in self.turns:
            picture = picture.transpose(turn)
        return picture

    def _colours(self, frame: av.VideoFrame, size: tuple[int, int]) -> Image:
        deep = frame.color_trc in hdr.CURVES
        pixels = (
            self._scalers[size]
            .reformat(
                frame, *size, "rgb48le" if deep else "rgb24", interpolation=_SCALING, threads=1
            )
            .to_ndarray()
        )
        if deep:
            return hdr.tone_map(pixels.astype(float) / 0xFFFF, frame.color_trc)
        return fromarray(pixels)

    def _unturned_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        return round(frame.width * self.pixel_aspect), frame.height


def opacity(frame: av.VideoFrame) -> Image | None:
    """A frame's alpha channel, or None if nothing in it is transparent."""
    if not (frame.format.has_palette or any(each.is_alpha for each in frame.format.components)):
        return None
    alpha = frame.to_ndarray(format="rgba")[..., 3]
    return fromarray(alpha) if alpha.min() < 255 else None
