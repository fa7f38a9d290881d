"""The files that the benchmarks read. benchmarks/README.md describes them."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Any

QUICK_SET = 100
"""Captions from pixels are scored on this many clips, from the top."""


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def captioned_clips(clips: Path, work: Path, count: int | None) -> list[dict[str, Any]]:
    """The first rows of `references.jsonl`, each with the `frames` that `frame_captions` cached."""
    frames = defaultdict(list)
    for row in read_lines(work / "frames.jsonl"):
        frames[row["id"]].append(row)
    videos = read_lines(clips / "references.jsonl")[:count]
    if any(video["id"] not in frames for video in videos):
        raise SystemExit(f"Run `python -m benchmarks.frame_captions {clips} {work}` first.")
    return [v | {"frames": frames[v["id"]], "file": clip_file(clips, v["id"])} for v in videos]


def clip_file(clips: Path, name: str) -> Path:
    return (clips / "clips" / f"{name}.mp4").resolve()
