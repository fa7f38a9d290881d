"""A video file as an editing program counts it: in frames of one rate, from its start timecode."""

import logging
import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import av

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.packets import Source, opened

log = logging.getLogger(__name__)

NTSC = Fraction(1000, 1001)
_NTSC_RATES = [rate * NTSC for rate in (24, 30, 48, 60, 120, 240)]
_FASTEST_USUAL_RATE = 60
_PADDING_SECONDS = 0.1
"""Encoders put up to this much before the first picture, which is no part of the recording."""
_TIMECODE = re.compile(r"([01]?\d|2[0-3])[:;]([0-5]\d)[:;]([0-5]\d)([:;.])(\d{2,3})", re.ASCII)


@dataclass(frozen=True)
class Media:
    rate: Fraction
    frames: int
    start: int = 0
    """The timecode of the file's beginning, in frames from midnight."""
    drop_frame: bool = False
    lead: int = 0
    """The frames that pass before the first picture, as when the sound begins earlier."""
    channels: int = 0

    @classmethod
    def of(cls, video: VideoFile) -> Self:
        with opened(video.path) as source:
            rate, timecode = _steady_rate(video.rate, source.stream.average_rate), _timecode(source)
            begins = source.container.start_time
            tracks = [track.codec_context for track in source.container.streams.audio]
            channels = sum(track.channels for track in filter(None, tracks))
        early = 0 if begins is None else video.zero - begins / av.time_base
        lead = round(early * rate) if early > _PADDING_SECONDS else 0
        if not (start := counted(timecode, rate)):
            log.warning(
                "%s: its timecode %.40r cannot be used at %.5g frames a second, so it counts from "
                "00:00:00:00.",
                *(video.path, timecode, rate),
            )
        frames = lead + max(1, round(video.duration * rate))
        return cls(rate, frames, *(start or (0, False)), lead, channels)


def counted(timecode: str, rate: Fraction) -> tuple[int, bool] | None:
    """Its frames from midnight, and whether it is drop-frame. None if it does not fit the rate.

    OpenTimelineIO reads no timecode of slow motion, at 100 frames a second or more.
    """
    if not (found := _TIMECODE.fullmatch(timecode)):
        return None
    minutes, base = 60 * int(found[1]) + int(found[2]), round(rate)
    drop_frame = found[4] != ":" and rate != base
    if int(found[5]) >= base or (drop_frame and base % 30):
        return None
    dropped = base // 15 * (minutes - minutes // 10) if drop_frame else 0
    frames = (60 * minutes + int(found[3])) * base + int(found[5]) - dropped
    return frames, drop_frame


def _steady_rate(guessed: Fraction, average: Fraction | None) -> Fraction:
    """FFmpeg guesses a rate that fits every timestamp, so far too high a one if they are uneven."""
    uneven = average and guessed > max(_FASTEST_USUAL_RATE, 1.5 * average)
    rate = average if average and uneven else guessed
    return min(Fraction(max(1, round(rate))), *_NTSC_RATES, key=lambda each: abs(each - rate))


def _timecode(source: Source) -> str:
    """FFmpeg gives a QuickTime track's as a tag of a stream, and others as the container's."""
    others = (stream.metadata for stream in source.container.streams.data)
    holders = (source.stream.metadata, source.container.metadata, *others)
    tags = (tag for holder in holders for tag in holder.items())
    return next((value.strip() for name, value in tags if name.lower() == "timecode"), "0:00:00:00")
