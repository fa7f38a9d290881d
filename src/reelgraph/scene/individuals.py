"""Which of a scene's tracks are one individual: someone who comes back, or is seen after a cut.

Tracks are assigned in order of their start, by the Hungarian method, to the individuals who are
out of view. Only clothes and other colours are compared, and never a face.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from reelgraph.scene import geometry
from reelgraph.scene.appearance import colourfulness, differences
from reelgraph.scene.assignment import assign
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import CAPTION, Frame, Mention, Track
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.paths import box_at
from reelgraph.scene.text.traits import are_unlike

_VERY_SAME, _SAME_IF_COLOURFUL, _CLEARLY_OTHER = 0.12, 0.25, 0.5
"""Differences of appearance. Two people in black or grey are often within the second."""
_COLOURFUL = 0.6
_MAIN_AREA = 0.035
_LAST_TRACKS = 8
_LIKENESS_AT_THE_LIMIT = 0.7
"""The default threshold, so that a higher one is stricter about tracks too."""
_MOST_REMEMBERED = 100


class Belonging(NamedTuple):
    individual: int
    """The number of the individual's first track."""
    likeness: float
    """Of this track to the individual's earlier ones: 1 for the first."""


@dataclass(frozen=True)
class _Seen:
    number: int
    track: Track
    shot: int
    named: Mention
    """Under the name that its frames' captions give it most often."""
    appearance: Vectors


def individuals(
    frames: Sequence[Frame], tracks: Sequence[Track], threshold: float
) -> dict[int, Belonging]:
    """For each track that these frames show. Two that overlap in time are never one individual."""
    known: list[list[_Seen]] = []
    found = {}
    for arrivals in _together(sorted(_seen(frames, tracks), key=lambda each: each.track.start)):
        known.sort(key=lambda own: -own[-1].track.end)
        absent = [own for own in known if own[-1].track.end < arrivals[-1].track.start]
        del absent[_MOST_REMEMBERED:]
        likeness = np.array([[_likeness(own, new) for own in absent] for new in arrivals])
        matches = dict(assign(likeness.reshape(len(arrivals), -1) - threshold))
        for at, new in enumerate(arrivals):
            if at in matches:
                (own := absent[matches[at]]).append(new)
                found[new.number] = Belonging(own[0].number, float(likeness[at, matches[at]]))
            else:
                known.append([new])
                found[new.number] = Belonging(new.number, 1)
    return found


def _seen(frames: Sequence[Frame], tracks: Sequence[Track]) -> Iterator[_Seen]:
    mentions, shots = defaultdict(list), {}
    for frame in frames:
        for mention in frame.graph.mentions:
            if mention.track is not None:
                mentions[mention.track].append(mention)
                shots[mention.track] = frame.shot
    for number, own in mentions.items():
        names = Counter((m.name, m.kind) for m in [m for m in own if CAPTION in m.sources] or own)
        ((name, kind), _), track = names.most_common(1)[0], tracks[number]
        looks = unit(np.array(track.appearance))
        yield _Seen(number, track, shots[number], Mention(name, kind=kind), looks)


def _together(ordered: Sequence[_Seen]) -> Iterator[list[_Seen]]:
    """Runs of tracks that are all in view at once, and so compete for the same individuals."""
    run: list[_Seen] = []
    for each in ordered:
        if run and each.track.start > min(other.track.end for other in run):
            yield run
            run = []
        run.append(each)
    yield from [run] * bool(run)


def _likeness(earlier: Sequence[_Seen], new: _Seen) -> float:
    last = earlier[-1]
    if last.track.end >= new.track.start or last.named.kind != new.named.kind:
        return 0
    if new.track.kind == PERSON and any(
        are_unlike(each.named, new.named) for each in earlier[-_LAST_TRACKS:]
    ):
        return 0
    unlike = differences(
        np.array([each.appearance for each in earlier[-_LAST_TRACKS:]]), new.appearance
    ).min()
    return round(1 - (1 - _LIKENESS_AT_THE_LIMIT) * float(unlike) / _limit(last, new), 6)


def _limit(last: _Seen, new: _Seen) -> float:
    """How much the two may differ in appearance, and be one.

    Many people dress alike, so one who was seen to go is known again only by the very same colours,
    and so is a figure in the background after a cut. For a main figure after a cut, and where
    nobody came or went, the colours need only not differ clearly.
    """
    if last.shot == new.shot:
        left = last.track.leaves and new.track.enters and not _stayed(last.track, new.track)
    else:
        left = min(geometry.areas(each.track.boxes).max() for each in (last, new)) < _MAIN_AREA
    if not left:
        return _CLEARLY_OTHER
    return _SAME_IF_COLOURFUL if colourfulness(new.appearance) > _COLOURFUL else _VERY_SAME


def _stayed(before: Track, after: Track) -> bool:
    """Whether it was lost while it stood still, and found standing in the same place."""
    boxes = [box_at(before.times, before.boxes, before.end - lead) for lead in (1, 0)]
    boxes += [box_at(after.times, after.boxes, after.start + lag) for lag in (0, 1)]
    return bool(geometry.overlaps(boxes, boxes).min() > 0.5)
