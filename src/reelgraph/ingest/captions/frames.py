"""Captions for the chosen frames of a video file."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from PIL.Image import Image

from reelgraph.ingest.captions.journal import CaptionJournal
from reelgraph.ingest.captions.views import View, needs_caption, windows
from reelgraph.ingest.thumbnails import frame_pictures, illustrate, with_thumbnail
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.answers import Question
from reelgraph.models.roles import Captioner
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame, Track
from reelgraph.scene.passages import Passage
from reelgraph.settings import Settings

TEXT_CAPTION = "A slide with text."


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
    vectors: Mapping[str, Vectors] = field(default_factory=dict)
    """The frames' own, by their thumbnails' names, if they have been needed already."""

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
        pictures = frame_pictures(self.file, times)
        for window in wanted:
            yield window, [*islice(pictures, len(window))]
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
    captions, views = sampled.captions(), sampled.views
    frames = filter(needs_caption, sampled.frames)
    left = sum(view not in captions for view in views)
    shown, done = [], 0
    batch: list[Request] = []
    progress(label, 0, left)
    for window, pictures in sampled.pictures([*windows(sampled.frames, sampled.settings)]):
        shown += [with_thumbnail(next(frames), picture, thumbnails) for picture in pictures]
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
    written: dict[float | None, str] = {frame.time: frame.caption for frame in captioned}
    others = [
        replace(frame, caption=written.get(frame.caption_from, TEXT_CAPTION), context=())
        for frame in sampled.frames
        if not needs_caption(frame)
    ]
    return sorted(captioned + illustrate(sampled.file, others, thumbnails), key=lambda f: f.time)
