"""Time long videos, from the command line: `python -m benchmarks.footage DATA WORK`.

The database is running, and each command loads its own models. The baseline's loading is not timed.
"""

import argparse
import shutil
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

from benchmarks import long_videos
from reelgraph import Library
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sound import Sound, mono
from reelgraph.models.answers import Question
from reelgraph.models.roles import Models
from reelgraph.models.transcripts import SAMPLE_RATE, Hints
from reelgraph.settings import Settings

_BATCH_SIZE, _DETECTOR_SIDE, _SOUND_SECONDS = 8, 512, 29
_PARTS = ("mixed", "empty", "batch")
_BATCH = (
    "samples/friday.mp4",
    "screen-text/burned-in-captions.mp4",
    "screen-text/slides.mp4",
    "speech/keyboard.mp4",
    "samples/tears-of-steel-battle-clip-medium.webm",
)
"""Short clips keep more models loaded at once than a long video does."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--timed", type=int, default=24, help="how many of the baseline's frames")
    options.add_argument("--only", choices=_PARTS)
    arguments = options.parse_args()
    data, work, home = arguments.data, arguments.work, arguments.work.resolve() / "footage"
    parts = [arguments.only] if arguments.only else _PARTS
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    with Library(home) as library:
        if not library.db_start().managed:
            raise SystemExit("Unset NEO4J_URI: this would fill that database with test videos.")
        try:
            if "mixed" in parts:
                race_mixed(library, home, long_videos.mixed(data, work), arguments.timed)
            for file in long_videos.empty_rooms(data, work) if "empty" in parts else ():
                race_decoding(library, home, file)
            if "batch" in parts:
                _, memory = ingest(home, *(data / name for name in _BATCH))
                print(f"Peak memory for a batch of spoken clips: {memory / 1e9:.2f} GB")
        finally:
            library.db_stop()


def race_mixed(library: Library, home: Path, file: Path, timed: int) -> None:
    quick, _ = ingest(home, file, "--quick")
    library.delete(file)
    full, memory = ingest(home, file)
    frames = library.show(file).frames
    spared = sum(frame.caption_from is not None for frame in frames)
    print(f"{VideoFile(file).duration:.0f} s of mixed footage took {full:.0f} s.")
    print(f"It has {len(frames)} frames, of which {spared} took a look-alike's caption.")
    print(f"Peak memory, with Neo4j: {memory / 1e9:.2f} GB")
    print(f"A full ingest takes {full / quick:.1f} times as long as --quick, at {quick:.0f} s.")
    plain = plainly(VideoFile(file), timed)
    print(f"transformers takes {plain.total() / full:.1f} times as long:", flush=True)
    for role, seconds in plain.items():
        print(f"| {role} | {seconds:.0f} s |")


def race_decoding(library: Library, home: Path, file: Path) -> None:
    started = time.perf_counter()
    long_videos.ffmpeg("-i", file, "-f", "null", "-")
    decoding = time.perf_counter() - started
    seconds, _ = ingest(home, file)
    frames = len(library.show(file).frames)
    print(
        f"{file.name}: {seconds / decoding:.2f} times FFmpeg's {decoding:.0f} s, {frames} frame(s)",
        flush=True,
    )


def ingest(home: Path, *arguments: Path | str) -> tuple[float, int]:
    """The command's seconds, and the most memory that it and the database held together."""
    command = [sys.executable, "-m", "reelgraph", "--home", home, "ingest", *arguments]
    (database,) = (
        each
        for each in psutil.process_iter(["name", "cmdline"])
        if each.info["name"] == "java" and any(str(home) in part for part in each.info["cmdline"])
    )
    peak, started = 0, time.perf_counter()
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, database)))
            time.sleep(0.1)
    if process.returncode:
        raise SystemExit(process.returncode)
    return time.perf_counter() - started, peak


def plainly(video: VideoFile, timed: int) -> Counter[str]:
    """Each model's seconds for a frame a second and all the sound, from even samples of both."""
    settings = Settings.load(backend="transformers")
    models, seconds = Models(settings), Counter[str]()
    times = [(at + 0.5) * video.duration / timed for at in range(timed)]
    pictures = [picture for _, picture in video.pictures(times, 1280)]
    captions: list[str] = []

    def run(role: str, share: float, job: Callable[[list], object], inputs: list) -> None:
        job(inputs[:1])  # which loads the model
        started = time.perf_counter()
        for start in range(0, len(inputs), _BATCH_SIZE):
            job(inputs[start : start + _BATCH_SIZE])
        seconds[role] = (time.perf_counter() - started) / share

    def caption(own: list) -> None:
        captions.extend(models.captioner.caption([Question([p], settings.prompt) for p in own]))

    def read(own: list) -> None:
        for picture in own:
            models.text_reader.read(picture, models.text_reader.find(picture))

    share = timed / video.duration
    run("captioner", share, caption, pictures)
    run("parser", share, lambda own: parse_captions(own, models.parser), captions[1:])
    run("detector", share, lambda own: models.detector.detect(own, _DETECTOR_SIDE), pictures)
    run("image encoder", share, lambda own: models.image_encoder.encode_pictures(own), pictures)
    run("text reader", share, read, pictures)
    sounds = [
        mono(np.hstack([*Sound(video, SAMPLE_RATE).between(start, start + _SOUND_SECONDS)]))
        for start in ((at + 0.5) * video.duration / 4 for at in range(4))
    ]
    share = len(sounds) * _SOUND_SECONDS / video.duration
    run("transcriber", share, lambda own: models.transcriber.transcribe(own, Hints()), sounds)
    return seconds


if __name__ == "__main__":
    main()
