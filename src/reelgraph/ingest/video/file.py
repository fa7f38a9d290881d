"""Pictures from a video file, by timestamp.

Headers lie about length and rate, and seeking is unreliable in streams and unfinished
recordings. So the file's packets are read in order, which is cheap, and only the stretches from a
keyframe to a wanted time are decoded. Within those, H.264's pictures are left out if they are
neither wanted nor needed to decode another.
"""

from __future__ import annotations

import math
from array import array
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import av
from PIL.Image import Image

from reelgraph.errors import InputError
from reelgraph.ingest.video.ahead import ahead
from reelgraph.ingest.video.display import Display, opacity
from reelgraph.ingest.video.kept import PICTURE_SIDE, KeptPictures
from reelgraph.ingest.video.packets import USUAL_RATE, Source, opened
from reelgraph.ingest.video.stillness import Stillness
from reelgraph.ingest.video.stills import Stills, holds_stills
from reelgraph.models.backend import threads
from reelgraph.settings import MAX_HOURS

_MISSING_SECONDS = 1.0
"""How far a whole file may fall short of the length in its header."""
_TRAILING_SECONDS = 1.0
"""Sound that outlasts the pictures by more than this is no padding: the last picture is held."""
_ALPHA_PROBES = 100
_THREADS_A_CORE, _MOST_THREADS, _PIXELS_IN_THREADS = 4, 16, 50_000_000
_MOST_AHEAD, _PIXELS_AHEAD = 32, 30_000_000

Draw = Callable[[int], Image]
"""Gives a picture, scaled down to a longest side."""


class Drawing(NamedTuple):
    time: float
    """When the picture came on."""
    draw: Draw
    unchanged: bool = False
    """Whether it is the one before it again, but for noise."""


