"""Captions and thumbnails for the chosen frames of a video file."""

import io
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from reelgraph.ingest.captions.journal import CaptionJournal
from reelgraph.ingest.captions.views import View, windows
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.answers import Question
from reelgraph.models.roles import Captioner
from reelgraph.results import Progress
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.passages import Passage
from reelgraph.settings import Settings

TEXT_CAPTION = "A slide with text."
CAPTIONER_SIDE = 768
_THUMBNAIL_SIDE = 384


class Request(NamedTuple):
    """What to ask the captioner, and where its answer is noted."""

    journal: CaptionJournal
    view: View
    question: Question


@dataclass(frozen=True)
class Sampled:
    """A video's chosen frames, and the journal of those that have a caption."""

    video: str
    file: VideoFile
    frames: Sequence[Frame]
    settings: Settings
    journal: CaptionJournal
    stored: Mapping[View, str] = field(default_factory=dict)
    """The captions that other versions have from the same captioner."""
    tracks: Sequence[Track] = ()
    screen: Sequence[Passage] | None = None
    """The text on screen, if it has just been read."""

    @property
    def views(self) -> list[View]:
        return [view for window in windows(self.frames, self.settings) for view in window]

    def captions(self) -> dict[View, str]:
        return {**self.stored, **self.journal.read()}

    def requests(self) -> Iterator[list[Request]]:
        """Those of each window that lacks a caption."""
        known = self.captions()
        left = [own for own in windows(self.frames, self.settings) if {*own} - known.keys()]
        for window, pictures in self.pictures(left):
            yield self.lacking(window, pictures, known)

    def pictures(self, wanted: Sequence[list[View]]) -> Iterator[tuple[list[View], list[Image]]]:
        times = [view.time for window in wanted for view in window]
        pictures = (picture for _, picture in self.file.pictures(times, CAPTIONER_SIDE))
        for window in wanted:
            yield window, [*islice(pictures, len(window))]
        if times:
            next(pictures, None)  # which closes the file

    def lacking(
        self, window: Sequence[View], pictures: Sequence[Image], known: Container[View]
    ) -> list[Request]:
        return [
            Request(
                self.journal,
                view,
                Question(pictures if view.context else [picture], view.prompt(self.settings)),
            )
            for view, picture in zip(window, pictures, strict=True)
            if view not in known
        ]


def caption_frames(
    sampled: Sampled,
    captioner: Callable[[], Captioner],
    batch_size: int,
    fill: Callable[[int], list[Request]],
    thumbnails: Path,
    progress: Progress,
) -> list[Frame]:
    """Only one batch of pictures is in memory at a time. Other videos' may `fill` the last.

    A batch holds whole windows, so that a captioner need look at each picture only once.
    """
    label = f"Captioning {sampled.file.path.name}"
    captions, views, frames = (
        sampled.captions(),
        sampled.views,
        (f for f in sampled.frames if not f.only_text),
    )
    left = sum(view not in captions for view in views)
    shown, done = [], 0
    batch: list[Request] = []
    progress(label, 0, left)
    for window, pictures in sampled.pictures([*windows(sampled.frames, sampled.settings)]):
        shown += [_with_thumbnail(next(frames), picture, thumbnails) for picture in pictures]
        batch += sampled.lacking(window, pictures, captions)
        if batch and len(batch) >= min(batch_size, left - done):
            whole = batch + fill(max(0, batch_size - len(batch)))
            answers = captioner().caption([request.question for request in whole])
            for request, answer in zip(whole, answers, strict=True):
                request.journal.add(request.view, answer)
            captions.update(zip((request.view for request in batch), answers, strict=False))
            batch, done = [], done + len(batch)
            progress(label, done, left)
    captioned = [
        replace(frame, caption=captions[view], context=view.context)
        for frame, view in zip(shown, views, strict=True)
    ]
    slides = [replace(frame, caption=TEXT_CAPTION) for frame in sampled.frames if frame.only_text]
    others = illustrate(sampled.file, slides, thumbnails)
    return sorted(captioned + others, key=lambda frame: frame.time)


def illustrate(video: VideoFile, frames: Sequence[Frame], thumbnails: Path) -> list[Frame]:
    """Add thumbnails to frames that need no caption."""
    pictures = video.pictures([frame.time for frame in frames], CAPTIONER_SIDE) if frames else ()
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
