"""Pictures from a video file, by timestamp.

Headers lie about length and rate, and seeking is unreliable in streams and unfinished
recordings. So the file's packets are read in order, which is cheap, and only the stretches from a
keyframe to a wanted time are decoded.
"""

from __future__ import annotations

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import av
from av.container import InputContainer
from av.stream import Disposition
from av.video.reformatter import Interpolation
from PIL.Image import Image, fromarray

from reelgraph.errors import InputError
from reelgraph.ingest import hdr

_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}
"""FFmpeg will draw any text file as terminal art."""
_SCALING = Interpolation.AREA
_USUAL_RATE = 25
_MISSING_SECONDS = 1.0
"""How far a whole file may fall short of the length in its header."""


class VideoFile:
    """Times are seconds from the first picture. The size is that of the upright picture."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.partial = False
        """Whether the file was found to be cut off or damaged."""
        self._keyframes: list[float] = []
        self._pixel_aspect = 1.0
        self.rate = Fraction(_USUAL_RATE)
        self.has_sound = False
        self.duration = self._scan()
        first = next(self._shown_at([0.0]))
        self.width, self.height = self._stored_size(first)
        if first.rotation % 180 == 90:
            self.width, self.height = self.height, self.width

    def pictures(self, times: Sequence[float], longest_side: int) -> Iterator[tuple[float, Image]]:
        """For each of the ascending times, the picture then on screen, and when it came on."""
        for frame in self._shown_at(times):
            yield round(max(frame.time - self._keyframes[0], 0), 3), self._draw(frame, longest_side)

    def sounds(self, start: float, end: float, rate: int) -> Iterator[av.AudioFrame]:
        """The first sound track between two times, in stereo, timed from `start`."""
        if not self.has_sound:
            return
        zero, samples = self._keyframes[0] + start, None
        resampler = av.AudioResampler("fltp", "stereo", rate)
        with self._open() as (container, stream):
            for packet, begins, stops in self._packets(container, stream):
                if packet.stream is not container.streams.audio[0] or stops <= zero:
                    continue
                if begins >= zero + end - start:
                    return
                for decoded in container.streams.audio[0].decode(packet):
                    for frame in resampler.resample(decoded):
                        samples = (
                            max(0, round((begins - zero) * rate)) if samples is None else samples
                        )
                        frame.pts, frame.time_base = samples, Fraction(1, rate)
                        samples += frame.samples
                        yield frame

    def _scan(self) -> float:
        """Find the keyframes and whether the file is whole, and return the pictures' length."""
        end = end_of_any = 0.0
        with self._open() as (container, stream):
            self._pixel_aspect = float(stream.sample_aspect_ratio or 1)
            self.rate = stream.guessed_rate or self.rate
            self.has_sound = bool(container.streams.audio)
            for packet, start, stop in self._packets(container, stream):
                end_of_any = max(end_of_any, stop)
                if packet.stream is not stream:
                    continue
                self.partial |= packet.is_corrupt
                if packet.is_keyframe and (not self._keyframes or start > self._keyframes[-1]):
                    self._keyframes.append(start)
                if packet.is_discard and self._keyframes:
                    # Trimmed off by an edit list: decoded, but never shown.
                    self._keyframes[:] = [max(self._keyframes[-1], stop)]
                end = max(end, stop)
            promised = (container.duration or 0) / av.time_base
        if not self._keyframes:
            raise self._refusal("it has no picture that can be decoded")
        self.partial |= promised - end_of_any > _MISSING_SECONDS
        return round(end - self._keyframes[0], 3)

    def _shown_at(self, times: Sequence[float]) -> Iterator[av.VideoFrame]:
        # The half millisecond lets a time that was rounded for storage find its own picture.
        wanted = deque(self._keyframes[0] + time + 0.0005 for time in times)
        shown = None
        for frame in self._decode(wanted):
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
        with self._open() as (container, stream):
            reached, skipping = 0, False  # how many keyframes have gone by
            for packet, start, _ in self._packets(container, stream):
                if packet.stream is not stream:
                    continue
                if packet.is_keyframe:
                    reached = max(1, bisect_right(self._keyframes, start))
                if reached < bisect_right(self._keyframes, wanted[0]):
                    skipping = True
                    continue
                if skipping:
                    stream.codec_context.flush_buffers()
                    skipping = False
                yield from self._decoded(stream, packet)
            yield from self._decoded(stream, None)

    def _decoded(
        self, stream: av.VideoStream, packet: av.Packet[Any] | None
    ) -> list[av.VideoFrame]:
        try:
            frames = stream.codec_context.decode(packet)
        except av.FFmpegError:
            self.partial = True
            return []
        for frame in frames:
            frame.time_base = stream.time_base
        return [frame for frame in frames if frame.pts is not None]

    def _packets(
        self, container: InputContainer, stream: av.VideoStream
    ) -> Iterator[tuple[av.Packet[Any], float, float]]:
        """Every stream's packets, each with the times at which it starts and stops."""
        clock = 0
        try:
            for packet in container.demux():
                if not packet.size or not packet.time_base:
                    continue
                length = packet.duration or 0
                if packet.stream is stream:
                    length = length or round(
                        1 / (stream.guessed_rate or _USUAL_RATE) / packet.time_base
                    )
                    if packet.pts is None:  # a bare H.264 stream has no timestamps at all
                        packet.pts = clock if packet.dts is None else packet.dts
                    clock = packet.pts + length
                if packet.pts is not None:
                    start, stop = (packet.time_base * t for t in (packet.pts, packet.pts + length))
                    yield packet, float(start), float(stop)
        except av.FFmpegError:
            self.partial = True

    @contextmanager
    def _open(self) -> Iterator[tuple[InputContainer, av.VideoStream]]:
        # Handed an open file and no protocol, FFmpeg reads no meaning into the name, and a
        # playlist cannot make it open other files or addresses.
        with self.path.open("rb") as file:
            try:
                container = av.open(
                    file,
                    "r",
                    container_options={"protocol_whitelist": "none"},
                    metadata_errors="replace",
                )
            except (av.FFmpegError, OSError) as error:
                file.seek(4)
                if file.read(4) == b"ftyp":
                    raise self._refusal(
                        "its index is missing or damaged, as when a recording is interrupted"
                    ) from error
                raise self._refusal("it is not a video, or is too damaged to decode") from error
            with container:
                streams = [
                    stream
                    for stream in container.streams.video
                    if not stream.disposition & Disposition.attached_pic
                ]
                if not streams or container.format.name in _TEXT_FORMATS:
                    raise self._refusal("it has no video")
                best = container.streams.best("video")
                stream = next((each for each in streams if each is best), streams[0])
                if stream.codec_context is None:
                    raise self._refusal("FFmpeg has no decoder for its video")
                yield container, stream

    def _draw(self, frame: av.VideoFrame, longest_side: int) -> Image:
        width, height = self._stored_size(frame)
        scale = min(1, longest_side / max(width, height))
        size = max(1, round(width * scale)), max(1, round(height * scale))
        try:
            if frame.color_trc in hdr.CURVES:
                deep = frame.reformat(*size, "rgb48le", interpolation=_SCALING).to_ndarray()
                picture = hdr.tone_map(deep.astype(float) / 0xFFFF, frame.color_trc)
            else:
                picture = fromarray(
                    frame.reformat(*size, "rgb24", interpolation=_SCALING).to_ndarray()
                )
        except av.FFmpegError as error:
            raise self._refusal(f"its pictures cannot be converted ({error.strerror})") from error
        return picture.rotate(frame.rotation, expand=True)

    def _stored_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        """In square pixels, before rotation."""
        return round(frame.width * self._pixel_aspect), frame.height

    def _refusal(self, cause: str) -> InputError:
        return InputError(f"{self.path}: {cause}.")