class VideoFile:
    """Times are seconds from the first picture. The size is that of the upright picture."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.partial = False
        """Whether the file was found to be cut off or damaged."""
        self.has_sound = self.has_subtitles = False
        self.open_ended = False
        """Whether the file states no length, so that being cut off may go unnoticed."""
        self.kept = KeptPictures()
        self._keyframes: list[float] = []
        self._starts = array("d")
        """When each picture comes on, if unwanted ones may be left out."""
        self._stills = Stills(path) if holds_stills(path) else None
        pixel_aspect, is_avi = 1.0, False
        if self._stills:
            self.rate, self.duration = self._stills.rate, self._stills.duration
            self._keyframes.append(0)
        else:
            with opened(path) as source:
                pixel_aspect = float(source.stream.sample_aspect_ratio or 1)
                is_avi = source.container.format.name == "avi"
                self.rate = source.stream.guessed_rate or Fraction(USUAL_RATE)
                self.has_sound = bool(source.container.streams.audio)
                self.has_subtitles = bool(source.container.streams.subtitles)
                self.open_ended = not source.promised
                self.duration = self._scan(source)
        if self.duration > MAX_HOURS * 3600:
            raise self._too_long()
        starts, self._starts = self._starts, array("d")
        first = next(self._shown_at([0.0]))
        if not (first.interlaced_frame or self.partial):  # a field may be a packet of its own
            self._starts = array("d", sorted(starts))
        # Screen recorders write 32-bit AVI with the fourth byte unused, and so at zero.
        self._display = Display.of(first, pixel_aspect, not (is_avi and self._never_opaque()))
        self.width, self.height = self._display.size(first)

    @property
    def zero(self) -> float:
        """The first picture's time on the file's own clock."""
        return self._keyframes[0]

    def pictures(self, times: Sequence[float], longest_side: int) -> Iterator[tuple[float, Image]]:
        """For each of the ascending times, the picture then on screen, and when it came on."""
        kept = [longest_side == PICTURE_SIDE and time in self.kept for time in times]
        others = [time for time, is_kept in zip(times, kept, strict=True) if not is_kept]
        decoded = self.drawings(others)
        for time, is_kept in zip(times, kept, strict=True):
            if is_kept:
                yield time, self.kept[time]
            else:
                drawing = next(decoded)
                yield drawing.time, drawing.draw(longest_side)
        if others:
            next(decoded, None)  # which closes the file

    def drawings(self, times: Sequence[float], compare: bool = False) -> Iterator[Drawing]:
        """The same pictures, for those who need one in several sizes, or perhaps in none."""
        most = min(_MOST_AHEAD, _PIXELS_AHEAD // max(1, self.width * self.height))
        return ahead(self._drawings(times, compare), most if threads() > 1 else 0)

    def _drawings(self, times: Sequence[float], compare: bool) -> Generator[Drawing]:
        last, stillness = None, Stillness()
        for frame in self._shown_at(times):
            unchanged = frame is last or (compare and stillness.goes_on(frame))
            if frame is not last:
                last, draw = frame, cache(partial(self._draw, frame))
            yield Drawing(round(max(frame.time - self.zero, 0), 3), draw, unchanged)

    def _draw(self, frame: av.VideoFrame, longest_side: int) -> Image:
        try:
            return self._display.draw(frame, longest_side)
        except av.FFmpegError as error:
            raise self._refusal(f"its pictures cannot be converted ({error.strerror})") from error

    def _scan(self, source: Source) -> float:
        """Find the keyframes and whether the file is whole, and return its length."""
        end = end_of_sound = end_of_any = 0.0
        first_shown, may_skip = math.inf, not source.layered
        # In HEVC, a picture that is marked as needed by none may yet be needed by a higher layer.
        is_h264 = source.stream.codec_context.name == "h264"
        for packet, start, stop in source.packets():
            end_of_any = max(end_of_any, stop)
            if packet.stream.type == "audio" and not packet.is_discard:
                end_of_sound = max(end_of_sound, stop)
            if packet.stream is not source.stream:
                continue
            if packet.is_keyframe and (
                not self._keyframes or (may_skip and start > self._keyframes[-1])
            ):
                self._keyframes.append(start)
            # What an edit list trims off either end is decoded, but never shown.
            if not packet.is_discard:
                first_shown, end = min(first_shown, start), max(end, stop)
                if is_h264 and not source.untimed:
                    self._starts.append(start)
            elif self._keyframes and start < first_shown:
                self._keyframes[:] = [max(self._keyframes[-1], stop)]
            if self._keyframes and end - self._keyframes[0] > MAX_HOURS * 3600:
                raise self._too_long()
        if not self._keyframes:
            raise self._refusal("it has no picture that can be decoded")
        self.partial |= source.damaged or source.promised - end_of_any > _MISSING_SECONDS
        if end_of_sound - end > _TRAILING_SECONDS and not self.partial:
            end = end_of_sound
        return round(end - self._keyframes[0], 3)

    def _never_opaque(self) -> bool:
        times = [self.duration * at / _ALPHA_PROBES for at in range(_ALPHA_PROBES)]
        return all(mask and not mask.getbbox() for mask in map(opacity, self._shown_at(times)))

    def _shown_at(self, times: Sequence[float]) -> Iterator[av.VideoFrame]:
        # The half millisecond lets a time that was rounded for storage find its own picture.
        wanted = deque(self._keyframes[0] + time + 0.0005 for time in times)
        shown = None
        for frame in self._stills.frames() if self._stills else self._decode(wanted):
            while wanted and shown is not None and frame.time > wanted[0]:
                wanted.popleft()
                yield shown
            if not wanted:
                return
            shown = frame
        if shown is None:
            raise self._refusal("it has no picture that can be decoded")
        yield from (shown for _ in wanted)

    def _decode(self, wanted: deque[float]) -> Iterator[av.VideoFrame]:
        """Frames in order, leaving out the stretches that the first wanted time does not need."""
        with opened(self.path) as source:
            reached, skipping = 0, False  # how many keyframes have gone by
            stamps: deque[int | None] = deque()
            needed = self._starts and {
                self._starts[max(0, bisect_right(self._starts, time) - 1)] for time in wanted
            }
            for packet, start, _ in source.packets(source.stream):
                # With threads, a fault is reported late, and takes good pictures with it.
                if not (source.decoder.is_open or source.untimed or self.partial):
                    source.decoder.thread_type = "AUTO"
                    source.decoder.thread_count = _decoding_threads(source.stream)
                if packet.is_keyframe:
                    reached = max(1, bisect_right(self._keyframes, start))
                if reached < bisect_right(self._keyframes, wanted[0]):
                    skipping = True
                    continue
                if skipping:
                    source.decoder.flush_buffers()
                    stamps.clear()
                    skipping = False
                if source.untimed:
                    stamps.append(packet.pts)
                if needed:
                    source.decoder.skip_frame = "DEFAULT" if start in needed else "NONREF"
                yield from self._decoded(source, packet, stamps)
            yield from self._decoded(source, None, stamps)

    def _decoded(
        self, source: Source, packet: av.Packet[Any] | None, stamps: deque[int | None]
    ) -> list[av.VideoFrame]:
        """Frames come out in the order of showing, so they take any `stamps` in turn."""
        try:
            frames = source.decoder.decode(packet)
        except av.FFmpegError:
            self.partial = True
            if stamps:
                stamps.pop()
            return []
        for frame in frames:
            frame.time_base = source.stream.time_base
            if stamps:
                frame.pts = stamps.popleft()
        return [frame for frame in frames if frame.pts is not None]

    def _too_long(self) -> InputError:
        return self._refusal(f"it is over the limit of {MAX_HOURS} hours. Split it")

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}.")


def _decoding_threads(stream: av.VideoStream) -> int:
    """They mostly wait for one another's pictures, which may be huge. So a core gets several."""
    most = max(1, _PIXELS_IN_THREADS // max(1, stream.width * stream.height))
    return min(_THREADS_A_CORE * threads(), most, _MOST_THREADS) if threads() > 1 else 1
