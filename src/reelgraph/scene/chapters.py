"""A long video's chapters: runs of frames that are about one thing, and not too brief to name."""

import heapq
import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import Frame

_ONE_CHAPTER_SECONDS = 45
_AROUND = 3
"""Two sides of a border are compared by this many frames each."""
_OTHER_SCENE, _OTHER_WORDS = 1.0, 0.5


def with_chapters(frames: Sequence[Frame], pictures: Vectors | None) -> list[Frame]:
    """Divide where most changes, for as long as a part has two scenes or is too long."""
    if frames[-1].end <= _ONE_CHAPTER_SECONDS:
        return [replace(frame, chapter=0) for frame in frames]
    # 8 s and a minute for a video of three minutes; 40 s and five minutes for an hour.
    shortest = max(8, math.sqrt(frames[-1].end) / 1.5)
    longest = max(60, 7.5 * shortest)
    borders = [(-_change(frames, pictures, at), at) for at in range(1, len(frames))]
    heapq.heapify(borders)
    starts = [0, len(frames)]
    while borders:
        change, at = heapq.heappop(borders)
        place = next(place for place, start in enumerate(starts) if start > at)
        begins, ends = frames[starts[place - 1]].start, frames[starts[place] - 1].end
        wanted = -change >= _OTHER_SCENE or ends - begins > longest
        least = shortest if -change >= _OTHER_SCENE else longest / 3
        if wanted and min(frames[at].start - begins, ends - frames[at].start) >= least:
            starts.insert(place, at)
    return [
        replace(frame, chapter=chapter)
        for chapter, start in enumerate(starts[:-1])
        for frame in frames[start : starts[chapter + 1]]
    ]


def _change(frames: Sequence[Frame], pictures: Vectors | None, at: int) -> float:
    """Over `_OTHER_SCENE` just where no scene goes on across the border."""
    sides = slice(max(0, at - _AROUND), at), slice(at, at + _AROUND)
    before, after = (Counter(m.name for f in frames[s] for m in f.graph.mentions) for s in sides)
    unlike = 1 - (before & after).total() / ((before | after).total() or 1)
    if pictures is not None:
        one, other = (unit(pictures[side].sum(axis=0)) for side in sides)
        unlike = (unlike + min(1, 2 * (1 - float(one @ other)))) / 2
    parted = {f.scene for f in frames[sides[0]]}.isdisjoint(f.scene for f in frames[sides[1]])
    return _OTHER_SCENE * parted + _OTHER_WORDS * unlike
