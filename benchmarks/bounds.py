"""Peak memory in the objects' worst cases: `python -m benchmarks.bounds VIDEO PERSON WORK`.

VIDEO is from a fixed camera, and is repeated up to an hour. PERSON is a picture of someone
standing, of which a crowd is made. Each job runs as a command of its own, with no captioner.
"""

import argparse
import json
import math
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import av
import numpy as np
from PIL import Image

from reelgraph import Library
from reelgraph.ingest.video.file import VideoFile

_SIZE, _RATE = (1280, 720), 5


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("video", "person", "work"):
        options.add_argument(name, type=Path)
    arguments = options.parse_args()
    video, home = VideoFile(arguments.video), arguments.work / "bounds"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir(parents=True)
    _, room = next(video.pictures([0], max(_SIZE)))
    person = Image.open(arguments.person).convert("RGB").resize((56, 68))
    jobs = {
        "The fixed camera, once": arguments.video,
        "The same for an hour": repeated(arguments.video, math.ceil(3600 / video.duration), home),
        "Ten minutes of its first picture": drawn(home / "empty.mp4", 600, lambda _: room),
        "A crowd of 200, for 20 s": drawn(home / "crowd.mp4", 20, lambda t: crowd(person, t)),
    }
    print("| Video | Peak memory | Frames | Entities | Tracks | Boxes a track |")
    with Library(home) as library:
        library.db_start()
        first = None
        for name, file in jobs.items():
            stored, peak = ingested(file, home, "--extract", "objects")
            first = first or peak
            shown, tracks = library.show(stored), library.tracks(stored)
            boxes = sum(len(track.boxes) for track in tracks) / (len(tracks) or 1)
            cells = [f"{peak / first:.2f}"]
            cells += map(str, (len(shown.frames), len(shown.entities), len(tracks), round(boxes)))
            print(f"| {name} |", " | ".join(cells), "|", flush=True)
        print(f"The first took {first / 1e6:.1f} GB, without Neo4j.")
        library.db_stop()


def ingested(file: Path, home: Path, *options: str) -> tuple[str, int]:
    """The video's id, and the command's peak memory in kilobytes."""
    command = [sys.executable, "-m", "reelgraph", "--home", home, "ingest", file, "--json"]
    with subprocess.Popen([*command, *options], stdout=subprocess.PIPE) as process:
        (outcome,) = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    if outcome["error"]:
        raise SystemExit(outcome["error"])
    return outcome["video"], usage.ru_maxrss


def repeated(source: Path, count: int, folder: Path) -> Path:
    """Its packets, copied again and again."""
    target, length = folder / f"repeated-{count}.mp4", VideoFile(source).duration
    with av.open(str(target), "w") as output:
        with av.open(str(source)) as file:
            streams = [output.add_stream_from_template(each) for each in file.streams]
        for turn in range(count):
            with av.open(str(source)) as file:
                for packet in (each for each in file.demux() if each.size and each.pts >= 0):
                    shift = round(turn * length / packet.time_base)
                    packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                    packet.stream = streams[packet.stream.index]
                    output.mux(packet)
    return target


def drawn(target: Path, seconds: int, draw: Callable[[float], Image.Image]) -> Path:
    with av.open(str(target), "w") as file:
        stream = file.add_stream("libx264", rate=_RATE, options={"preset": "veryfast"})
        stream.width, stream.height = draw(0).size
        for at in range(seconds * _RATE):
            file.mux(stream.encode(av.VideoFrame.from_image(draw(at / _RATE))))
        file.mux(stream.encode())
    return target


def crowd(person: Image.Image, seconds: float) -> Image.Image:
    """Ten rows of twenty, which walk in turn to the left and to the right."""
    picture = Image.new("RGB", _SIZE, "grey")
    for row, column in np.ndindex(10, 20):
        left = (64 * column + (-1) ** row * round(12 * seconds)) % _SIZE[0]
        picture.paste(person, (left, 72 * row))
    return picture


if __name__ == "__main__":
    main()
