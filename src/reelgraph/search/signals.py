"""What speaks for a frame, signal by signal, and the score that they add up to."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from statistics import fmean

from reelgraph.models.fitted import FORMER_IMAGE_ENCODER
from reelgraph.scene.candidates import CandidateFrame
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.words import WORD, is_function_word, stem
from reelgraph.search.matching import Match, match

REACH = 2
"""A frame's context is itself and this many frames on each side."""

Weights = Mapping[str, float]

# Log-odds, fitted for the default models by `benchmarks.search --fit`.
WITH_PICTURES: Weights = {
    "picture": 47.3,
    "picture_context": 56.8,
    "unlike_everyday": 19.6,
    "meaning": 0.5,
    "meaning_context": 0.5,
    "graph": 3.1,
    "words": 0.6,
    "bias": -11.9,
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
}
"""For the frames that an earlier release encoded."""
TEXT_ONLY: Weights = {
    "meaning": 6.0,
    "meaning_context": 6.2,
    "graph": 2.3,
    "words": 0.5,
    "bias": -6.7,
}
BY_PICTURE: Weights = {"picture": 20, "bias": -15.8}
"""Even odds at a cosine of 0.79, about where two pictures stop showing one scene."""
BY_FORMER_PICTURE: Weights = {"picture": 20, "bias": -15}
_BORNE_OUT = 0.85
_CONTRADICTED = 0.4
"""The share of its score that a frame keeps if its graph says otherwise than the query."""


@dataclass(frozen=True)
class Query:
    """For a search by picture, both are empty."""

    text: str = ""
    graph: SceneGraph = field(default_factory=SceneGraph)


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
    def score(self) -> float:
        chance = 1 / (1 + math.exp(-self.odds))
        # SigLIP makes little of a query as short as "a man". The graph alone makes that a match,
        # though one that ranks below those which the pixels bear out as well.
        if self.match.share >= _BORNE_OUT:
            chance = max(chance, 0.5 + chance / 10)
        return chance * (_CONTRADICTED if self.match.contradicted else 1)


def judge(
    query: Query,
    frames: Sequence[CandidateFrame],
    vectors: Mapping[str, Vectors],
    rarity: Mapping[str, float],
) -> list[Judged]:
    places = {(candidate.version, candidate.position): candidate for candidate in frames}
    rarest = max(rarity.values())
    words = {key: rarity.get(key, rarest) for key in _stems(query.text)}
    matches = {
        g: match(query.graph, g, vectors) for g in {candidate.frame.graph for candidate in frames}
    }
    judged = []
    for candidate in frames:
        near = range(candidate.position - REACH, candidate.position + REACH + 1)
        around = [places[place] for at in near if (place := (candidate.version, at)) in places]
        signals: dict[str, float] = {}
        for kind in ("picture", "meaning"):
            if (own := getattr(candidate, kind)) is not None:
                context = fmean(getattr(each, kind) or 0 for each in around)
                signals |= {kind: own, f"{kind}_context": context}
        signals["unlike_everyday"] = -candidate.hubness
        found = matches[candidate.frame.graph]
        if query.text:
            said = sum(words.get(key, 0) for key in _stems(candidate.frame.caption))
            signals |= {"graph": found.share, "words": said / (sum(words.values()) or 1)}
        judged.append(Judged(candidate, found, signals, _weights(query, candidate)))
    return judged


def _weights(query: Query, candidate: CandidateFrame) -> Weights:
    former = candidate.image_encoder == FORMER_IMAGE_ENCODER
    if not query.text:
        return BY_FORMER_PICTURE if former else BY_PICTURE
    if candidate.picture is None:
        return TEXT_ONLY
    return WITH_FORMER_PICTURES if former else WITH_PICTURES


def _stems(text: str) -> set[str]:
    return {stem(word) for word in WORD.findall(text.lower()) if not is_function_word(word)}
