"""The long videos that `benchmarks.footage` times. They are made with the `ffmpeg` command."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks import talks
from benchmarks.bounds import repeated
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage

_ROOM = "samples/one-by-one-person-detection.mp4"
_FILM = ("samples/tears-of-steel-battle-clip-medium.webm", "samples/friday.mp4")
_HAND_HELD = [f"charades/clips/{name}.mp4" for name in ("0A8ZT", "0BX9N", "3MSZA", "Z6HSZ")]
_FIXED = (_ROOM, "samples/car-detection.mp4", "samples/bottle-detection.mp4")
_FITTED = "scale=1280:720:force_original_aspect_ratio=decrease,pad=1280:720:-1:-1,setsar=1,fps=25"
_CODECS = ("-c:v", "libx264", "-preset", "veryfast", "-c:a", "aac", "-ar", "44100", "-ac", "2")
_AS_A_CAMERA = ("-b:v", "1M", "-g", "50", "-bf", "0")
_EMPTY_SECONDS = 4
"""For so long nobody is in the room."""


def mixed(data: Path, work: Path) -> Path:
    """Film, hand-held clips, a lecture with slides and fixed cameras, at 720p."""
    if not (target := work / "mixed.mp4").exists():
        sources = [
            *(data / name for name in _FILM),
            *map(footage, ("bikes.mp4", "bigbuckbunny.mp4")),
            *(data / name for name in _HAND_HELD),
            talks.make("lecture", work / "talks").file,
            *(data / name for name in _FIXED),
        ]
        for at, source in enumerate(sources):
            silence = [] if VideoFile(source).has_sound else ["-f", "lavfi", "-i", "anullsrc"]
            part = work / f"part-{at}.mp4"
            ffmpeg("-i", source, *silence, "-vf", _FITTED, "-shortest", *_CODECS, part)
        parts = work / "parts.txt"
        parts.write_text("".join(f"file part-{at}.mp4\n" for at in range(len(sources))))
        ffmpeg("-f", "concat", "-i", parts, "-c", "copy", target)
    return target


def empty_rooms(data: Path, work: Path) -> Iterator[Path]:
    """An hour at 720p, in which the room's own first seconds go round, with noise and a hiss.

    At a camera's bit rate the noise is kept. At x264's default quality most of it is lost.
    """
    few, minute = work / "empty-seconds.mp4", work / "empty-minute.mp4"
    ffmpeg("-i", data / _ROOM, "-t", str(_EMPTY_SECONDS), "-crf", "10", few)
    hiss = ("-f", "lavfi", "-i", "anoisesrc=color=pink:amplitude=0.02:seed=1")
    for name, coding in {"camera": _AS_A_CAMERA, "x264": ()}.items():
        if not (target := work / f"empty-room-{name}.mp4").exists():
            noisy = ("-vf", f"{_FITTED},noise=c0s=4:c0f=t", "-t", "60")
            ffmpeg("-stream_loop", "-1", "-i", few, *hiss, *noisy, *_CODECS, *coding, minute)
            repeated(minute, 60, work).replace(target)
        yield target


def ffmpeg(*arguments: str | Path) -> None:
    subprocess.run(["ffmpeg", "-nostdin", "-y", "-v", "error", *map(str, arguments)], check=True)
