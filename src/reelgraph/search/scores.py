"""The score that a frame's signals add up to, and the weights that were fitted for it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace

from reelgraph.scene.candidates import CandidateFrame
from reelgraph.search.matching import Match

Weights = Mapping[str, float]

UNFITTED: Weights = {"counts": 1.2, "unwanted_context": -5, "passages": 2, "shot": 3}
"""Too few of the fitting queries have these signals, so their weights are set by judgement."""
# Log-odds, fitted for the default models by `benchmarks.search_fit`. By its `size` of -1.2, too
# many absent things pass among 300 clips. So the bar for a short query rises faster than that, and
# `size_by_length` takes the difference back for one of six words.
WITH_PICTURES: Weights = {
    "picture": 32.2,
    "picture_context": 32.2,
    "unlike_everyday": 40.3,
    "things_context": 56.9,
    "meaning": 1.3,
    "meaning_context": 1.3,
    "whole_graph": 3.4,
    "words": 0.5,
    **UNFITTED,
    "size": -1.82,
    "size_by_length": 0.344,
    "length": 2.4,
    "bias": -7.4,
}
TEXT_ONLY: Weights = {
    "meaning": 5.9,
    "meaning_context": 5.9,
    "graph": 2.7,
    "graph_context": 2.7,
    "words": 0.5,
    **UNFITTED,
    "size": -0.9,
    "length": 1.6,
    "bias": -8.0,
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
    **UNFITTED,
}
"""For the frames that an earlier release encoded."""
FORMER_TEXT_ONLY: Weights = {
    "meaning": 6.0,
    "meaning_context": 6.2,
    "graph": 2.3,
    "words": 0.5,
    "bias": -6.7,
    **UNFITTED,
}
BY_PICTURE: Weights = {"picture": 20, "bias": -15.8}
"""Even odds at a cosine of 0.79, about where two pictures stop showing one scene."""
BY_FORMER_PICTURE: Weights = {"picture": 20, "bias": -15}
LOOSER = 2.0
"""What "more like this" adds to the log-odds of a search by picture."""
CONTRADICTED = 0.4
"""The share of its score that a frame keeps if its graph says otherwise than the query."""
_BORNE_OUT, _RULED_OUT = 0.85, 0.6
_MOST = 0.998
"""Only a caption or a passage that has the query word for word scores more."""
_SOFTENED = 0.5
"""Of the log-odds by `WITH_PICTURES`, by which most matches would otherwise score 1.00."""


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

    def chance(self, odds: float) -> float:
        """The score for log-odds that are by its weights."""
        return _MOST / (1 + math.exp(-odds * (_SOFTENED if self.weights is WITH_PICTURES else 1)))

    @property
    def score(self) -> float:
        score = self.chance(self.odds)
        if self.signals.get("phrase"):
            return _MOST + (1 - _MOST) * score / 2
        # SigLIP makes little of a query as short as "a man". The graph alone makes that a match,
        # though one that ranks below those which the pixels bear out as well.
        if self.signals.get("whole_graph", 0) >= _BORNE_OUT and self.match.counts >= 0:
            score = max(score, 0.5 + score / 10)
        return score * (CONTRADICTED if self.contradicted else 1)
