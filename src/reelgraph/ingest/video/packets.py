"""Opening a video file, and its packets on one clock that never jumps."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from reelgraph.errors import InputError
from reelgraph.settings import MAX_PIXELS

USUAL_RATE = 25
_TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}
"""FFmpeg will draw any text file as terminal art."""
_JOINABLE_FORMATS = {"mpegts", "mpeg"}
"""Recordings in these are often joined end to end, each with a clock of its own."""
_STEADY_SECONDS = (-0.5, 10)
"""In those, a packet that is earlier or later than this begins another recording."""
_ALPHA_DECODERS = {"vp8": "libvpx", "vp9": "libvpx-vp9"}
"""WebM keeps transparency in a second stream within the first, which FFmpeg's own decoders drop."""
_CELL_BYTES = (188, 192, 204)
_JOINT_PACKETS = 2
"""At a joint, FFmpeg calls a packet corrupt that is up to this far before the new keyframe."""


class Timed(NamedTuple):
    packet: av.Packet[Any]
    start: float
    stop: float


@dataclass
class Source:
    container: InputContainer
    stream: av.VideoStream
    damaged: bool = False
    """Whether a picture was corrupt, or the file ends too soon."""
    untimed: bool = False
    """Whether the pictures are stamped only in the order of decoding, as in AVI and bare H.264."""
    _since_corrupt: int = 0

    @property
    def promised(self) -> float:
        """The length in the header, where the format has one."""
        return 0 if self._joinable else (self.container.duration or 0) / av.time_base

    @property
    def layered(self) -> bool:
        """Whether each packet also holds a picture's transparency, with keyframes of its own."""
        tags = {name.lower(): value for name, value in self.stream.metadata.items()}
        return tags.get("alpha_mode") == "1" and self.stream.codec_context.name in _ALPHA_DECODERS

    @property
    def sound(self) -> av.AudioStream | None:
        """The sound track that a player would choose."""
        tracks = self.container.streams.audio
        return max(tracks, key=lambda each: Disposition.default in each.disposition, default=None)

    @cached_property
    def decoder(self) -> av.VideoCodecContext:
        decoder = self.stream.codec_context
        if self.layered:
            own = av.CodecContext.create(_ALPHA_DECODERS[decoder.name], "r")
            decoder = cast(av.VideoCodecContext, own)
        decoder.options = {"max_pixels": str(2 * MAX_PIXELS)}  # should the pictures grow midway
        return decoder

    @cached_property
    def _joinable(self) -> bool:
        return self.container.format.name in _JOINABLE_FORMATS

    def packets(self, *streams: Stream) -> Iterator[Timed]:
        """Of these streams, or of all. An hour has a quarter of a million, so no step is slow."""
        coding = self.container.format.name, self.stream.codec_context.name
        self.untimed = coding in (("avi", "h264"), ("avi", "hevc"))
        due: dict[int, int] = {}
        shifts: dict[int, int] = {}
        units = cache(
            lambda index: (self.container.streams[index].time_base or 0).as_integer_ratio()
        )
        earliest, latest = _STEADY_SECONDS
        try:
            for packet in self.container.demux(*streams):
                if not packet.size:
                    continue
                index, length = packet.stream_index, packet.duration or 0
                ticks, per = units(index)
                if not ticks:
                    continue
                if packet.stream is self.stream:
                    self._note_damage(packet)
                    length = length or round(per / ticks / (self.stream.guessed_rate or USUAL_RATE))
                    if packet.pts is None:
                        self.untimed |= index not in due
                        packet.pts = due.get(index, 0) if packet.dts is None else packet.dts
                if packet.pts is None:
                    continue
                stamp = packet.pts if packet.dts is None else packet.dts
                late = stamp - due.get(index, stamp)
                if self._joinable and not earliest <= late * ticks / per <= latest:
                    shifts[index] = shifts.get(index, 0) - late
                due[index] = stamp + length
                packet.pts = start = packet.pts + shifts.get(index, 0)
                yield Timed(packet, start * ticks / per, (start + length) * ticks / per)
        except av.FFmpegError:
            self.damaged = True
        self.damaged |= bool(self._since_corrupt)

    def _note_damage(self, packet: av.Packet[Any]) -> None:
        if packet.is_keyframe and self._joinable:
            self._since_corrupt = 0
        if packet.is_corrupt or self._since_corrupt:
            self._since_corrupt += 1
        self.damaged |= self._since_corrupt > _JOINT_PACKETS


@contextmanager
def opened(path: Path) -> Iterator[Source]:
    # Handed an open file and no protocol, FFmpeg reads no meaning into the name, and a
    # playlist cannot make it open other files or addresses.
    with path.open("rb") as file:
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
                raise InputError(
                    f"{path}: its index is missing or damaged, as when a recording is interrupted."
                ) from error
            raise InputError(f"{path}: it is not a video, or is too damaged to decode.") from error
        with container:
            # A transport stream has no header to promise a length, but comes in equal cells.
            size = os.fstat(file.fileno()).st_size
            cut_off = container.format.name == "mpegts" and all(size % n for n in _CELL_BYTES)
            yield Source(container, _video_stream(container, path), damaged=cut_off)


def _video_stream(container: InputContainer, path: Path) -> av.VideoStream:
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams or container.format.name in _TEXT_FORMATS:
        raise InputError(f"{path}: it has no video.")
    # FFmpeg's choice may be the single, larger picture of a phone's motion photo.
    streams = [each for each in streams if each.frames != 1] or streams
    best = container.streams.best("video")
    stream = next((each for each in streams if each is best), streams[0])
    if stream.codec_context is None:
        raise InputError(f"{path}: FFmpeg has no decoder for its video.")
    check_size(path, stream.width, stream.height)
    return stream


def check_size(path: Path, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{path}: its pictures are {width}x{height}, over the limit of "
            f"{MAX_PIXELS // 10**6} megapixels. Scale it down."
        )
