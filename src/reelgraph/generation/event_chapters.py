"""The chapters that the pictures alone give, each titled by its main event."""

from collections.abc import Sequence
from itertools import pairwise

from reelgraph.generation.story import importance
from reelgraph.results import Chapter, Contents, Event


def titled_chapters(contents: Contents, events: Sequence[Event]) -> list[Chapter]:
    """The title is the main event. A chapter in which no event begins joins the one before."""
    chapters = {frame.time: frame.chapter for frame in contents.frames}
    starts = {frame.chapter: frame.start for frame in reversed(contents.frames)}
    ranked = reversed(main_first(events))
    titles = sorted({chapters[event.times[0]]: event.sentence for event in ranked}.items())
    times = [contents.frames[0].start, *(starts[c] for c, _ in titles[1:]), contents.frames[-1].end]
    return [
        Chapter(start=start, end=end, text=title)
        for (start, end), (_, title) in zip(pairwise(times), titles, strict=False)
    ]


def main_first(events: Sequence[Event]) -> list[Event]:
    return sorted(events, key=lambda e: (importance(e.start, e.end, e.confidence), -e.start))[::-1]
