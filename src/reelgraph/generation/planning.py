"""The briefs that a subgraph could be told by."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from typing import TypeVar

from reelgraph.generation.brief import MOST_FACTS, Brief, BriefEntity, Fact, whole_brief
from reelgraph.scene.subgraph import Subgraph
from reelgraph.scene.text.phrases import PRONOUNS
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import COLOURS, head, with_article

_Item = TypeVar("_Item")

_MOST_FRAMES = 24
_LEVELS = 3
COMPLETING = re.compile(r"of\b|to \w+")
"""Facts without which their first entity is half said: "a picture (of a lighthouse)"."""
_COLOUR = rf"(?:dark |light |bright )?(?:{'|'.join(sorted(COLOURS))})"
_COLOURING = re.compile(rf"(?<![\w-])(?<!and ){_COLOUR}(?:,? (?:and )?{_COLOUR})* (?!and )")
_NOTHING_BUT_COLOUR = re.compile(
    r"\b(background|backdrop|colou?rs?|scheme|clothes|cover|outfit|shirt|sky|spot|top)$"
)
_REFERRING = PRONOUNS | {"other", "another"}
_ROUNDABOUT = {"on top of": "on", "in the middle of": "in"}


def focused_briefs(subgraph: Subgraph) -> list[Brief]:
    """Each connected choice among facts that were seen together, in full and in plain words."""
    briefs: dict[Brief, None] = {}
    for frame in [*_heaviest((f, f.weight) for f in subgraph.frames)][:_MOST_FRAMES]:
        whole = whole_brief(frame, subgraph.entities)
        if any(_is_circular(fact, whole) for fact in whole.facts):
            whole = whole.keeping((), whole.entities.index(whole.subject))
        whole = replace(whole, facts=tuple(map(_direct, whole.facts)))
        plain = replace(whole, entities=tuple(map(_colourless, whole.entities)))
        briefs |= dict.fromkeys([*_parts(whole), *_parts(plain)])
    return list(briefs)


def merged_brief(subgraph: Subgraph) -> Brief:
    """The facts that most frames state, of those seen with the commonest. The decoder chooses."""
    wordings: dict[int, Counter[str]] = {at: Counter() for at in range(len(subgraph.entities))}
    stated = []
    for frame in subgraph.frames:
        brief = whole_brief(frame, subgraph.entities)
        for entity in brief.entities:
            wordings[entity.place][entity.wording] += 1
        ends = map(brief.places_of, brief.facts)
        stated.append([Fact(s, f.wording, o) for f, (s, o) in zip(brief.facts, ends, strict=True)])
    weights = [frame.weight for frame in subgraph.frames]
    support = _heaviest((f, w) for facts, w in zip(stated, weights, strict=True) for f in facts)
    entities = tuple(
        BriefEntity(at, max(own, key=own.__getitem__, default=subgraph.entities[at].name))
        for at, own in wordings.items()
    )
    if not support:
        return Brief(entities[:1], ())
    lead, most = next(iter(support.items()))
    together = {
        fact
        for facts, frame in zip(stated, subgraph.frames, strict=True)
        if {lead.first, lead.second} - {None} <= {*frame.entities}
        for fact in facts
    }
    chosen = [
        replace(fact, level=math.ceil(round(_LEVELS * count / most, 6)))
        for fact, count in support.items()
        if fact in together
    ]
    return Brief(entities, ()).keeping(tuple(chosen[:MOST_FACTS]))


def _heaviest(weighed: Iterable[tuple[_Item, float]]) -> dict[_Item, float]:
    """Each item's total, the largest first."""
    totals: dict[_Item, float] = {}
    for item, weight in weighed:
        totals[item] = totals.get(item, 0) + weight
    return dict(sorted(totals.items(), key=lambda each: -each[1]))


def _parts(whole: Brief) -> Iterator[Brief]:
    """Each choice of facts that hangs together from one subject, or from two that share a fact."""
    facts = whole.facts[: MOST_FACTS + 1]
    if not facts:
        yield replace(whole, entities=whole.entities[:2])
    for size in range(1, MOST_FACTS + 1):
        for chosen in combinations(facts, size):
            if _stands_alone(chosen, facts):
                yield whole.keeping(chosen)


def _stands_alone(chosen: tuple[Fact, ...], facts: tuple[Fact, ...]) -> bool:
    ends = {fact.second for fact in chosen}
    subjects = {fact.first for fact in chosen} - ends
    left = [fact for fact in facts if fact not in chosen]
    shared = any(all(replace(f, first=s) in chosen for s in subjects) for f in chosen)
    half_said = any(f.first in ends | subjects and COMPLETING.match(f.wording) for f in left)
    # Without its verb, "a man (cutting bread) on a board" says something else.
    acts = [f for f in facts if f.first in subjects and f.is_action]
    verbless = bool(acts) and not {*acts} & {*chosen}
    # Without what it stands for, "a cow walking behind it" is a riddle.
    half_said |= bool(left) and any(_REFERRING & {*fact.wording.split()} for fact in chosen)
    half_said |= any(_leans_on(kept, f, facts) for f in left for kept in chosen)
    return shared and not (half_said or verbless or subjects & {f.second for f in facts})


def _leans_on(fact: Fact, other: Fact, facts: tuple[Fact, ...]) -> bool:
    """As "in (a suit and) tie" does on the suit, and "(a man and) a woman talk" on the man."""
    listed = fact.first == other.first and facts.index(other) < facts.index(fact)
    return fact.wording == other.wording and (listed or fact.second == other.second)


def _is_circular(fact: Fact, brief: Brief) -> bool:
    """A captioner that has lost its way writes "a price tag with a price tag"."""
    ends = [brief.entities[at].wording for at in (fact.first, fact.second) if at is not None]
    same = len(ends) == 2 and head(ends[0]) == head(ends[1])
    return same and fact.wording in ("with", "of") and not general_name(head(ends[0]))


def _direct(fact: Fact) -> Fact:
    wording = fact.wording
    for long, short in _ROUNDABOUT.items():
        wording = re.sub(rf"\b{long}\b", short, wording)
    return replace(fact, wording=wording)


def _colourless(entity: BriefEntity) -> BriefEntity:
    wording = _COLOURING.sub("", entity.wording)
    kept = wording == entity.wording or _NOTHING_BUT_COLOUR.search(wording)
    return entity if kept else replace(entity, wording=with_article(wording))
