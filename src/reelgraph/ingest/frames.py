"""Captions and thumbnails for the chosen frames of a video file."""

import io
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from PIL.Image import Image

from reelgraph.ingest.video import VideoFile
from reelgraph.models.roles import Captioner
from reelgraph.progress import Progress
from reelgraph.scene.graph import Frame

CAPTIONER_SIDE = 768
_THUMBNAIL_SIDE = 384


def caption_frames(
    video: VideoFile,
    frames: Sequence[Frame],
    captioner: Captioner,
    batch_size: int,
    thumbnails: Path,
    progress: Progress,
) -> list[Frame]:
    """Only one batch of pictures is in memory at a time."""
    label = f"Captioning {video.path.name}"
    pictures = video.pictures([frame.time for frame in frames], CAPTIONER_SIDE)
    done: list[Frame] = []
    progress(label, 0, len(frames))
    while batch := [picture for _, picture in islice(pictures, batch_size)]:
        for picture, caption in zip(batch, captioner.caption(batch), strict=True):
            frame = _with_thumbnail(frames[len(done)], picture, thumbnails)
            done.append(replace(frame, caption=caption))
        progress(label, len(done), len(frames))
    return done


def illustrate(video: VideoFile, frames: Sequence[Frame], thumbnails: Path) -> list[Frame]:
    """Add thumbnails to frames that were captioned elsewhere."""
    pictures = video.pictures([frame.time for frame in frames], CAPTIONER_SIDE)
    return [
        _with_thumbnail(frame, picture, thumbnails)
        for frame, (_, picture) in zip(frames, pictures, strict=True)
    ]


def _with_thumbnail(frame: Frame, picture: Image, folder: Path) -> Frame:
    file = folder / f"{round(frame.time * 1000):09d}.jpg"
    small = picture.copy()
    small.thumbnail((_THUMBNAIL_SIDE, _THUMBNAIL_SIDE))
    folder.mkdir(parents=True, exist_ok=True)
    small.save(jpeg := io.BytesIO(), "JPEG", quality=80)  # in a file, it would miss a short write
    # An older version may share the file, and must never see half of one.
    file.with_suffix(".part").write_bytes(jpeg.getvalue())
    file.with_suffix(".part").replace(file)
    return replace(frame, thumbnail=file.name)
