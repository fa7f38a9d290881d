"""What tells one entity from the next: its colour, or its clothes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from reelgraph.scene.subgraph import Clothes, SubgraphEntity, SubgraphFrame
from reelgraph.scene.text.words import COLOURS, head, indefinite


def with_distinctions(
    entities: Sequence[SubgraphEntity], frames: Sequence[SubgraphFrame]
) -> tuple[SubgraphEntity, ...]:
    """By what most frames show. Where they are evenly divided, nothing is said."""
    colours: dict[int, Counter[str]] = defaultdict(Counter)
    worn: dict[int, Counter[int]] = defaultdict(Counter)
    boxed: set[int] = set()
    named = Counter(name for f in frames for name in {head(m.name) for m in f.graph.mentions})
    for frame in frames:
        mentions = frame.graph.mentions
        for place, mention in zip(frame.entities, mentions, strict=True):
            boxed |= {place} if mention.box else set()
            colours[place].update(COLOURS.intersection(mention.attributes))
        for r in (r for r in frame.graph.relations if r.predicate == "wear"):
            if not mentions[r.object].is_doubted:
                worn[frame.entities[r.subject]][frame.entities[r.object]] += 1
    coloured = [
        replace(e, colour=_most(colours[at]), boxed=at in boxed, again=named[head(e.name)] > 1)
        for at, e in enumerate(entities)
    ]

    def clothes(wearer: int) -> Clothes | None:
        for at, _ in worn[wearer].most_common():
            if colour := coloured[at].colour:
                return Clothes(at, indefinite(f"{colour} {entities[at].name}"))
        return None

    dressed = [replace(each, clothes=clothes(at)) for at, each in enumerate(coloured)]
    return tuple(_with_doubles(dressed, frames))


def _with_doubles(
    entities: Sequence[SubgraphEntity], frames: Sequence[SubgraphFrame]
) -> Iterator[SubgraphEntity]:
    """The graph has a new man for each scene. He is known to be another only if he looks it, if
    a caption names both, or if he was seen to come and go."""
    shown: dict[int, set[int]] = defaultdict(set)
    for at, frame in enumerate(frames):
        for place, mention in zip(frame.entities, frame.graph.mentions, strict=True):
            shown[place] |= {at} if mention.wording else set()
    firsts: dict[str, dict[int, str | None]] = defaultdict(dict)
    for at, entity in enumerate(entities):
        colour = entities[entity.clothes.place].colour if entity.clothes else entity.colour
        namesakes = firsts[entity.called or entity.name]
        alike = (
            first
            for first, own in namesakes.items()
            if (None in (own, colour) or own == colour) and shown[at].isdisjoint(shown[first])
        )
        first = next(alike, at) if entity.checked and not entity.visits else at
        namesakes[first] = namesakes.get(first) or colour
        shown[first] |= shown[at]
        yield replace(entity, maybe=None if first == at else first)


def _most(said: Counter[str]) -> str | None:
    return next((word for word, count in said.items() if 2 * count > said.total()), None)
