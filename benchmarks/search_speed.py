"""Time search in a small library and a large one: `python -m benchmarks.search_speed FILE WORK`.

Both import the frame captions in FILE, over and over under new names, and one has a hundred times
as many videos. They stay in WORK.
"""

import argparse
import statistics
import time
from itertools import cycle, islice
from pathlib import Path

from benchmarks.datasets import read_lines
from benchmarks.search import translations
from benchmarks.workbench import Workbench, workbench

_GROWTH = 100
_WARM_UP, _TIMED = 10, 30


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--videos", type=int, default=10_000)
    arguments = options.parse_args()
    fewer = arguments.videos // _GROWTH
    captions = [video["frame_captions"] for video in read_lines(arguments.file)]
    queries = [row["en"] for row in translations()][: _WARM_UP + _TIMED]

    with (
        workbench(arguments.work, "small", pictures=False) as small,
        workbench(arguments.work, "large", pictures=False) as large,
    ):
        for bench, size in ((small, fewer), (large, arguments.videos)):
            fill(bench, captions, size)
            bench.models.parser._caches = {}  # type: ignore[attr-defined]
        timings = [(seconds(small, query), seconds(large, query)) for query in queries][_WARM_UP:]
        pages = [seconds_of_page(large, offset) for offset in range(0, arguments.videos, 1000)]
    few, many = (statistics.median(side) for side in zip(*timings, strict=True))
    print(f"{fewer} videos: {few:.2f} s. {arguments.videos}: {many:.2f} s, {many / few:.2f}x")
    print(f"A page of the large library: {statistics.median(pages) / few:.2f}x the small search")


def fill(bench: Workbench, captions: list[list[str]], size: int) -> None:
    stored = {video.name for video in bench.list()}
    if rows := [
        {"video": f"video {at}", "time": time, "caption": caption}
        for at, own in enumerate(islice(cycle(captions), size))
        if f"video {at}" not in stored
        for time, caption in enumerate(own)
    ]:
        bench.add(rows)


def seconds(bench: Workbench, query: str) -> float:
    started = time.perf_counter()
    bench.search(query)
    return time.perf_counter() - started


def seconds_of_page(bench: Workbench, offset: int) -> float:
    started = time.perf_counter()
    bench.covers(offset=offset, limit=24)
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
