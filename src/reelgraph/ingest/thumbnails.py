"""A frame's picture: as the captioner sees it, and as the small copy that is stored."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.kept import PICTURE_SIDE
from reelgraph.scene.graph import Frame

_CAPTIONER_SIDE = 768
_THUMBNAIL_SIDE = 384


def frame_pictures(video: VideoFile, times: Sequence[float]) -> Iterator[Image]:
    for _, picture in video.pictures(times, PICTURE_SIDE):
        yield _smaller(picture, _CAPTIONER_SIDE)


def thumbnails(video: VideoFile, frames: Sequence[Frame]) -> Iterator[bytes]:
    return map(_jpeg, frame_pictures(video, [frame.time for frame in frames]))


def thumbnail_name(frame: Frame) -> str:
    return frame.thumbnail or f"{round(frame.time * 1000):09d}.jpg"


def illustrate(video: VideoFile, frames: Sequence[Frame], folder: Path) -> list[Frame]:
    """Add thumbnails to frames that need no caption."""
    pictures = frame_pictures(video, [frame.time for frame in frames])
    return [with_thumbnail(*pair, folder) for pair in zip(frames, pictures, strict=True)]


def with_thumbnail(frame: Frame, picture: Image, folder: Path) -> Frame:
    file = folder / thumbnail_name(frame)
    folder.mkdir(parents=True, exist_ok=True)
    # An older version may share the file, and must never see half of one.
    file.with_suffix(".part").write_bytes(_jpeg(picture))
    file.with_suffix(".part").replace(file)
    return replace(frame, thumbnail=file.name)


def _jpeg(picture: Image) -> bytes:
    """Saved straight to a file, it would miss a short write."""
    _smaller(picture, _THUMBNAIL_SIDE).save(jpeg := io.BytesIO(), "JPEG", quality=80)
    return jpeg.getvalue()


def _smaller(picture: Image, side: int) -> Image:
    small = picture.copy()
    small.thumbnail((side, side))
    return small
