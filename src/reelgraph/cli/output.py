"""Results on standard output. Names and captions stay text: no markup and no terminal codes."""

import dataclasses
import json
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from rich.cells import cell_len

from reelgraph.results import Video

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_WIDEST_PADDING = 60


def harmless(text: str) -> str:
    return _CONTROL.sub("\N{REPLACEMENT CHARACTER}", text)


def as_json_text(result: Any) -> str:
    return json.dumps(result, default=dataclasses.asdict, indent=2)


def print_json(result: Any) -> None:
    print(as_json_text(result))


def print_table(header: Sequence[str], rows: Iterable[Sequence[Any]], indent: str = "") -> None:
    """Aligned columns that never wrap or cut a cell, so each row is one line for `grep`."""
    lines = [[cell(value) for value in row] for row in [*([header] if header else []), *rows]]
    widths = [
        min(max(map(cell_len, column)), _WIDEST_PADDING) for column in zip(*lines, strict=True)
    ]
    for line in lines:
        padded = (
            text + " " * (width - cell_len(text)) for text, width in zip(line, widths, strict=True)
        )
        print(indent + "  ".join(padded).rstrip())


def print_videos(videos: Iterable[Video]) -> None:
    rows = [
        (
            v.video,
            v.version,
            length(v),
            v.recorded_at and v.recorded_at[:16].replace("T", " "),
            v.added_at and f"{datetime.fromisoformat(v.added_at).astimezone():%Y-%m-%d}",
            v.name,
            "  ".join(filter(None, [", ".join(v.tags), _lack_of_file(v)])),
        )
        for v in videos
    ]
    print_table(("video", "version", "duration", "recorded", "added", "name", "tags"), rows)


def _lack_of_file(video: Video) -> str:
    return "missing" if video.missing else "" if video.path else "no file"


def cell(value: Any) -> str:
    if value is None:
        return "-"
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return harmless(re.sub(r"[\t\r\n]", " ", text))


def clock(time: float) -> str:
    """As a player shows it: 1:05, or 2:01:05."""
    minutes, rest = divmod(round(time), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )


def length(video: Video) -> str:
    return "still" if video.still else seconds(video.duration)


def seconds(time: float) -> str:
    return f"{time:.2f} s"
