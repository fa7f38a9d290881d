"""Cutting a live stream into MP4 files. Its pictures are copied, and its sound is made AAC.

FFmpeg's segment muxer cannot write each file's own time into it, so the cuts are made here.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer

from reelgraph.errors import InputError
from reelgraph.ingest.stream.segment_files import release_segments, unfinished_segment

_TICK = Fraction(1, 90_000)
_USUAL_STEP = 0.04
_STEADY_SECONDS = (-1, 10)
"""A picture that is earlier or later than this means that the camera's clock has jumped."""
_UNTIMED_FORMATS = {"mpjpeg", "mjpeg", "jpeg_pipe", "h264", "hevc"}
"""FFmpeg makes up their times, at 25 pictures a second."""
_PROBED_SECONDS = 1
"""What FFmpeg read while it examined the stream is handed on within this time."""
_SAMPLE_RATE = 48_000
_SOUND_GAP_SECONDS = 0.2
_MP4 = {
    # Until it is closed the file is in fragments of a second, so that a crash leaves it readable.
    "movflags": "hybrid_fragmented+delay_moov",
    "frag_duration": "1000000",
    "flush_packets": "1",
}


def record(
    source: InputContainer, folder: Path, seconds: float, asked: float, stopped: Callable[[], bool]
) -> Iterator[None]:
    """Yields as each segment begins. `asked` is the time at which the stream was asked for."""
    if not source.streams.video:
        raise InputError("it has no video")
    pictures = source.streams.best("video") or source.streams.video[0]
    sound = next((each for each in source.streams.audio if each.codec_context), None)
    clock, opened = _Clock(source, pictures), time.time()
    segment, begun = None, 0.0
    try:
        for packet in source.demux(*filter(None, (pictures, sound))):
            if stopped():
                return
            if not packet.size:
                continue
            if packet.stream is not pictures:
                if segment:
                    segment.add_sound(packet, clock)
                continue
            decoded, shown = clock.times(packet)
            if packet.is_keyframe and (not segment or shown - segment.zero > seconds - _USUAL_STEP):
                now = time.time()
                start = min(now, asked + decoded) if now - opened < _PROBED_SECONDS else now
                begun = max(start, begun + 0.002)  # names have milliseconds, and must differ
                if segment:
                    ended, segment = segment, None
                    ended.close()
                segment = _Segment(folder, begun, shown, pictures, sound)
                yield
            if segment:
                segment.add_picture(packet, decoded, shown)
    finally:
        if segment:
            segment.close()


class _Clock:
    """Seconds since the first picture. They only go forward, whatever the stream's stamps do."""

    def __init__(self, source: InputContainer, pictures: Any) -> None:
        self._untimed = source.format.name in _UNTIMED_FORMATS
        self._step = float(1 / (pictures.guessed_rate or 1 / _USUAL_STEP))
        self.shift = math.inf
        """What to add to the stream's own time."""
        self.now = -self._step

    def times(self, packet: av.Packet[Any]) -> tuple[float, float]:
        """When a picture is decoded, and when it is shown."""
        decoded, shown = (
            None if stamp is None else float(stamp * (packet.time_base or 0))
            for stamp in (packet.dts, packet.pts)
        )
        if self._untimed:
            decoded = shown = time.monotonic()
        earliest, latest = _STEADY_SECONDS
        own = shown if decoded is None else decoded
        if own is not None and not earliest < own + self.shift - self.now < latest:
            self.shift = self.now + self._step - own
        self.now = max(self.now + 0.001, 0 if decoded is None else decoded + self.shift)
        return self.now, max(self.now, 0 if shown is None else shown + self.shift)


class _Segment:
    def __init__(
        self, folder: Path, start: float, zero: float, pictures: Any, sound: av.AudioStream | None
    ) -> None:
        self.zero = zero
        """The `_Clock`'s time for its first picture."""
        self._folder, self._samples = folder, 0
        when = datetime.fromtimestamp(start, UTC)
        self._file = av.open(str(unfinished_segment(folder, when)), "w", "mp4", options=_MP4)
        # The first keeps only seconds. Two segments with the same bytes would be one video.
        self._file.metadata.update(creation_time=when.isoformat(), comment=when.isoformat())
        try:
            self._pictures = self._file.add_stream_from_template(pictures, opaque=True)
        except ValueError:
            raise InputError(f"MP4 cannot hold its {pictures.codec_context.name} video") from None
        self._pictures.time_base = _TICK
        # Most cameras send G.711, which MP4 cannot hold.
        layout = "mono" if sound and sound.channels == 1 else "stereo"
        self._sound = sound and self._file.add_stream("aac", _SAMPLE_RATE, layout=layout)
        self._resampler = av.AudioResampler("fltp", layout, _SAMPLE_RATE)

    def add_picture(self, packet: av.Packet[Any], decoded: float, shown: float) -> None:
        length = (packet.duration or 0) * (packet.time_base or 0) or _USUAL_STEP
        packet.stream, packet.time_base = self._pictures, _TICK
        packet.dts, packet.pts = (round((at - self.zero) / _TICK) for at in (decoded, shown))
        packet.duration = round(length / _TICK)
        self._file.mux(packet)

    def add_sound(self, packet: av.Packet[Any], clock: _Clock) -> None:
        """Pieces follow one another, except where the stream's stamps show a gap."""
        frames: list[Any] = []
        with suppress(av.InvalidDataError):  # a damaged piece is a gap, and no reason to hang up
            frames = packet.decode()
        for frame in frames:
            at = (frame.time or 0) + clock.shift - self.zero
            latest = clock.now - self.zero + _STEADY_SECONDS[1]
            if self._samples / _SAMPLE_RATE + _SOUND_GAP_SECONDS < at < latest:
                self._samples = round(at * _SAMPLE_RATE)
            frame.pts = None
            for piece in self._resampler.resample(frame):
                piece.pts, piece.time_base = self._samples, Fraction(1, _SAMPLE_RATE)
                self._samples += piece.samples
                self._encode(piece)

    def close(self) -> None:
        with self._file:
            if self._samples:
                self._encode(None)
        release_segments(self._folder)

    def _encode(self, piece: av.AudioFrame | None) -> None:
        if self._sound:
            self._file.mux(self._sound.encode(piece))
