"""Counting a crowd at one time, when some of it is hidden behind the rest."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from reelgraph.graphstore import tracks
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Track
from reelgraph.scene.boxes import Box
from reelgraph.scene.occlusion import hidden
from reelgraph.scene.paths import box_at
from reelgraph.scene.sightings import Sighting, headcount
from reelgraph.scene.text.questions import Form

CROWD = 5
"""So many at once hide one another, and their count is often off by one or two."""
_MOST_TIMES = 200


def in_plain_sight(inquiry: Inquiry, seen: Sequence[Sighting]) -> tuple[list[Sighting], int] | None:
    """Those who can be seen at the instant asked about, or when most can, and how many are hidden.

    None unless the question is about one time in one video, when a crowd hides some of itself.
    """
    if not inquiry.within:
        return None
    (video, version), period = inquiry.within, inquiry.reading.period
    if period and period.start == period.end:
        times = [period.start.within(video.duration)]
    elif inquiry.reading.form is Form.MOST_AT_ONCE:
        changes = sorted({time for each in seen for time in (each.start, each.end)})
        times = [round((one + other) / 2, 3) for one, other in pairwise(changes)]
    else:
        return None
    present = {time: [each for each in seen if each.start <= time <= each.end] for time in times}
    times = sorted(times, key=lambda time: -headcount(present[time]))[:_MOST_TIMES]
    if not times or headcount(present[times[0]]) < CROWD:
        return None
    followed = tracks.shown(inquiry.database, version.id)

    def at(time: float) -> tuple[list[Sighting], int]:
        behind = hidden({t.entity: _box(t, time) for t in followed if t.start <= time <= t.end})
        shown = [replace(s, start=time, end=time) for s in present[time] if s.entity not in behind]
        return shown, headcount(present[time]) - headcount(shown)

    shown, behind = max(map(at, times), key=lambda own: headcount(own[0]))
    return (shown, behind) if 0 < headcount(shown) < headcount(present[times[0]]) else None


def _box(track: Track, time: float) -> Box:
    boxes = tracks.boxes_in([side for each in track.boxes for side in each.box])
    return box_at([each.time for each in track.boxes], boxes, time)
