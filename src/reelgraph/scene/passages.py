"""What is said or shown in words, and when."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Protocol

from reelgraph.scene.boxes import Box

SPEECH, SUBTITLES, SCREEN = SOURCES = ("speech", "subtitles", "screen")
SPOKEN = (SPEECH, SUBTITLES)
"""A version has passages from only one of these two."""


@dataclass(frozen=True)
class Passage:
    """A spoken sentence, a cue of the subtitles, or a paragraph of the text on screen."""

    source: str
    start: float
    end: float
    text: str
    language: str | None = None
    confidence: float | None = None
    box: Box | None = None


class Timed(Protocol):
    @property
    def start(self) -> float: ...

    @property
    def end(self) -> float: ...


def overlapping(spans: Sequence[Timed], passages: Sequence[Passage]) -> Iterator[tuple[int, int]]:
    """The places of each span and passage that share some time. The spans are in order of start."""
    starts = [span.start for span in spans]
    reached = [*accumulate((span.end for span in spans), max)]
    for place, passage in enumerate(passages):
        for at in range(bisect_left(reached, passage.start), bisect_right(starts, passage.end)):
            if shared_seconds(spans[at], passage) > 0 or _is_instant_in(spans[at], passage):
                yield at, place


def shared_seconds(one: Timed, other: Timed) -> float:
    """Negative where there is a gap between them."""
    return min(one.end, other.end) - max(one.start, other.start)


def _is_instant_in(span: Timed, passage: Passage) -> bool:
    return shared_seconds(span, passage) == 0 and (
        span.start == span.end or passage.start == passage.end
    )
