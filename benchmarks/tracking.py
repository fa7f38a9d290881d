"""Score people's tracks against labelled ones: `python -m benchmarks.tracking SEQUENCES WORK`.

Each video is ingested with the default settings, and its MOTChallenge export is scored at every
picture. Thresholds were fitted on each one's first half, so the second halves are held out.
"""

import argparse
import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

import motmetrics
import numpy as np

from benchmarks.datasets import read_lines
from benchmarks.workbench import workbench
from reelgraph.ingest.video.file import VideoFile
from reelgraph.scene import geometry

_PEOPLE = """
MATCH (:Video {id: $video})-[:CURRENT]->()-[:HAS_ENTITY]->(e:Entity {kind: 'person'})
RETURN count(e) AS people
"""

Boxes = dict[int, dict[int, Any]]
"""For each picture's number, each person's box."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("sequences", type=Path, help="holds NAME.mp4 and NAME.jsonl")
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    files, scores = sorted(arguments.sequences.glob("*.mp4")), []
    print("| Sequence | IDF1 | Its first half | Its second half | Entities | True | Frames |")
    with workbench(arguments.work, "tracking", pictures=True) as bench:
        for file, video in zip(files, bench.add_anew(files), strict=True):
            truth, found = labelled(file), exported(bench.export(video, "mot"), VideoFile(file))
            half = (max(truth) + 1) // 2
            spans = range(max(truth) + 1), range(half), range(half, max(truth) + 1)
            scores.append([idf1(truth, found, span) for span in spans])
            cells = [
                *(f"{score:.1f}" for score in scores[-1]),
                bench.cypher(_PEOPLE, {"video": video})[0]["people"],
                len({person for people in truth.values() for person in people}),
                len(bench.show(video).frames),
            ]
            print(f"| {file.stem} |", " | ".join(map(str, cells)), "|")
    print("| Mean |", " | ".join(f"{fmean(own):.1f}" for own in zip(*scores, strict=True)), "|")


def labelled(file: Path) -> Boxes:
    """Everyone counts, however hidden."""
    rate, boxes = VideoFile(file).rate, defaultdict(dict)
    for row in read_lines(file.with_suffix(".jsonl")):
        boxes[round(row["time"] * rate)][row["person"]] = row["box"]
    return boxes


def exported(text: str, video: VideoFile) -> Boxes:
    boxes = defaultdict(dict)
    for line in text.splitlines():
        frame, person, left, top, width, height = map(float, line.split(",")[:6])
        corners = np.array([left, top, left + width, top + height]) - 1
        boxes[int(frame) - 1][int(person)] = corners / ([video.width, video.height] * 2)
    return boxes


def idf1(truth: Boxes, found: Boxes, pictures: Iterable[int]) -> float:
    """By motmetrics, with a match at an overlap of 0.5."""
    events = motmetrics.MOTAccumulator(auto_id=True)
    for true, own in ((truth.get(at, {}), found.get(at, {})) for at in pictures):
        overlaps = geometry.overlaps([*true.values()], [*own.values()])
        events.update([*true], [*own], np.where(overlaps >= 0.5, 1 - overlaps, math.nan))
    return 100 * float(motmetrics.metrics.create().compute(events, ["idf1"])["idf1"].iloc[0])


if __name__ == "__main__":
    main()
