"""How well a choice of words stands for all the frames of a subgraph."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files

from reelgraph.generation.brief import whole_brief
from reelgraph.scene.subgraph import Subgraph
from reelgraph.scene.text.words import COLOURS, stem

_USUAL_WORDS, _SPREAD = 7, 6
"""People sum up a clip in about this many words, give or take this many."""
_LOOKS = COLOURS.union(
    "wearing shirt suit tie dress jacket hat apron hoodie uniform sweater coat".split(),
    "hair glasses beard standing sitting top middle front next".split(),
)
_LOOKS_WEIGHT = 0.5
"""A picture's caption dwells on how things look and where they stand; a video's on what happens."""


class Agreement:
    """The mean cosine between the words and each frame's, times a liking for short sentences.

    A rare word weighs more than a common one, so that "guitar" counts for more than "holding".
    """

    def __init__(self, subgraph: Subgraph, rarity: Mapping[str, float]) -> None:
        self._rarity = rarity
        self._rarest = max(rarity.values())
        self._centre: dict[str, float] = defaultdict(float)
        looks = {*map(stem, _LOOKS)}
        total = sum(frame.weight for frame in subgraph.frames)
        for frame in subgraph.frames:
            for key, weight in self._unit(whole_brief(frame, subgraph.entities).words()).items():
                share = (_LOOKS_WEIGHT if key in looks else 1) * frame.weight / total
                self._centre[key] += weight * share

    def __call__(self, words: list[str]) -> float:
        cosine = sum(weight * self._centre[key] for key, weight in self._unit(words).items())
        return cosine * math.exp(-(((len(words) - _USUAL_WORDS) / _SPREAD) ** 2) / 2)

    def _unit(self, words: Iterable[str]) -> dict[str, float]:
        weights = {key: self._rarity.get(key, self._rarest) for key in map(stem, words)}
        length = math.hypot(*weights.values()) or 1
        return {key: weight / length for key, weight in weights.items()}


@cache
def shipped_rarity() -> dict[str, float]:
    """How seldom people use each common stem of a picture. `training.train_decoder` counts it."""
    rarity: dict[str, float] = json.loads((files(__package__) / "rarity.json").read_bytes())
    return rarity
