"""Race Reelgraph against the vision model alone: `python -m benchmarks.speed CLIPS`.

The sides take turns at each clip, in processes of their own, and no answer is kept between runs.
"""

import argparse
import multiprocessing
import statistics
import tempfile
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil

from benchmarks import contestants, peak
from benchmarks.datasets import clip_file, read_lines
from reelgraph import Library
from reelgraph.ingest.thumbnails import frame_pictures
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.models.backend import batch_size, description, device, is_tuned
from reelgraph.settings import Settings

_OURS, _PEER, _SERVER = "Reelgraph", "transformers", "llama.cpp"

_contestant: Any = None


class Side:
    """A contestant's process. Its memory includes what it starts, such as the database."""

    def __init__(self, kind: Callable[..., Any], *arguments: Any) -> None:
        self._pool = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))
        self._process = psutil.Process(self._pool.submit(_enter, kind, arguments).result())
        self.peak = 0
        threading.Thread(target=self._watch, daemon=True).start()

    def __call__(self, method: str, *arguments: Any) -> tuple[Any, float]:
        """The answer, and the seconds that it took."""
        return self._pool.submit(_timed, method, arguments).result()

    def _watch(self) -> None:
        while self._process.is_running():
            with suppress(psutil.Error):
                family = [self._process, *self._process.children(recursive=True)]
                self.peak = max(self.peak, sum(each.memory_info().rss for each in family))
            time.sleep(0.25)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clips", type=Path, help="holds references.jsonl and clips/ID.mp4")
    options.add_argument("--videos", type=int, default=10, help="how many, from the top")
    options.add_argument("--server", metavar="URL", help="llama.cpp's, ending in /v1")
    arguments = options.parse_args()
    *videos, first = read_lines(arguments.clips / "references.jsonl")[: arguments.videos + 1]
    files = [clip_file(arguments.clips, video["id"]) for video in (first, *videos)]
    settings = Settings.load()
    if settings.neo4j_uri:
        raise SystemExit("Unset NEO4J_URI: this would fill that database with test videos.")
    print(description("captioner", settings))
    with tempfile.TemporaryDirectory() as home, Library(home) as library:
        library.prepare()
        sides = {_OURS: Side(contestants.Reelgraph, Path(home))}
        sides[_PEER] = Side(contestants.Transformers)
        if arguments.server:
            sides[_SERVER] = Side(contestants.Server, arguments.server)
        try:
            captions = race_videos(sides, files)
            race_frames(sides, files, settings)
        finally:
            library.db_stop()
    from benchmarks.scoring import print_scores

    print_scores(captions, [video["references"] for video in videos], [_OURS])


def race_videos(sides: dict[str, Side], files: Sequence[Path]) -> dict[str, list[str]]:
    """The first file only warms each side up."""
    runs = defaultdict(list)
    for at, file in enumerate(files):
        runs[_OURS].append(sides[_OURS]("video", file))
        (_, count), _ = runs[_OURS][-1]
        runs[f"{_PEER}, a frame a second"].append(sides[_PEER]("video", file))
        for name in [*sides][1:]:
            runs[f"{name}, as many frames"].append(sides[name]("video", file, count))
        if at == 0:
            sides[_OURS]("stages")
    ours = sum(seconds for _, seconds in runs[_OURS][1:])
    print("| Video to caption | Seconds | Times Reelgraph's | Frames | Frames a second |")
    for name, (_, *own) in runs.items():
        seconds, frames = sum(s for _, s in own), sum(count for (_, count), _ in own)
        cells = (seconds / len(own), seconds / ours, frames / len(own), frames / seconds)
        print(f"| {name} |", " | ".join(f"{cell:.2f}" for cell in cells), "|")
    minutes = sum(VideoFile(file).duration for file in files[1:]) / 60
    print(f"Reelgraph takes {ours / minutes:.1f} minutes for an hour of such clips.")
    stages = Counter(sides[_OURS]("stages")[0])
    for stage, seconds in stages.items():
        print(f"| {stage} | {seconds / len(files[1:]):.2f} s | {seconds / stages.total():.1%} |")
    graph = sum(stages[stage] for stage in contestants.GRAPH_STAGES) / stages.total()
    print(f"{', '.join(contestants.GRAPH_STAGES)}: {graph:.1%}")
    for name in (_OURS, _PEER):
        print(f"Peak memory of {name}: {sides[name].peak / 1e9:.2f} GB")
    return {name: [text for (text, _), _ in own[1:]] for name, own in runs.items()}


def race_frames(sides: dict[str, Side], files: Sequence[Path], settings: Settings) -> None:
    videos = [VideoFile(file) for file in files]
    pictures = cycle(
        picture
        for video in videos
        for picture in frame_pictures(video, [f.time for f in sample(video, settings).frames])
    )
    size, on_cpu = batch_size(settings), device(settings) == "cpu"
    if not on_cpu:  # until its decoding is compiled
        from reelgraph.models.torch.batching import ROWS_BEFORE_COMPILING

        sides[_OURS]("frames", [*islice(pictures, ROWS_BEFORE_COMPILING + 3 * size)])
    floats, integers = peak.peaks() if is_tuned("captioner", settings) else (0, 0)
    if floats:
        print(f"Peaks: {floats / 1e9:.0f} GFLOPS in float32, {integers / 1e9:.0f} GOPS in 8 bits")
    print(
        "| Frame captions | Seconds a frame | Times Reelgraph's | Frames a second | Of the peak |"
    )
    for count, rounds in ((1, len(files)), (size, 1 + len(files) // 4)):
        times = defaultdict(list)
        for _ in range(rounds):
            batch = [*islice(pictures, count)]
            for name, side in sides.items():
                times[name].append(side("frames", batch)[1] / count)
        means = {name: statistics.mean(own) for name, own in times.items()}
        for name, mean in means.items():
            rate = floats if name == _PEER else integers
            share = (
                f"{peak.least_seconds(floats, rate, name == _OURS) / mean:.0%}" if floats else ""
            )
            cells = f"{mean:.3f} | {mean / means[_OURS]:.2f} | {1 / mean:.2f} | {share}"
            print(f"| {name}, {count} at once | {cells} |", flush=True)


def _enter(kind: Callable[..., Any], arguments: Sequence[Any]) -> int:
    global _contestant
    _contestant = kind(*arguments)
    return psutil.Process().pid


def _timed(method: str, arguments: Sequence[Any]) -> tuple[Any, float]:
    started = time.perf_counter()
    return getattr(_contestant, method)(*arguments), time.perf_counter() - started


if __name__ == "__main__":
    main()
