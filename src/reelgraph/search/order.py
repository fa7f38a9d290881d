"""Finding a query's steps in turn within one video."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from reelgraph.search.scores import CONTRADICTED, Judged

_LONGEST_GAP_SECONDS = 60
_BENEFIT_OF_DOUBT = 0.5
"""In log-odds, how far the steps that are surely there make up for one that is not."""
_PLAINLY_BETTER = 1.5
"""In log-odds, by how much the steps must fit better the other way round to count against it."""


@dataclass(frozen=True)
class InTurn:
    frames: Sequence[Judged]
    """One for each step."""
    score: float

    @property
    def span(self) -> tuple[float, float]:
        return self.frames[0].candidate.frame.start, self.frames[-1].candidate.frame.end


def sequences(
    whole: Sequence[Judged], steps: Sequence[Sequence[Judged]], least: float
) -> list[InTurn]:
    """Best first, and none overlapping another. `whole` has the frames by the undivided query."""
    found = []
    by_step = [_by_version([each.alone for each in step]) for step in steps]
    for version, frames in _by_version(whole).items():
        own = [step[version] for step in by_step]
        backwards = _chains(own[::-1])
        for chain in _chains(own):
            first, last = chain[0].candidate.position, chain[-1].candidate.position
            together = max(e.odds for e in frames if first <= e.candidate.position <= last)
            weakest = min(each.odds for each in chain)
            score = chain[0].chance(min((together + _odds(chain)) / 2, weakest + _BENEFIT_OF_DOUBT))
            turned = [_odds(other) for other in backwards if _overlap(chain, other, touching=1)]
            against = any(each.contradicted for each in chain)
            if against or max(turned, default=-float("inf")) > _odds(chain) + _PLAINLY_BETTER:
                score *= CONTRADICTED
            found.append(InTurn(chain, score))
    kept: list[InTurn] = []
    for each in sorted(found, key=lambda each: (-each.score, each.span[1] - each.span[0])):
        if each.score >= least and not any(_overlap(each.frames, k.frames) for k in kept):
            kept.append(each)
    return kept


def _chains(steps: Sequence[Sequence[Judged]]) -> list[list[Judged]]:
    """For each frame of the last step, the best frames for the earlier steps that lead up to it."""
    chains = [[each] for each in steps[0]]
    for step in steps[1:]:
        longer = []
        for each in step:
            frame = each.candidate.frame
            earlier = (
                chain
                for chain in reversed(chains)  # so that the latest wins a tie
                if (last := chain[-1].candidate.frame).time < frame.time
                and frame.start - last.end <= _LONGEST_GAP_SECONDS
            )
            if best := max(earlier, key=_odds, default=None):
                longer.append([*best, each])
        chains = longer
    return chains


def _odds(chain: Sequence[Judged]) -> float:
    return fmean(each.odds for each in chain)


def _overlap(one: Sequence[Judged], other: Sequence[Judged], touching: int = 0) -> bool:
    first = max(one[0].candidate.position, other[0].candidate.position)
    last = min(one[-1].candidate.position, other[-1].candidate.position)
    return one[0].candidate.version == other[0].candidate.version and first <= last + touching


def _by_version(frames: Sequence[Judged]) -> dict[str, list[Judged]]:
    grouped = defaultdict(list)
    for each in sorted(frames, key=lambda each: each.candidate.place):
        grouped[each.candidate.version].append(each)
    return grouped
