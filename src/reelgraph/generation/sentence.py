"""A subgraph's caption: the decoder's candidates, judged by the frames, and what a large k adds."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean

from reelgraph.generation.agreement import Agreement, shipped_rarity
from reelgraph.generation.brief import MOST_FACTS, Brief, BriefEntity
from reelgraph.generation.citations import cite, joined
from reelgraph.generation.decoding import decode, departure
from reelgraph.generation.details import with_clothes, with_colours, with_medium, with_place
from reelgraph.generation.planning import focused_briefs, merged_brief
from reelgraph.generation.sequel import as_known, fullest, further_briefs, unnamed_things
from reelgraph.models.roles import TextModel
from reelgraph.scene.subgraph import Span, Subgraph
from reelgraph.scene.text.words import (
    WORD,
    is_participle,
    is_past_participle,
    is_plural,
    verb_stem,
)

PixelCheck = Callable[[Sequence[str]], Sequence[Sequence[float]]]
"""Each sentence's cosine with each of the video's frames."""

ONE_SENTENCE = 3
"""The largest k whose caption is one plain sentence."""
_FOCUSED_BRIEFS = 6
_PIXEL_WEIGHT = 20.0
_CONFIDENCE_WEIGHT = 0.6
_PER_WORD = 0.05
"""Taken off for each word, since the image encoder likes a longer sentence, true or not."""
_NEARLY_AS_WELL = 0.01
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


def write_caption(
    subgraph: Subgraph, k: int, decoder: TextModel, pixels: PixelCheck | None = None
) -> tuple[str, list[Span]]:
    """Past `ONE_SENTENCE`, the sentence gains details, and every second entity may add another."""
    best = choose(candidates(subgraph, plan(subgraph, k), decoder), pixels)
    told = [(best.text, best.brief)]
    if k > ONE_SENTENCE:
        told = _at_length(best, subgraph, (k - 2) // 2, decoder, pixels)
        if things := unnamed_things([brief for _, brief in told], subgraph):
            told.append((_listed(things), Brief(tuple(things), ())))
    return joined((text, cite(text, brief, subgraph)) for text, brief in told)


def plan(subgraph: Subgraph, k: int = ONE_SENTENCE) -> list[Brief]:
    """The few choices of facts that agree best with the frames, and last the merged facts."""
    agreement = Agreement(subgraph, shipped_rarity())
    most = k if k < ONE_SENTENCE else MOST_FACTS
    # The decoder will add a verb to most, which counts towards the length.
    ranked = sorted(
        focused_briefs(subgraph),
        key=lambda brief: (max(brief.size, most), -agreement([*brief.words(), "is"])),
    )
    briefs = [*ranked[:_FOCUSED_BRIEFS], merged_brief(subgraph)]
    short = [brief for brief in briefs if brief.size <= max(most, ranked[0].size)]
    placed = [with_medium(brief, subgraph) for brief in short]
    # The decoder might leave the medium out of the merged facts.
    return short if placed == short else [brief for brief in placed if not brief.is_merged]


def candidates(subgraph: Subgraph, briefs: Sequence[Brief], decoder: TextModel) -> list[Candidate]:
    """A sentence that adds a word to the graph is kept only if all do."""
    agreement = Agreement(subgraph, shipped_rarity())
    written = dict(zip(briefs, decode(briefs, decoder), strict=True))
    least = min(departure(text, brief)[0] for brief, text in written.items())
    found = [
        Candidate(text, brief, agreement(WORD.findall(text)), _confidence(brief, subgraph))
        for brief, text in written.items()
        if departure(text, brief)[0] == least
    ]
    # Choosing among merged facts, the decoder may drop the one that made sense of the others.
    return [each for each in found if each.has_verb or not each.brief.is_merged] or found


def choose(found: Sequence[Candidate], pixels: PixelCheck | None) -> Candidate:
    fits = pixels([each.text for each in found]) if pixels else None

    def merit(at: int) -> float:
        each, seen = found[at], 0.0
        if fits:
            seen = _PIXEL_WEIGHT * fmean(fits[at]) - _PER_WORD * len(each.text.split())
            seen += _CONFIDENCE_WEIGHT * each.confidence
        return each.agreement * math.exp(seen) * (1 if each.has_verb else _VERBLESS)

    return found[max(range(len(found)), key=merit)]


def _at_length(
    best: Candidate, subgraph: Subgraph, more: int, decoder: TextModel, pixels: PixelCheck | None
) -> list[tuple[str, Brief]]:
    """Only what the decoder tells faithfully, and what some frame fits as it does the best."""
    briefs = focused_briefs(subgraph)
    first = with_medium(fullest(best.brief, briefs, subgraph), subgraph)
    if not first.is_merged:
        first = with_place(with_colours(first, subgraph.entities), subgraph)
        first = with_clothes(first, first.subject.place, subgraph.entities)
    further = further_briefs(first, briefs, subgraph, Agreement(subgraph, shipped_rarity()), more)
    if pixels and further:
        own, *fits = map(max, pixels([best.text, *decode(further, decoder)]))
        further = [b for b, fit in zip(further, fits, strict=True) if fit >= own - _NEARLY_AS_WELL]
    (text,) = decode([first], decoder)
    told = [(best.text, best.brief) if any(departure(text, first)) else (text, first)]
    for brief in further:
        brief = as_known(brief, [each for _, each in told], subgraph)
        (text,) = decode([brief], decoder)
        told += [(text, brief)] * (not any(departure(text, brief)))
    return told


def _listed(things: Sequence[BriefEntity]) -> str:
    *others, last = wordings = [each.wording for each in things]
    several = not wordings[0].startswith(("a ", "an ")) and is_plural(wordings[0])
    listed = f"{', '.join(others)} and {last}" if others else last
    return f"There {'are' if several else 'is'} also {listed}."


def _confidence(brief: Brief, subgraph: Subgraph) -> float:
    own = (subgraph.entities[each.place].confidence for each in brief.entities)
    return fmean(1 if each is None else each for each in own)
