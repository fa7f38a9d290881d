"""The files that the benchmarks read. benchmarks/README.md describes them."""

import json
from pathlib import Path
from typing import Any


def read_lines(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def read_clips(clips: Path, count: int | None) -> list[dict[str, Any]]:
    """The first rows of `references.jsonl`, each with its clip's `file`."""
    rows = read_lines(clips / "references.jsonl")[:count]
    return [row | {"file": clip_file(clips, row["id"])} for row in rows]


def clip_file(clips: Path, name: str) -> Path:
    return (clips / "clips" / f"{name}.mp4").resolve()
