"""Score events against known times: `python -m benchmarks.events SOURCE WORK [--clips CLIPS]`.

SOURCE is a video of joined clips, with their times in a JSON file of the same name and their
queries in CLIPS. Or it is a folder of clips whose `references.jsonl` has timed sentences.
"""

import argparse
import json
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path
from statistics import mean

from benchmarks.datasets import clip_file, read_lines
from benchmarks.workbench import Workbench, workbench

_SLACK = 0.5
"""Seconds. A join's stated time is off by up to a few pictures."""
_TELLING = 0.5

Span = tuple[float, float]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--clips", type=Path, help="the folder that the joined clips came from")
    arguments = options.parse_args()
    if arguments.source.is_dir() == bool(arguments.clips):
        options.error("give a folder alone, or a video with --clips")
    with workbench(arguments.work, "events", pictures=True) as bench:
        for stale in bench.list():
            bench.delete(stale.video)
        if arguments.clips:
            print_scenes(bench, arguments.source, arguments.clips)
        else:
            print_overlaps(bench, arguments.source)


def print_scenes(bench: Workbench, joined: Path, clips: Path) -> None:
    scenes = {
        scene["id"]: (scene["start"], scene["end"])
        for scene in json.loads(joined.with_suffix(".json").read_bytes())
    }
    queries = {row["id"]: row["query"] for row in read_lines(clips / "references.jsonl")}

    def scene_of(start: float, end: float) -> str | None:
        name = max(scenes, key=lambda name: _shared(scenes[name], (start, end)))
        begins, ends = scenes[name]
        return name if begins - _SLACK <= start and end <= ends + _SLACK else None

    (video,) = bench.add_clips([joined])
    events = [scene_of(event.start, event.end) for event in bench.events(video)]
    print(f"Scenes with an event: {len({*events} - {None})} of {len(scenes)}")
    print(f"Events within one scene: {mean(map(bool, events)):.0%} of {len(events)}")
    for bar in (bench.settings.min_score, 0):
        firsts = {n: bench.search(queries[n], video=video, limit=1, min_score=bar) for n in scenes}
        right = sum(scene_of(m.start, m.end) == name for name, own in firsts.items() for m in own)
        print(f"Queries that find their scene first, at a least score of {bar:g}: {right}")
    seen = [{scene_of(f.time, f.time) for f in audit.frames} for audit in bench.audit(video)]
    print(f"Entities within one scene: {mean(len(own) == 1 for own in seen):.0%} of {len(seen)}")
    shots = {frame.shot: frame for frame in bench.show(video).frames}.values()
    pairs = [
        (a.scene == b.scene)
        for a, b in combinations(shots, 2)
        if scene_of(a.time, a.time) == scene_of(b.time, b.time)
    ]
    print(f"Pairs of one clip's shots that are taken for one scene: {sum(pairs)} of {len(pairs)}")


def print_overlaps(bench: Workbench, clips: Path) -> None:
    """Even windows are as many as the clip's events, or as its distinct timed sentences."""
    rows = read_lines(clips / "references.jsonl")
    ids = bench.add_clips([clip_file(clips, row["id"]) for row in rows])
    truths = [{(e["start"], min(e["end"], r["duration"])) for e in r["events"]} for r in rows]
    found = [[(event.start, event.end) for event in bench.events(video)] for video in ids]

    def even(counted: Sequence[Sequence[Span] | set[Span]]) -> list[list[Span]]:
        return [
            [(at * width, (at + 1) * width) for at in range(len(own))]
            for row, own in zip(rows, counted, strict=True)
            for width in [row["duration"] / len(own)]
        ]

    print(f"| Spans | Number | Mean best overlap | Sentences met at {_TELLING} |")
    for name, spans in {
        "Reelgraph's events": found,
        "As many even windows": even(found),
        "An even window for each sentence": even(truths),
    }.items():
        best = [
            max(_overlap(true, span) for span in own)
            for truth, own in zip(truths, spans, strict=True)
            for true in truth
        ]
        met = f"{sum(each >= _TELLING for each in best)} of {len(best)}"
        print(f"| {name} | {sum(map(len, spans))} | {mean(best):.2f} | {met} |")


def _shared(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def _overlap(one: Span, other: Span) -> float:
    """Intersection over union."""
    return max(_shared(one, other), 0) / (max(one[1], other[1]) - min(one[0], other[0]))


if __name__ == "__main__":
    main()
