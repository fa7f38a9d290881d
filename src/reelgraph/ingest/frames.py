"""Captions and thumbnails for the chosen frames of a video file."""

import io
import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from PIL.Image import Image

from reelgraph.ingest.journal import Journal
from reelgraph.ingest.video import VideoFile
from reelgraph.models.roles import Captioner
from reelgraph.progress import Progress
from reelgraph.scene.graph import Frame

log = logging.getLogger(__name__)

CAPTIONER_SIDE = 768
_THUMBNAIL_SIDE = 384


def caption_frames(
    video: VideoFile,
    frames: Sequence[Frame],
    captioner: Callable[[], Captioner],
    batch_size: int,
    journal: Journal,
    thumbnails: Path,
    progress: Progress,
) -> list[Frame]:
    """Only one batch of pictures is in memory at a time."""
    label = f"Captioning {video.path.name}"
    captions = journal.read()
    left = sum(frame.time not in captions for frame in frames)
    if left < len(frames):
        log.info("%s: going on after %d captioned frame(s).", video.path.name, len(frames) - left)
    pictures = video.pictures([frame.time for frame in frames], CAPTIONER_SIDE)
    shown, done = [], 0
    batch: dict[float, Image] = {}
    progress(label, 0, left)
    for frame, (_, picture) in zip(frames, pictures, strict=True):
        shown.append(_with_thumbnail(frame, picture, thumbnails))
        if frame.time not in captions:
            batch[frame.time] = picture
        if batch and len(batch) in (batch_size, left - done):
            new = dict(zip(batch, captioner().caption([*batch.values()]), strict=True))
            journal.add(new)
            captions |= new
            batch, done = {}, done + len(new)
            progress(label, done, left)
    return [replace(frame, caption=captions[frame.time]) for frame in shown]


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
