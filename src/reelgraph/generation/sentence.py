"""One sentence about a subgraph: the decoder's candidates, judged by the frames."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reelgraph.generation.agreement import Agreement, shipped_rarity
from reelgraph.generation.brief import Brief
from reelgraph.generation.citations import cite
from reelgraph.generation.decoding import decode, departure
from reelgraph.generation.planning import focused_briefs, merged_brief
from reelgraph.models.roles import TextModel
from reelgraph.scene.subgraph import Span, Subgraph
from reelgraph.scene.text.words import WORD, is_participle, is_past_participle, verb_stem

PixelCheck = Callable[[Sequence[str]], Sequence[float]]
"""Each sentence's cosine with the video's frames."""

_FOCUSED_BRIEFS = 3
_PIXEL_WEIGHT = 6.0
_CONFIDENCE_WEIGHT = 0.25
_VERBLESS = 0.7
"""What is left of the merit of a fragment, such as "A person in a room with a wall"."""


@dataclass(frozen=True)
class Candidate:
    text: str
    brief: Brief
    agreement: float
    confidence: float
    """The mean of its entities'."""

    @property
    def has_verb(self) -> bool:
        verbs = {verb_stem(fact.wording) for fact in self.brief.facts if fact.is_action}
        told = verbs.intersection(map(verb_stem, WORD.findall(self.text)))
        stated = re.findall(r"\b(?:is|are) (\w+)", self.text)
        return bool(told) or any(is_participle(w) or is_past_participle(w) for w in stated)


def write_sentence(
    subgraph: Subgraph, decoder: TextModel, pixels: PixelCheck | None = None
) -> tuple[str, list[Span]]:
    best = choose(candidates(subgraph, plan(subgraph), decoder), pixels)
    return best.text, cite(best.text, best.brief, subgraph)


def plan(subgraph: Subgraph) -> list[Brief]:
    """The few choices of facts that agree best with the frames, and last the merged facts."""
    agreement = Agreement(subgraph, shipped_rarity())
    # The decoder will add a verb to most, which counts towards the length.
    ranked = sorted(focused_briefs(subgraph), key=lambda b: -agreement([*b.words(), "is"]))
    return [*ranked[:_FOCUSED_BRIEFS], merged_brief(subgraph)]


def candidates(subgraph: Subgraph, briefs: Sequence[Brief], decoder: TextModel) -> list[Candidate]:
    """A sentence that adds a word to the graph is kept only if all do."""
    agreement = Agreement(subgraph, shipped_rarity())
    written = dict(zip(briefs, decode(briefs, decoder), strict=True))
    least = min(departure(text, brief)[0] for brief, text in written.items())
    return [
        Candidate(text, brief, agreement(WORD.findall(text)), _confidence(brief, subgraph))
        for brief, text in written.items()
        if departure(text, brief)[0] == least
    ]


def choose(found: Sequence[Candidate], pixels: PixelCheck | None) -> Candidate:
    fits = pixels([each.text for each in found]) if pixels else None

    def merit(at: int) -> float:
        seen = _PIXEL_WEIGHT * fits[at] + _CONFIDENCE_WEIGHT * found[at].confidence if fits else 0
        return found[at].agreement * math.exp(seen) * (1 if found[at].has_verb else _VERBLESS)

    return found[max(range(len(found)), key=merit)]


def _confidence(brief: Brief, subgraph: Subgraph) -> float:
    return sum(subgraph.entities[t.place].confidence or 0 for t in brief.entities) / len(
        brief.entities
    )
