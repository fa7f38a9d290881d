"""The score that a frame's signals add up to, and the weights that were fitted for it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from reelgraph.scene.candidates import CandidateFrame
from reelgraph.search.matching import Match

Weights = Mapping[str, float]

_DETAILS: Weights = {"counts": 1.5, "unwanted_context": -3}
WITH_PICTURES: Weights = {
    "picture": 47.3,
    "picture_context": 56.8,
    "unlike_everyday": 19.6,
    "meaning": 0.5,
    "meaning_context": 0.5,
    "graph": 3.1,
    "words": 0.6,
    "bias": -11.9,
    **_DETAILS,
}
TEXT_ONLY: Weights = {
    "meaning": 6.0,
    "meaning_context": 6.2,
    "graph": 2.3,
    "words": 0.5,
    "bias": -6.7,
    **_DETAILS,
}
WITH_FORMER_PICTURES: Weights = {
    "picture": 49.5,
    "picture_context": 39.6,
    "unlike_everyday": 36.9,
    "meaning": 1.2,
    "meaning_context": 1.1,
    "graph": 0.5,
    "words": 0.5,
    "bias": -7.3,
    **_DETAILS,
}
"""For the frames that an earlier release encoded."""
FORMER_TEXT_ONLY: Weights = {
    "meaning": 6.0,
    "meaning_context": 6.2,
    "graph": 2.3,
    "words": 0.5,
    "bias": -6.7,
    **_DETAILS,
}
BY_PICTURE: Weights = {"picture": 20, "bias": -15.8}
"""Even odds at a cosine of 0.79, about where two pictures stop showing one scene."""
BY_FORMER_PICTURE: Weights = {"picture": 20, "bias": -15}
LOOSER = 2.0
"""What "more like this" adds to the log-odds of a search by picture."""
CONTRADICTED = 0.4
"""The share of its score that a frame keeps if its graph says otherwise than the query."""
_BORNE_OUT, _RULED_OUT = 0.85, 0.6
_WORD_FOR_WORD = 0.99


def chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))


@dataclass(frozen=True)
class Judged:
    candidate: CandidateFrame
    match: Match
    signals: dict[str, float]
    weights: Weights

    @property
    def odds(self) -> float:
        """The logarithm of the odds that the frame shows what was asked for."""
        known = self.signals | {"bias": 1}
        return sum(weight * known.get(name, 0) for name, weight in self.weights.items())

    @property
    def alone(self) -> "Judged":
        """As if its neighbours were like it, which a frame at the edge of a moment needs."""
        signals = {name: self.signals[name.removesuffix("_context")] for name in self.signals}
        return replace(self, signals=signals)

    @property
    def contradicted(self) -> bool:
        return self.match.contradicted or self.match.unwanted >= _RULED_OUT

    @property
    def score(self) -> float:
        score = chance(self.odds)
        if self.signals.get("phrase"):
            return _WORD_FOR_WORD + (1 - _WORD_FOR_WORD) * score
        # SigLIP makes little of a query as short as "a man". The graph alone makes that a match,
        # though one that ranks below those which the pixels bear out as well.
        if min(self.match.fits, default=0) >= _BORNE_OUT and self.match.counts >= 0:
            score = max(score, 0.5 + score / 10)
        return score * (CONTRADICTED if self.contradicted else 1)
