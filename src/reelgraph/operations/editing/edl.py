"""A sequence as a CMX 3600 edit decision list.

OpenTimelineIO gives the timecodes. Its adapter cannot give the lines: it leaves out the sound and
`FCM`, and counts all 29.97 as drop-frame, which puts other files out by 3.6 seconds an hour.
"""

import logging
from fractions import Fraction

from opentimelineio import opentime

from reelgraph.errors import InputError
from reelgraph.ingest.video.media import NTSC, counted
from reelgraph.operations.editing.sequence import Edit, Sequence, timecode_rate

log = logging.getLogger(__name__)

_MOST_EVENTS = 999
_MOST_HOURS = 23
"""The sequence starts at one o'clock, and timecode ends at midnight."""
_TITLE_CHARACTERS = 70
_DROP_FRAME_RATES = (30 * NTSC, 60 * NTSC)
_CHANNELS = ("V", "B", "AA/V")
"""The picture alone, with one channel of sound, and with two."""


def text(sequence: Sequence, signature: str) -> str:
    rate, record, mode = sequence.rate, sequence.start, sequence.drop_frame
    seconds = sum(edit.at(rate)[1] for edit in sequence.edits) / rate
    if len(sequence.edits) > _MOST_EVENTS or seconds >= _MOST_HOURS * 3600:
        raise InputError(
            f"An EDL holds at most {_MOST_EVENTS} moments and {_MOST_HOURS} hours. "
            "Take fewer, or write .xml or .otio."
        )
    lines = [f"TITLE: {sequence.name[:_TITLE_CHARACTERS]}", _mode(mode), ""]
    for number, edit in enumerate(sequence.edits, 1):
        drop_frame = edit.media.drop_frame and rate in _DROP_FRAME_RATES
        if drop_frame != mode:
            lines.append(_mode(mode := drop_frame))
        frames = edit.at(rate)[1]
        source = _range(_source_in(edit, rate, drop_frame), frames, rate, drop_frame)
        recorded = _range(record, frames, rate, sequence.drop_frame)
        channels = _CHANNELS[min(edit.media.channels, 2)]
        lines.append(f"{number:03}  AX       {channels:5} C        {source} {recorded}")
        lines += [*_comments(edit, rate), ""]
        record += frames
    if others := [edit.name for edit in sequence.edits if edit.media.rate != rate]:
        log.warning(
            "An EDL has one rate, here %.5g, and %s has another. "
            "Its cuts may be a few frames out, which .xml and .otio avoid.",
            *(rate, others[0]),
        )
    return "\r\n".join([*lines, f"* {signature} at {float(rate):.5g} fps", ""])


def _source_in(edit: Edit, rate: Fraction, drop_frame: bool) -> int:
    """A file is matched by its timecode, so another rate changes only the last field."""
    own, first = _own_in(edit)
    timecode = _timecode(first, own, edit.media.drop_frame)
    frame = int(timecode[-2:]) * round(rate) // round(own)
    found = counted(f"{timecode[:8]}{';' if drop_frame else ':'}{frame:02}", rate)
    assert found
    return found[0]


def _own_in(edit: Edit) -> tuple[Fraction, int]:
    """The rate of the file's timecode, and the edit's first frame by it."""
    rate = timecode_rate(edit.media.rate)
    return rate, (edit.media.start + edit.first) * rate // edit.media.rate


def _comments(edit: Edit, rate: Fraction) -> list[str]:
    media, (own, first) = edit.media, _own_in(edit)
    source = _range(first, edit.at(own)[1], own, media.drop_frame)
    return [
        f"* FROM CLIP NAME: {edit.name}",
        f"* FROM CLIP: {edit.url}" if edit.url else "* OFFLINE: its timecode is unknown",
        *([f"* SOURCE AT {float(own):.5g} FPS: {source}"] if own != rate else []),
        *([f"* COMMENT: {edit.note}"] if edit.note else []),
    ]


def _mode(drop_frame: bool) -> str:
    return f"FCM: {'' if drop_frame else 'NON-'}DROP FRAME"


def _range(first: int, frames: int, rate: Fraction, drop_frame: bool) -> str:
    return " ".join(_timecode(each, rate, drop_frame) for each in (first, first + frames))


def _timecode(frame: int, rate: Fraction, drop_frame: bool) -> str:
    time = opentime.RationalTime(frame, float(rate))
    return str(opentime.to_timecode(time, float(rate), drop_frame))
