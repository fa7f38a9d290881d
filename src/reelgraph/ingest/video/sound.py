"""A video's sound, on the pictures' clock."""

import math
from collections.abc import Iterable, Iterator

import av
import numpy as np
from numpy.typing import NDArray

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.packets import opened

Samples = NDArray[np.float32]

_ADRIFT_SECONDS = 0.1
"""Sound that is further than this from where its timestamps put it is moved there."""


class Sound:
    """The default sound track, mixed down to stereo."""

    def __init__(self, video: VideoFile, rate: int) -> None:
        self._video, self._rate = video, rate
        self.damaged = False
        """Whether some of what was asked for could not be decoded."""

    def between(self, start: float, end: float) -> Iterator[Samples]:
        """Short pieces of two rows, end to end from `start`. Any gap is filled with silence."""
        done, total = 0, round((end - start) * self._rate)
        for time, samples in self._decoded(start, end):
            late = round((time - start) * self._rate) - done
            if done == 0 or abs(late) > _ADRIFT_SECONDS * self._rate:
                for at in range(0, late, self._rate):
                    yield np.zeros((2, min(self._rate, late - at)), np.float32)
                samples, done = samples[:, max(0, -late) :], done + max(0, late)
            if (samples := samples[:, : max(0, total - done)]).size:
                yield samples
                done += samples.shape[1]

    def _decoded(self, start: float, end: float) -> Iterator[tuple[float, Samples]]:
        form = None
        for time, frame in _gathered(self._frames(start, end)):
            try:
                if form != (form := _form(frame)):
                    resampler = av.AudioResampler("fltp", "stereo", self._rate)
                for piece in resampler.resample(frame):
                    yield time, _finite(piece.to_ndarray())
                    time += piece.samples / self._rate
            except av.FFmpegError:
                self.damaged = True

    def _frames(self, start: float, end: float) -> Iterator[tuple[float, av.AudioFrame]]:
        if not self._video.has_sound:
            return
        with opened(self._video.path) as source:
            track, zero = source.sound, self._video.zero
            if track is None or track.codec_context is None:
                self.damaged = True
                return
            for packet, begins, stops in source.packets(track):
                if stops - zero < start - 1:
                    continue
                if (time := begins - zero) >= end:
                    return
                try:
                    for frame in track.decode(packet):
                        yield time, frame
                        time += frame.samples / frame.rate
                except av.FFmpegError:
                    self.damaged = True


def _gathered(
    frames: Iterable[tuple[float, av.AudioFrame]],
) -> Iterator[tuple[float, av.AudioFrame]]:
    """Those that follow on, joined into longer ones. Resampling many small ones is slow."""
    held, since, form = av.AudioFifo(), 0.0, None
    for time, frame in frames:
        late = time - since - held.samples / frame.rate
        changed = form != (form := _form(frame))
        if changed or abs(late) > _ADRIFT_SECONDS / 2 or held.samples >= frame.rate:
            if whole := held.read():
                yield since, whole
            held, since = av.AudioFifo(), time
        frame.pts = None
        held.write(frame)
    if whole := held.read():
        yield since, whole


def _form(frame: av.AudioFrame) -> tuple[str, str, int]:
    """A broadcast goes from stereo to 5.1 and back within one track."""
    return frame.format.name, frame.layout.name, frame.rate


def mono(stereo: Samples) -> Samples:
    """The two sides' mean, or the louder side where the other is dead or would cancel it."""
    mixed, (left, right) = stereo.mean(axis=0), stereo
    louder = left if _level(left) >= _level(right) else right
    return np.asarray(mixed if _level(mixed) > 0.55 * _level(louder) else louder)


def _level(samples: Samples) -> float:
    return math.sqrt(samples @ samples)


def _finite(samples: NDArray[np.generic]) -> Samples:
    return np.nan_to_num(samples.astype(np.float32, copy=False)).clip(-4, 4)
