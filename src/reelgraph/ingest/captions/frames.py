"""Captions and thumbnails for the chosen frames of a video file."""

import io
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from reelgraph.ingest.captions.journal import Journal
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.roles import Captioner
from reelgraph.results import Progress
from reelgraph.scene.graph import Frame, Track

CAPTIONER_SIDE = 768
_THUMBNAIL_SIDE = 384


class Request(NamedTuple):
    """A picture to caption, and where its caption is noted."""

    journal: Journal
    time: float
    picture: Image


@dataclass(frozen=True)
class Sampled:
    """A video's chosen frames, and the journal of those that have a caption."""

    video: str
    file: VideoFile
    frames: Sequence[Frame]
    journal: Journal
    stored: Mapping[float, str] = field(default_factory=dict)
    """The captions that other versions have from the same captioner, by time."""
    tracks: Sequence[Track] = ()

    def captions(self) -> dict[float, str]:
        return {**self.stored, **self.journal.read()}

    def requests(self) -> Iterator[Request]:
        known = self.captions()
        if times := [frame.time for frame in self.frames if frame.time not in known]:
            for time, (_, picture) in zip(
                times, self.file.pictures(times, CAPTIONER_SIDE), strict=True
            ):
                yield Request(self.journal, time, picture)


def caption_frames(
    sampled: Sampled,
    captioner: Callable[[], Captioner],
    batch_size: int,
    fill: Callable[[int], list[Request]],
    thumbnails: Path,
    progress: Progress,
) -> list[Frame]:
    """Only one batch of pictures is in memory at a time. Other videos' may `fill` the last."""
    video, frames = sampled.file, sampled.frames
    label = f"Captioning {video.path.name}"
    captions = sampled.captions()
    left = sum(frame.time not in captions for frame in frames)
    pictures = video.pictures([frame.time for frame in frames], CAPTIONER_SIDE)
    shown, done = [], 0
    batch: list[Request] = []
    progress(label, 0, left)
    for frame, (_, picture) in zip(frames, pictures, strict=True):
        shown.append(_with_thumbnail(frame, picture, thumbnails))
        if frame.time not in captions:
            batch.append(Request(sampled.journal, frame.time, picture))
        if batch and len(batch) in (batch_size, left - done):
            whole = batch + fill(batch_size - len(batch))
            answers = captioner().caption([request.picture for request in whole])
            for request, answer in zip(whole, answers, strict=True):
                request.journal.add({request.time: answer})
            captions.update(zip((request.time for request in batch), answers, strict=False))
            batch, done = [], done + len(batch)
            progress(label, done, left)
    return [replace(frame, caption=captions[frame.time]) for frame in shown]


def illustrate(video: VideoFile, frames: Sequence[Frame], thumbnails: Path) -> list[Frame]:
    """Add thumbnails to frames that need no caption."""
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
