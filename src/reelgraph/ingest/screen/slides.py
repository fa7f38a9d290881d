"""Which text is a slide's, when each slide is shown, and the frames that slides earn."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from reelgraph.ingest.screen.lines import Line
from reelgraph.ingest.screen.paragraphs import appearing_together
from reelgraph.ingest.video.sampling import Sample, with_frames_at
from reelgraph.scene import geometry
from reelgraph.scene.graph import Frame

_CHANGING_SECONDS, _BRIEFEST = 1.1, 1.9
_LEAST_AREA = 0.006
"""Of the picture. Less text is a logo."""
_REPLACED = 0.3
"""A slide has given way when this share of its text has. One that only grows stays the same."""


@dataclass
class Slide:
    start: float
    lines: list[Line]
    end: float = 0

    @property
    def clearest(self) -> float:
        """A time at which all of it is there."""
        return (max(line.start for line in self.lines) + self.end) / 2


def find_slides(lines: Iterable[Line]) -> list[Slide]:
    slides: list[Slide] = []
    for new in appearing_together(
        (line for line in lines if line.slide_votes > 0), _CHANGING_SECONDS
    ):
        start = new[0].start
        old = _main(slides[-1].lines) if slides else []
        left = [line for line in old if line.end > start + _CHANGING_SECONDS]
        if old and _area(left) > (1 - _REPLACED) * _area(old):
            slides[-1].lines += new
        elif _area(new) >= _LEAST_AREA:
            slides.append(Slide(start, new))
    for slide in slides:
        slide.end = _gone_by(slide)
    for slide, following in pairwise(slides):
        slide.end = min(slide.end, following.start)
    return [slide for slide in slides if slide.end - slide.start >= _BRIEFEST]


def with_slides(
    sample: Sample, slides: Sequence[Slide], only_text: Callable[[float], bool]
) -> Sample:
    """Each slide gets a frame while the budget lasts, and spans then meet where slides do."""
    frames, survey, budget = sample
    starts = [slide.start for slide in slides]

    def number(time: float) -> int | None:
        at = bisect_right(starts, time) - 1
        return at if at >= 0 and time < slides[at].end else None

    unseen = sorted(
        {*range(len(slides))} - {number(frame.time) for frame in frames},
        key=lambda at: slides[at].start - slides[at].end,
    )
    times = (survey.times[survey.probe_at(slides[at].clearest)] for at in unseen if at is not None)
    earned = [time for time in times if any(f.start <= time < f.end for f in frames)]
    frames = with_frames_at(frames, {*earned[: budget - len(frames)]} - {f.time for f in frames})
    placed: list[Frame] = []
    for frame in (replace(frame, slide=number(frame.time)) for frame in frames):
        frame = replace(frame, only_text=frame.slide is not None and only_text(frame.time))
        last = placed[-1] if placed else frame
        if last.slide != frame.slide and last.shot == frame.shot and last.end == frame.start:
            border = starts[frame.slide] if frame.slide is not None else slides[last.slide or 0].end
            placed[-1], frame = replace(last, end=border), replace(frame, start=border)
        placed.append(frame)
    return sample._replace(frames=placed)


def _main(lines: Sequence[Line]) -> Sequence[Line]:
    """Without a footer or subtitles, which come and go by themselves."""
    return [line for line in lines if not line.is_low] or lines


def _gone_by(slide: Slide) -> float:
    """When nine tenths of it have gone. The rest may be a logo that stays."""
    lines = sorted(_main(slide.lines), key=lambda line: line.end)
    whole, gone = _area(lines), 0.0
    return next(line.end for line in lines if (gone := gone + _area([line])) >= 0.9 * whole)


def _area(lines: Sequence[Line]) -> float:
    return float(geometry.areas([line.box for line in lines]).sum())
