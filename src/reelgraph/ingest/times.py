"""A time in a video, as people write it."""

import re
from typing import Any

from reelgraph.settings import MAX_HOURS

_MAX_SECONDS = MAX_HOURS * 3600
_TIME = re.compile(
    r"(?:(?:(\d{1,4}):)?(\d{1,6}):(?=[0-5]\d\b))?"  # hours and minutes
    r"((?:\d{1,20}(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?) ?s?"
)


def seconds_in(value: Any) -> float:
    """From `12.5`, `12,5`, `00:12.5` or `00:00:12,500`."""
    if isinstance(value, str) and re.fullmatch(r"[1-9]\d{0,2},\d{3}", value.strip()):
        raise ValueError(
            f"the comma in the time {value!r} could mark decimals or thousands. Use a point or none"
        )
    if isinstance(value, str) and (found := _TIME.fullmatch(value.strip())):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
        value = 3600 * hours + 60 * minutes + seconds
    if type(value) not in (int, float) or not 0 <= value <= _MAX_SECONDS:
        raise ValueError(
            f"the time {value!r:.40} is not from 0 to {_MAX_SECONDS:,} seconds, "
            "written as 12.5 or 00:00:12.500"
        )
    return round(float(value), 3)
