"""Photographs and animated WebP as a video's frames, read by Pillow.

FFmpeg decodes no animated WebP, and gives a phone's HEIC as separate tiles.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import islice
from pathlib import Path

import av
from PIL import Image, ImageSequence, UnidentifiedImageError

from reelgraph.errors import InputError
from reelgraph.ingest.picture_file import as_shown, reading
from reelgraph.ingest.video.packets import check_size, opened
from reelgraph.results import STILL_SECONDS

_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "TIFF", "BMP")
_MILLISECOND = Fraction(1, 1000)
_BRIEFEST, _INSTEAD = 11, 100
"""Milliseconds. Browsers show a picture that asks for less than the first for the second."""


class Stills:
    def __init__(self, path: Path) -> None:
        self._path = path
        with reading(path), Image.open(path, formats=_FORMATS) as file:
            check_size(path, *file.size)
            self._animated = file.format == "WEBP" and getattr(file, "is_animated", False)
            lengths = [length for _, length in self._timed(file)]
        self.duration = sum(lengths) / 1000
        self.rate = Fraction(1000, min(lengths))

    def frames(self) -> Iterator[av.VideoFrame]:
        with reading(self._path), Image.open(self._path, formats=_FORMATS) as file:
            start = 0
            for picture, length in self._timed(file):
                frame = av.VideoFrame.from_image(as_shown(picture))  # type: ignore[no-untyped-call]
                frame.pts, frame.time_base = start, _MILLISECOND
                start += length
                yield frame

    def _timed(self, file: Image.Image) -> Iterator[tuple[Image.Image, int]]:
        """Each picture, with the milliseconds that it stays."""
        if not self._animated:  # any others in the file are previews, depth maps or pages
            yield file, round(STILL_SECONDS * 1000)
            return
        for picture in ImageSequence.Iterator(file):
            picture.load()  # only this sets its duration
            length = picture.info["duration"]
            yield picture, length if length >= _BRIEFEST else _INSTEAD


def holds_stills(path: Path) -> bool:
    """Whether the file is in a picture's format, and FFmpeg finds no motion in it."""
    with path.open("rb") as file, reading(path):
        try:
            Image.open(file, formats=_FORMATS)
        except UnidentifiedImageError:
            return False
    try:
        with opened(path) as source:  # a GIF may move, and so may a camera's stream of JPEGs
            own = source.packets(source.stream)
            return len([*islice(own, 2)]) < 2
    except InputError:
        return True
