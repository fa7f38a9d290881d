"""Time and memory at ten times the usual size: `python -m benchmarks.growth VIDEO_FILE FILE WORK`.

Long videos are VIDEO_FILE over and over, and their captions come from the frame captions in FILE.
No vision model runs: its cost is the same for every frame. It needs Linux, for the peak memory.
"""

import argparse
import re
import shutil
import time
from collections.abc import Callable
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import av

from benchmarks.datasets import read_lines
from benchmarks.workbench import Workbench, workbench
from reelgraph.ingest.video.file import VideoFile

_TENFOLD = (1, 10)
_MINUTES, _FRAMES, _VIDEOS, _VERSIONS = 6, 50, 20, 3

Job = Callable[[], object]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    for name in ("video", "file", "work"):
        options.add_argument(name, type=Path)
    arguments = options.parse_args()
    work = arguments.work
    captions = [text for row in read_lines(arguments.file)[:50] for text in row["frame_captions"]]

    shutil.rmtree(work / "growth", ignore_errors=True)
    with workbench(
        work, "growth", pictures=False, image_encoder="none", extract="captions"
    ) as bench:
        told = cycle(captions)
        bench.caption_with(lambda pictures: [next(told) for _ in pictures])
        bench.add_clips([arguments.video])
        bench.delete(arguments.video)
        bench.add(rows("warm", captions, len(captions)))
        bench.backup(work / "growth.zip")
        bench.delete("warm")
        bench.restore(work / "growth.zip")
        bench.delete("warm")
        small, large = (measured(bench, arguments.video, captions, scale) for scale in _TENFOLD)
    for name, (seconds, memory) in small.items():
        slower, larger = large[name][0] / seconds, large[name][1] / memory
        print(f"| {name} | {slower:.1f} | {larger:.2f} | {seconds:.1f} s, {memory / 1e6:.1f} GB |")


def measured(
    bench: Workbench, clip: Path, captions: list[str], scale: int
) -> dict[str, tuple[float, int]]:
    long, backup = bench.work / "repeated.mkv", bench.work / "growth.zip"
    repeat(clip, long, 60 * _MINUTES * scale)
    videos = [
        row for at in range(_VIDEOS * scale) for row in rows(f"video {at}", captions[at % 99 :], 4)
    ]
    thresholds = [0.8 + at / 1000 for at in range(_VERSIONS * scale)]
    jobs: dict[str, Job] = {
        f"Ingest a video of {_MINUTES} minutes": partial(bench.add_clips, [long]),
        "Write its paragraph": partial(bench.caption, long, paragraph=True),
        "Export it": partial(bench.export, long, "graphml"),
        "Remove it": partial(bench.delete, long),
        f"Import a video of {_FRAMES} frames": partial(
            bench.add, rows("long", captions, _FRAMES * scale), ahead=False
        ),
        "Caption it": partial(bench.caption, "long"),
        "Audit it": partial(bench.audit, "long"),
        "Delete it": partial(bench.delete, "long"),
        f"Import {_VIDEOS} videos": partial(bench.add, videos, ahead=False),
        "List them": bench.list,
        "Back them up": partial(bench.backup, backup),
        "Delete them": lambda: [bench.delete(video.video) for video in bench.list()],
        "Restore them": partial(bench.restore, backup),
        f"Make {_VERSIONS} versions": lambda: [
            bench.consolidate("video 0", threshold=each) for each in thresholds
        ],
        "Prune them": partial(bench.prune, "video 0"),
    }
    figures = {name: cost(job) for name, job in jobs.items()}
    jobs["Delete them"]()
    return figures


def cost(job: Job) -> tuple[float, int]:
    """Seconds, and this process's peak memory meanwhile. Neo4j's heap has a fixed ceiling."""
    Path("/proc/self/clear_refs").write_text("5")
    started = time.perf_counter()
    job()
    seconds = time.perf_counter() - started
    return seconds, int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def rows(name: str, captions: list[str], count: int) -> list[dict[str, object]]:
    texts = islice(cycle(captions), count)
    return [{"video": name, "time": at, "caption": text} for at, text in enumerate(texts)]


def repeat(clip: Path, target: Path, seconds: int) -> None:
    length = VideoFile(clip).duration
    with av.open(str(clip)) as first, av.open(str(target), "w") as output:
        stream = output.add_stream_from_template(first.streams.video[0])
        for turn in range(round(seconds / length)):
            with av.open(str(clip)) as source:
                for packet in source.demux(video=0):
                    if packet.size:
                        shift = round(turn * length / packet.time_base)
                        packet.pts, packet.dts = packet.pts + shift, packet.dts + shift
                        packet.stream = stream
                        output.mux(packet)


if __name__ == "__main__":
    main()
