"""Spans laid end to end and counted in frames, which is what every format of timeline holds."""

import logging
import math
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from reelgraph.ingest.video.media import NTSC, Media
from reelgraph.ingest.video.packets import USUAL_RATE
from reelgraph.operations.editing.spans import Span

log = logging.getLogger(__name__)

_TIMECODE_RATES = (*map(Fraction, (30, 25, 24, 60, 50, 48)), *(r * NTSC for r in (30, 24, 60, 48)))
_STILL_SECONDS = 5
_USUAL_SIZE = (1920, 1080)
_ROUNDING_SECONDS = 0.001
"""Lets a time that was rounded for storage find its own frame."""
_NOTE_CHARACTERS = 200
_NO_TEXT = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")
"""What would end a line of an EDL, or cannot be in XML."""


@dataclass(frozen=True)
class Edit:
    name: str
    note: str
    url: str | None
    """None if the media is offline."""
    media: Media
    size: tuple[int, int]
    still: bool
    first: int
    """Counted from the beginning of the file, at its own rate."""
    frames: int

    def at(self, rate: Fraction) -> tuple[int, int]:
        """`first` and `frames` at another rate. Rounding inwards lets no other shot flash by."""
        scale = rate / self.media.rate
        first = math.ceil(self.first * scale)
        return first, max(1, math.floor((self.first + self.frames) * scale) - first)


@dataclass(frozen=True)
class Sequence:
    name: str
    rate: Fraction
    drop_frame: bool
    size: tuple[int, int]
    edits: list[Edit]

    @property
    def start(self) -> int:
        """01:00:00:00, as is the custom. Drop-frame timecode keeps up with the clock."""
        return round(3600 * self.rate) if self.drop_frame else 3600 * round(self.rate)


def sequence_of(spans: Iterable[Span], name: str) -> Sequence:
    """It takes the rate that most spans have, and the first of those gives the rest of its form."""
    spans = [*spans]
    files = {span.video.video: span.file for span in spans if span.file and not span.video.still}
    media = {video: Media.of(file) for video, file in files.items()}
    moving = [(span, media[span.video.video]) for span in spans if span.video.video in media]
    rates = Counter(timecode_rate(own.rate) for _, own in moving)
    rate = max(rates, key=rates.__getitem__, default=Fraction(USUAL_RATE))
    forms = ((own.drop_frame, _size(s)) for s, own in moving if timecode_rate(own.rate) == rate)
    for offline in dict.fromkeys(span.video.name for span in spans if not span.file):
        log.warning(
            "%s has no file, so it is offline in the timeline. Ingest it from where it is.", offline
        )
    edits = [_edit(span, media.get(span.video.video), rate) for span in spans]
    return Sequence(_line(name), rate, *next(forms, (False, _USUAL_SIZE)), edits)


def timecode_rate(rate: Fraction) -> Fraction:
    """The rate itself if SMPTE timecode has it; else a multiple or a part of it, or the nearest."""

    def distance(other: Fraction) -> tuple[bool, Fraction]:
        ratio = max(other / rate, rate / other)
        return ratio.denominator > 1, ratio

    return min(_TIMECODE_RATES, key=distance)


def _edit(span: Span, media: Media | None, rate: Fraction) -> Edit:
    video, start, end = span.video, span.start, span.end
    if video.still:
        start, end = 0, _STILL_SECONDS
    media = media or Media(rate, max(1, round(max(end, video.duration) * rate)))
    first = media.lead + math.floor((start + _ROUNDING_SECONDS) * media.rate)
    first = min(first, media.frames - 1)
    frames = max(1, min(media.lead + round(end * media.rate), media.frames) - first)
    name, url = (span.file.path.name, span.file.path.as_uri()) if span.file else (video.name, None)
    note = _line(span.note)[:_NOTE_CHARACTERS]
    return Edit(_line(name), note, url, media, _size(span), video.still, first, frames)


def _size(span: Span) -> tuple[int, int]:
    width, height = span.video.width, span.video.height
    return (width, height) if width and height else _USUAL_SIZE


def _line(text: str) -> str:
    return _NO_TEXT.sub(" ", text)
