"""What a brief gains from the rest of the graph: colours, clothes, a place and a medium."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from reelgraph.generation.brief import MOST_FACTS, Brief, BriefEntity, Fact
from reelgraph.scene.graph import CAPTION
from reelgraph.scene.kinds import DRAWN, PLACES
from reelgraph.scene.subgraph import Subgraph, SubgraphEntity
from reelgraph.scene.text.words import COLOURS, WORD, head, indefinite

_OFTEN = 0.4
"""A place or a medium is told if it is seen in this share of the frames that show the brief."""
_PLAINLY_DRAWN = 0.98
"""The least confidence of a medium. Footage of computers looks much like a game."""
_UPON = re.compile(r"\b(beach|bridge|court|course|farm|field|highway|lake|mountain|river|road"
                   r"|runway|slope|stage|street|track)$")  # fmt: skip


def with_medium(brief: Brief, subgraph: Subgraph) -> Brief:
    """Without "in a video game", "a man is shooting a gun" would mislead."""
    said = {*map(head, brief.words())} & {"game", "cartoon", "anime", "animated", "minecraft"}
    return brief if said else _set_in(brief, subgraph, DRAWN, _PLAINLY_DRAWN)


def with_place(brief: Brief, subgraph: Subgraph) -> Brief:
    placed = any(re.search(r"\b(in|on|at|down|through)$", f.wording) for f in _scenery(brief))
    named = {*map(head, brief.words())} & {*map(head, PLACES)}
    return brief if placed or named or not brief.facts else _set_in(brief, subgraph, PLACES)


def with_colours(brief: Brief, entities: Sequence[SubgraphEntity]) -> Brief:
    def coloured(entity: BriefEntity) -> BriefEntity:
        colour, name = entities[entity.place].colour, entities[entity.place].name
        bare = entity.wording == indefinite(name) != name and COLOURS.isdisjoint(name.split())
        wording = indefinite(f"{colour} {name}") if colour and bare else entity.wording
        return replace(entity, wording=wording)

    return replace(brief, entities=tuple(map(coloured, brief.entities)))


def with_clothes(brief: Brief, place: int, entities: Sequence[SubgraphEntity]) -> Brief:
    """For the entity at this place in the subgraph: "a man in a red shirt"."""
    places = [entity.place for entity in brief.entities]
    clothes = entities[place].clothes
    if not clothes or place not in places or len(brief.facts) >= MOST_FACTS:
        return brief
    wearer = places.index(place)
    dressed = clothes.place in places or any(
        fact.first == wearer and fact not in _scenery(brief) for fact in brief.facts
    )
    shared = brief.size < len(brief.facts)  # "a man and a boy are standing"
    if (
        dressed
        or shared
        or not re.match(r"(an?|another|the) (?!.* of )", brief.entities[wearer].wording)
    ):
        return brief
    # It follows the fact that introduces its wearer, and comes before what the wearer does.
    at = next((n + 1 for n, fact in enumerate(brief.facts) if fact.second == wearer), 0)
    facts = (*brief.facts[:at], Fact(wearer, "in", len(places)), *brief.facts[at:])
    return Brief((*brief.entities, BriefEntity(*clothes)), facts)


def _scenery(brief: Brief) -> list[Fact]:
    """The facts that are not about what someone wears."""
    worn = re.compile(r"\b(clothes|coat|dress|hoodie|jacket|outfit|shirt|suit|sweater|uniform)$")
    return [
        fact
        for fact in brief.facts
        if not fact.wording.startswith("wearing")
        and not (fact.second is not None and worn.search(brief.entities[fact.second].wording))
    ]


def _set_in(brief: Brief, subgraph: Subgraph, names: Sequence[str], least: float = 0) -> Brief:
    """In the one of these that the image encoder most often saw around its first entity."""
    name = subgraph.entities[brief.subject.place].name
    around = [
        frame
        for frame in subgraph.seen
        if any(subgraph.entities[place].name == name for place in frame.entities)
    ]
    seen: dict[str, float] = defaultdict(float)
    places: dict[str, int] = {}
    for frame in around:
        for place, mention in zip(frame.entities, frame.graph.mentions, strict=True):
            plain = (subgraph.entities[place].confidence or 0) >= least
            if mention.name in names and CAPTION not in mention.sources and plain:
                seen[mention.name] += frame.weight
                places.setdefault(mention.name, place)
    where = max(seen, key=seen.__getitem__, default="")
    often = where and seen[where] >= _OFTEN * sum(frame.weight for frame in around)
    if not often or len(brief.facts) >= MOST_FACTS or brief.is_merged:
        return brief
    brief = brief.keeping(brief.facts, brief.entities.index(brief.subject))
    subject = brief.entities.index(brief.subject)
    fact = Fact(subject, "on" if _UPON.search(where) else "in", len(brief.entities))
    told = BriefEntity(places[where], indefinite(where))
    return _after_the_action(Brief((*brief.entities, told), (*brief.facts, fact)))


def _after_the_action(brief: Brief) -> Brief:
    """It is "a man is talking in a kitchen", and not "a man in a kitchen is talking"."""
    *facts, where = brief.facts
    if facts:
        last = facts[-1]
        if last.second is not None:
            where = replace(where, first=last.second)
        elif last.is_action and len(WORD.findall(last.wording)) == 1:
            where = replace(where, first=last.first, wording=f"{last.wording} {where.wording}")
            facts.pop()
    return replace(brief, facts=(*facts, where))
