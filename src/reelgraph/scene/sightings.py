"""The spans in which something is seen or done, and what can be counted from them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Literal

from reelgraph.scene.text.periods import Period
from reelgraph.scene.text.words import is_plural

_BRIEFEST_GAP = 0.5
"""Seconds. Spans that lie closer are one."""
_NUMBERS = {"two": 2, "three": 3, "four": 4, "five": 5, "six": 6}


@dataclass(frozen=True)
class Sighting:
    video: str
    video_name: str
    video_duration: float
    entity: str
    name: str
    kind: str | None
    start: float
    end: float
    text: str | None = None
    """What the entity does, if that was asked."""
    attributes: tuple[str, ...] = ()
    worn: tuple[tuple[str, ...], ...] = ()
    """For each garment, its attributes and then its name."""
    source: Literal["graph", "picture"] = "graph"
    called: str | None = None
    """Its proper name, if it has one. `name` is then its noun."""

    @property
    def members(self) -> int | None:
        """One, or for a group the number that its caption gave, if any."""
        if not is_plural(self.name):
            return 1
        numbers = (int(a) if a.isdecimal() else _NUMBERS.get(a) for a in self.attributes)
        return next(filter(None, numbers), None)


def merged(sightings: Iterable[Sighting], by_entity: bool = True) -> list[Sighting]:
    """With the spans of each entity joined where they meet, or those of all. In order of time."""
    joined: dict[tuple[str | None, ...], list[Sighting]] = defaultdict(list)
    for each in sorted(sightings, key=_order):
        own = joined[(each.video, each.entity, each.text) if by_entity else (each.video,)]
        if own and each.start <= own[-1].end + _BRIEFEST_GAP:
            own[-1] = replace(own[-1], end=max(own[-1].end, each.end))
        else:
            own.append(each)
    return sorted((each for own in joined.values() for each in own), key=_order)


def clipped(seen: Sighting, period: Period | None) -> Sighting:
    """The part of it that lies in a period, if any does."""
    if period is None:
        return seen
    start, end = (each.within(seen.video_duration) for each in (period.start, period.end))
    start, end = max(seen.start, start), min(seen.end, end)
    return replace(seen, start=start, end=end) if start <= end else seen


def gaps(sightings: Sequence[Sighting]) -> list[Sighting]:
    """The spans of one video in which none of them is seen."""
    spans = merged(sightings, by_entity=False)
    starts = [0, *(each.end for each in spans)]
    ends = [*(each.start for each in spans), spans[0].video_duration]
    between = (replace(spans[0], start=s, end=e) for s, e in zip(starts, ends, strict=True))
    return [each for each in between if each.end - each.start > _BRIEFEST_GAP]


def individuals(sightings: Iterable[Sighting]) -> list[Sighting]:
    """The first sighting of each entity, in order of time."""
    firsts: dict[str, Sighting] = {}
    for each in sorted(sightings, key=_order):
        firsts.setdefault(each.entity, each)
    return [*firsts.values()]


def headcount(sightings: Iterable[Sighting]) -> int:
    """A group of unknown size counts as two."""
    return sum(each.members or 2 for each in individuals(sightings))


def busiest(sightings: Iterable[Sighting]) -> list[Sighting]:
    """Those that are seen together when the most are, cut to the longest span in which they are."""
    videos = defaultdict(list)
    for each in merged(sightings):
        videos[each.video].append(each)
    peaks = {video: _peak(own) for video, own in videos.items()}
    video = max(peaks, key=peaks.__getitem__)
    _, length, start = peaks[video]
    return [
        replace(each, start=start, end=round(start + length, 3))
        for each in videos[video]
        if each.start <= start + length / 2 <= each.end
    ]


def _peak(sightings: Sequence[Sighting]) -> tuple[int, float, float]:
    """Its count, length and start. One who leaves as another comes is not there with them."""
    steps: dict[float, int] = defaultdict(int)
    for each in sightings:
        steps[each.start] += each.members or 2
        steps[max(each.end, each.start + 1e-4)] -= each.members or 2
    times = sorted(steps)
    counts = accumulate(steps[time] for time in times)
    spans = zip(counts, times, times[1:], strict=False)
    return max((count, round(end - start, 3), start) for count, start, end in spans)


def _order(sighting: Sighting) -> tuple[str, str, float, float]:
    return sighting.video_name, sighting.video, sighting.start, sighting.end
