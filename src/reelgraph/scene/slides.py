"""Slides in the graph: a mention in each frame that shows one, and an event for each."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from reelgraph import results
from reelgraph.scene.graph import (
    DETECTOR,
    Event,
    Frame,
    Mention,
    MentionKey,
    SceneGraph,
    VideoGraph,
    owners_of,
)
from reelgraph.scene.passages import SCREEN, Passage, shared_seconds

SLIDE, SHOW = "slide", "show"
"""The subject and the predicate of a slide's event."""
_BEFORE, _AFTER = "A slide shows “", "”."
_LONGEST_TITLE = 100
_TOGETHER = 0.55
"""Seconds. Cuts are timed more finely than text."""
_FIXTURE_SLIDES, _FIXTURE_SHARE = 3, 0.8


@dataclass(frozen=True)
class ShownSlide:
    start: float
    end: float
    frames: tuple[int, ...]
    title: Passage


def shown_slides(frames: Sequence[Frame], passages: Sequence[Passage]) -> list[ShownSlide]:
    """A slide that goes on across a cut counts on both sides of it, as any event does."""
    runs = [
        tuple(own)
        for (slide, _), own in groupby(range(len(frames)), lambda at: _showing(frames[at]))
        if slide is not None
    ]
    spans = [Passage(SCREEN, frames[own[0]].start, frames[own[-1]].end, "") for own in runs]
    # What stands on nearly every slide is the talk's name or a logo.
    fixture = _FIXTURE_SHARE * sum(span.end - span.start for span in spans)
    fixture = fixture if len(spans) >= _FIXTURE_SLIDES else math.inf
    screen = [passage for passage in passages if passage.source == SCREEN]
    slides = []
    for own, span in zip(runs, spans, strict=True):

        def rank(text: Passage, span: Passage = span) -> tuple[bool, bool, float]:
            stays = 2 * shared_seconds(text, span) >= span.end - span.start
            return stays, text.end - text.start < fixture, _prominence(text)

        if texts := [text for text in screen if shared_seconds(text, span) > 0]:
            # Its frames may stand for more of their shot than the slide lasts.
            title = max(texts, key=rank)
            first, last = (frames[at].time for at in (own[0], own[-1]))
            start = span.start if title.start - span.start < _TOGETHER else min(title.start, first)
            end = span.end if span.end - title.end < _TOGETHER else max(title.end, last)
            slides.append(ShownSlide(start, end, own, title))
    return slides


def with_slide_mentions(frames: Sequence[Frame], slides: Sequence[ShownSlide]) -> list[Frame]:
    done = [*frames]
    for slide in slides:
        mention = Mention(SLIDE, sources=(DETECTOR,), score=slide.title.confidence)
        for at in slide.frames:
            if frames[at].only_text:
                done[at] = replace(frames[at], graph=SceneGraph((mention,)))
            elif _place_of_slide(frames[at]) is None:
                graph = replace(frames[at].graph, mentions=(*frames[at].graph.mentions, mention))
                done[at] = replace(frames[at], graph=graph)
    return done


def slide_events(
    frames: Sequence[Frame], graph: VideoGraph, slides: Sequence[ShownSlide]
) -> Iterator[Event]:
    owners = owners_of(graph.entities)
    for slide in slides:
        places = ((at, _place_of_slide(frames[at])) for at in slide.frames)
        subjects = {at: owners[MentionKey(at, place)] for at, place in places if place is not None}
        if not subjects:  # a user has said that it is no slide
            continue
        subject = subjects[min(subjects)]
        yield Event(
            slide.start,
            slide.end,
            subject,
            SHOW,
            None,
            slide.title.confidence or 0,
            tuple(at for at in subjects if subjects[at] == subject),
            sentence=_BEFORE + shortened(slide.title.text) + _AFTER,
            sources=(DETECTOR,),
        )


def slide_title(event: results.Event) -> str:
    """Empty for any event but a slide's."""
    own = event.predicate == SHOW and DETECTOR in event.sources
    return event.sentence.removeprefix(_BEFORE).removesuffix(_AFTER) if own else ""


def shortened(title: str) -> str:
    cut = title[:_LONGEST_TITLE].rpartition(" ")[0] or title[:_LONGEST_TITLE]
    return title.removesuffix(".") if len(title) <= _LONGEST_TITLE else f"{cut}…"


def _showing(frame: Frame) -> tuple[int | None, int]:
    return frame.slide, frame.shot


def _place_of_slide(frame: Frame) -> int | None:
    return next((at for at, m in enumerate(frame.graph.mentions) if m.name == SLIDE), None)


def _prominence(text: Passage) -> float:
    """The size of its letters, and more if it is near the top. A lone number is no title."""
    left, top, right, bottom = text.box or (0, 0, 0, 0)
    letters = sum(map(str.isalpha, text.text))
    return (
        math.sqrt((right - left) * (bottom - top) / (len(text.text) + 2))
        * (1.5 - top)
        * min(letters, 3)
    )
