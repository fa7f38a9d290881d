"""A stretch of a video as a file of its own: H.264 and AAC in MP4, which any player opens."""

import heapq
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path

import av

from reelgraph.errors import InputError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sound import Sound

_LONGEST_SIDE = 3840
_FASTEST_RATE = 60
_SAMPLE_RATE = 48_000


def cut(video: VideoFile, start: float, end: float, target: Path) -> None:
    """Encoded again, since a copy of the stream could begin only at a keyframe."""
    rate = min(video.rate, Fraction(_FASTEST_RATE))
    times = [start + float(at / rate) for at in range(max(1, round((end - start) * rate)))]
    scale = min(1, _LONGEST_SIDE / max(video.width, video.height))
    partial = target.with_name(f".{target.name}")
    try:
        with partial.open("wb") as file, av.open(file, "w", format="mp4") as output:
            picture = output.add_stream("libx264", rate=rate, options={"preset": "veryfast"})
            # H.264's usual colour format needs even sides.
            picture.width, picture.height = (
                max(2, round(side * scale) // 2 * 2) for side in (video.width, video.height)
            )
            sound = output.add_stream("aac", _SAMPLE_RATE) if video.has_sound else None

            def pictures() -> Iterator[av.VideoFrame]:
                for at, (_, image) in enumerate(video.pictures(times, _LONGEST_SIDE)):
                    frame = av.VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
                    frame.pts, frame.time_base = at, 1 / rate
                    yield frame

            def sounds() -> Iterator[av.AudioFrame]:
                done = 0
                for samples in Sound(video, _SAMPLE_RATE).between(start, end):
                    frame = av.AudioFrame.from_ndarray(samples.copy(), "fltp", "stereo")
                    frame.pts, frame.rate = done, _SAMPLE_RATE
                    frame.time_base, done = Fraction(1, _SAMPLE_RATE), done + frame.samples
                    yield frame

            for frame in heapq.merge(pictures(), sounds(), key=lambda frame: frame.time or 0):
                if isinstance(frame, av.VideoFrame):
                    output.mux(picture.encode(frame))
                elif sound and isinstance(frame, av.AudioFrame):
                    output.mux(sound.encode(frame))
            output.mux([*picture.encode(), *(sound.encode() if sound else ())])
        partial.replace(target)
    except av.FFmpegError as error:
        raise InputError(f"{video.path}: cannot cut {target}: {error.strerror}.") from error
    finally:
        partial.unlink(missing_ok=True)
