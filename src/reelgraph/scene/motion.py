"""Events that stills miss and tracks show: someone enters, moves, stops and leaves.

They are found only under a fixed camera, since with a moving one everything seems to move.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from reelgraph.scene.boxes import Box
from reelgraph.scene.graph import (
    DETECTOR,
    Entity,
    Event,
    Frame,
    Mention,
    MentionKey,
    Track,
    VideoGraph,
)
from reelgraph.scene.paths import box_at
from reelgraph.scene.telling import plain_wording
from reelgraph.scene.text.words import COLOURS

_STEP, _AROUND = 0.25, 0.75
"""Speed is measured this often, over this many seconds each way."""
_STILL_SPEED, _LEAST_STOP = 0.1, 2
"""Slower than this share of its own size a second, for this many seconds, a thing has stopped."""
_LEAST_MOVE, _LEAST_GROWTH = 0.5, 1.3
_NEAR_THE_EDGE = 0.03
_PROMPT_SECONDS = 4
"""An event's span must hold a sampled frame. If that stretches it past this, its words say so."""
_SIDES = ("the left", "the top", "the right", "the bottom")


class _Motion(NamedTuple):
    start: float
    end: float
    predicate: str
    words: str


def motion_events(
    frames: Sequence[Frame], graph: VideoGraph, tracks: Sequence[Track]
) -> Iterator[Event]:
    worn = defaultdict(list)
    for relation in graph.relations:
        if relation.predicate == "wear":
            worn[relation.subject].append(graph.entities[relation.object])
    for at, entity in enumerate(graph.entities):
        if all(frames[f].graph.mentions[p].is_doubted for f, p in entity.mentions):
            continue
        keys: dict[int | None, list[MentionKey]] = defaultdict(list)
        for key in entity.mentions:
            keys[frames[key.frame].graph.mentions[key.position].track].append(key)
        for number in (number for number in entity.tracks if tracks[number].fixed_camera):
            times = {key.frame: frames[key.frame].time for key in keys[number]}
            score = fmean(frames[f].graph.mentions[p].score or 0 for f, p in keys[number])
            for start, end, predicate, words in _motions(tracks[number], [*times.values()]):
                if own := tuple(frame for frame, time in times.items() if start <= time <= end):
                    yield Event(
                        start,
                        end,
                        at,
                        predicate,
                        None,
                        round(min(score, entity.confidence or 1), 3),
                        own,
                        sentence=f"{_described(entity, worn[at])} {words}.",
                        sources=(DETECTOR,),
                    )


def stays_put(track: Track, start: float, end: float) -> bool:
    """Whether it is known to stand in one place for as much of this span as it is followed."""
    start, end = max(start, track.start), min(end, track.end)
    runs = _runs(track) if track.fixed_camera and start < end else ()
    return any(since <= start and end <= until and not moving for since, until, moving in runs)


def _described(entity: Entity, worn: Sequence[Entity]) -> str:
    """Enough to tell one from the next: "A white car", "A woman in a grey coat"."""
    wordings = [plain_wording(Mention(e.common_name, e.attributes)) for e in (entity, *worn)]
    if entity.noun:
        return entity.name[0].upper() + entity.name[1:]
    dressed = [text for text in wordings[1:] if COLOURS.intersection(text.split())]
    text = " in ".join([wordings[0], *dressed[:1]])
    return text[0].upper() + text[1:]


def _motions(track: Track, sampled: Sequence[float]) -> Iterator[_Motion]:
    """`sampled` are the times of the frames that show it."""
    runs = [*_runs(track)]
    moves = [
        _Motion(start, end, *direction)
        for start, end, moving in runs
        if moving
        and (direction := _direction(*(box_at(track.times, track.boxes, t) for t in (start, end))))
    ]
    if not (moves or any(_direction(track.boxes[0], box) for box in track.boxes)):
        return  # what never moves has not come or gone; the detector has only missed it
    if track.enters and (side := _side(track.boxes[0])):
        end = max(sampled[0], min(track.start + 1, track.end))
        lingers = " and stays in view" * (end - track.start > _PROMPT_SECONDS)
        yield _Motion(track.start, round(end, 3), "enter", f"enters from {side}{lingers}")
    yield from moves
    for start, end, moving in runs:
        if not moving and start > track.start:
            yield _Motion(start, end, "stop", "stops")
    if track.leaves and (side := _side(track.boxes[-1])):
        start = min(sampled[-1], max(track.end - 1, track.start))
        lingers = "stays in view, then " * (track.end - start > _PROMPT_SECONDS)
        yield _Motion(round(start, 3), track.end, "leave", f"{lingers}leaves at {side}")


def _runs(track: Track) -> Iterator[tuple[float, float, bool]]:
    """The spans in which it moves and those in which it stands. A short halt is no stop."""
    count = math.ceil((track.end - track.start) / _STEP)
    times = [round(min(track.start + at * _STEP, track.end), 3) for at in range(count + 1)]
    moving = []
    for fast, group in groupby(times[:-1], lambda time: _speed(track, time) > _STILL_SPEED):
        length = len([*group])
        moving += [fast or length * _STEP < _LEAST_STOP] * length
    for fast, places in groupby(range(count), moving.__getitem__):
        own = [*places]
        yield times[own[0]], times[own[-1] + 1], fast


def _speed(track: Track, time: float) -> float:
    start, end = max(time - _AROUND, track.start), min(time + _AROUND, track.end)
    across, down, growth = _change(*(box_at(track.times, track.boxes, t) for t in (start, end)))
    return max(math.hypot(across, down), abs(math.log(growth))) / (end - start)


def _change(first: Box, last: Box) -> tuple[float, float, float]:
    """How far its middle has gone across and down, in its own size, and how much taller it is."""
    size = max(max(box[2] - box[0], box[3] - box[1], 1e-4) for box in (first, last))
    across, down = (
        (last[at] + last[at + 2] - first[at] - first[at + 2]) / 2 / size for at in (0, 1)
    )
    return across, down, max(last[3] - last[1], 1e-4) / max(first[3] - first[1], 1e-4)


def _direction(first: Box, last: Box) -> tuple[str, str] | None:
    across, down, growth = _change(first, last)
    if abs(across) >= max(abs(down), _LEAST_MOVE / 2):
        side = "right" if across > 0 else "left"
        return f"move {side}", f"moves to the {side}"
    if abs(down) >= _LEAST_MOVE / 2:
        side = "down" if down > 0 else "up"
        return f"move {side}", f"moves {side} the picture"
    if abs(math.log(growth)) < math.log(_LEAST_GROWTH) or _side(first) or _side(last):
        return None  # a box at the edge also grows as more of the thing comes into view
    return ("approach", "comes closer") if growth > 1 else ("move away", "moves away")


def _side(box: Box) -> str | None:
    """The edge of the picture that it is at. A fast thing is last seen a little way in."""
    left, top, right, bottom = box
    gaps = (left, top, 1 - right, 1 - bottom)
    lengths = (right - left, bottom - top) * 2
    near = [at for at, gap in enumerate(gaps) if gap <= _NEAR_THE_EDGE + lengths[at] / 4]
    return _SIDES[min(near, key=lambda at: gaps[at] + lengths[at] / 2)] if near else None
