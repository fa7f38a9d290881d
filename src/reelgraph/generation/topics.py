"""Where a talk's chapters begin: at new slides, and where its sentences turn to another topic."""

import math
from bisect import bisect_left, bisect_right, insort
from collections.abc import Sequence

import numpy as np

from reelgraph.scene.embedding import Vectors, unit

_MOST_CHAPTERS, _BRIEFEST = 30, 3
_FEWEST_SENTENCES, _MOST_SENTENCES = 3, 1000
"""In one topic. The second keeps the time in proportion to the length."""
_TURN = 1.45
"""A border must explain this many times as much as it would between sentences in any order."""
_AROUND = 4


def chapter_starts(
    times: Sequence[float],
    meanings: Vectors,
    slides: Sequence[tuple[float, float]],
    scenes: Sequence[float],
    duration: float,
) -> list[float]:
    """From the sentences' times and vectors, the slides' spans, and the pictures' own chapters.

    Slides come first. A turn of topic counts where no slide is up, or where one stays very long.
    The pictures count where nobody talks.
    """
    shortest = max(_BRIEFEST, duration / _MOST_CHAPTERS)
    starts = [0.0]

    def add(time: float, least: float) -> None:
        at = bisect_right(starts, time)
        if min(time - starts[at - 1], [*starts, duration][at] - time) >= least:
            insort(starts, time)

    for start, _ in sorted(slides, key=lambda span: -_unlikeness(times, meanings, span[0])):
        # A speaker often begins a sentence just before turning the slide.
        add(next((time for time in times if 0 < start - time < 1), start), shortest)
    for at in _turns(meanings):
        slide = next((end - start for start, end in slides if start <= times[at] < end), math.inf)
        if slide > max(6 * shortest, 180):
            add(times[at], max(shortest, 8))
    for time in scenes:
        said = bisect_right(times, time + 15) - bisect_left(times, time - 15)
        if said < _FEWEST_SENTENCES and not any(start < time < end for start, end in slides):
            add(time, max(shortest, 8))
    return starts


def _unlikeness(times: Sequence[float], meanings: Vectors, time: float) -> float:
    at = bisect_left(times, time)
    before, after = meanings[max(0, at - _AROUND) : at], meanings[at : at + _AROUND]
    return 1 - float(unit(before.sum(axis=0)) @ unit(after.sum(axis=0)))


def _turns(meanings: Vectors) -> list[int]:
    """The borders that leave the least scatter within topics, at a price for each. Best first.

    This is optimal partitioning (Jackson et al., 2005), with the scatter as its cost.
    """
    count = len(meanings)
    if count < 2 * _FEWEST_SENTENCES:
        return []
    centred = meanings - meanings.mean(axis=0)
    price = _TURN * float((centred**2).sum()) / (count - 1)
    sums = np.vstack([np.zeros_like(centred[:1]), centred.cumsum(axis=0)])
    squares = (sums**2).sum(axis=1)
    best, previous = np.full(count + 1, -np.inf), np.zeros(count + 1, int)
    best[0] = 0
    for stop in range(_FEWEST_SENTENCES, count + 1):
        first, last = max(0, stop - _MOST_SENTENCES), stop - _FEWEST_SENTENCES + 1
        lengths = squares[stop] + squares[first:last] - 2 * (sums[first:last] @ sums[stop])
        gains = best[first:last] + lengths / (stop - np.arange(first, last)) - price
        previous[stop], best[stop] = first + gains.argmax(), gains.max()
    borders = [count]
    while borders[-1]:
        borders.append(int(previous[borders[-1]]))

    def gain(before: int, at: int, after: int) -> float:
        sides = (centred[a:b].mean(axis=0) for a, b in ((before, at), (at, after)))
        return float((np.subtract(*sides) ** 2).sum()) / (1 / (at - before) + 1 / (after - at))

    triples = zip(borders[2:], borders[1:], borders, strict=False)
    return [at for _, at, _ in sorted(triples, key=lambda triple: -gain(*triple))]
