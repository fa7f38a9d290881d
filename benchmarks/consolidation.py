"""Time the merging of 500 frames and of 5,000: `python -m benchmarks.consolidation FILE WORK`.

The frames are the captions of FILE's videos, over and over: each video a scene, or all of them
one scene, which is the worst case since its graph never stops growing. The small time is the mean
over all ten parts of the large job, so that both meet the garbage collector's rare long pauses.
"""

import argparse
import statistics
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

from benchmarks.datasets import read_lines
from benchmarks.workbench import workbench
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.scene.embedding import Vectors, phrases
from reelgraph.scene.graph import Frame
from reelgraph.scene.scenes import consolidate_scenes

_FEW, _MANY, _RUNS = 500, 5000, 5


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    videos = [row["frame_captions"] for row in read_lines(arguments.file)]
    with workbench(arguments.work, "consolidation", pictures=False) as bench:
        parse_captions([caption for own in videos for caption in own], bench.models.parser)
        graphs = [[p.graph for p in parse_captions(own, bench.models.parser)] for own in videos]
        vectors = bench.models.encoder.encode(phrases(g for own in graphs for g in own))
        threshold = bench.settings.threshold
    shown = ((scene, graph) for scene in count() for graph in graphs[scene % len(graphs)])
    frames = [
        Frame(at, at, at + 1, "", graph=graph, scene=scene)
        for at, (scene, graph) in enumerate(islice(shown, _MANY))
    ]
    for name, own in {
        "A scene for each video": frames,
        "One scene": [replace(frame, scene=0) for frame in frames],
    }.items():
        runs = [[seconds(own, n, vectors, threshold) for n in (_FEW, _MANY)] for _ in range(_RUNS)]
        few, many = map(statistics.median, zip(*runs, strict=True))
        print(f"{name}: {_FEW} frames in {few:.2f} s, {_MANY} in {many:.2f} s, {many / few:.1f}x")


def seconds(
    frames: Sequence[Frame], size: int, vectors: Mapping[str, Vectors], threshold: float
) -> float:
    started = time.perf_counter()
    for at in range(0, len(frames), size):
        consolidate_scenes(frames[at : at + size], vectors, threshold)
    return (time.perf_counter() - started) * size / len(frames)


if __name__ == "__main__":
    main()
