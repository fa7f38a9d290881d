"""Relations that two boxes show by how they lie: what someone wears, carries, rides or sits on."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from reelgraph.scene import geometry
from reelgraph.scene.boxes import Box
from reelgraph.scene.graph import Relation, SceneGraph
from reelgraph.scene.kinds import PERSON, group_of

_Rule = Callable[[Box, Box], float]
"""From a person's box and a thing's: above 0 if they are so related, the higher the plainer."""


def with_layout(graph: SceneGraph) -> SceneGraph:
    """The caption's own word for how two things are related comes first."""
    related = {frozenset((r.subject, r.object)) for r in graph.relations}
    new = [r for r in _found(graph) if frozenset((r.subject, r.object)) not in related]
    return replace(graph, relations=(*graph.relations, *new))


def _found(graph: SceneGraph) -> Iterator[Relation]:
    boxed = [(at, m.kind, m.box) for at, m in enumerate(graph.mentions) if m.kind and m.box]
    people = [(at, box) for at, kind, box in boxed if kind == PERSON]
    for at, kind, box in boxed:
        surfaces = [
            (_area(other), place)
            for place, own, other in boxed
            if _may_lie_on(kind, own) and _rests_on(box, other)
        ]
        predicate, rule = _RULES.get(kind, ("", None))
        fits = [(rule(person, box), place) for place, person in people] if rule else []
        if surfaces and predicate != "wear":
            yield Relation(at, "on", min(surfaces)[1])
        elif fits and (best := max(fits))[0] > 0:
            shared = kind in ("couch", "bench", "bed")
            owners = [place for fit, place in fits if fit > 0] if shared else [best[1]]
            yield from (Relation(owner, predicate, at) for owner in owners)


def _may_lie_on(kind: str, surface: str) -> bool:
    if surface == "dining table":
        return kind not in (
            PERSON,
            "chair",
            "bench",
            "couch",
            surface,
            "tie",
            "handbag",
            "backpack",
        )
    small = group_of(kind) == "animal" or kind == "teddy bear"
    return small and surface in ("couch", "bed", "bench", "chair")


def _rests_on(thing: Box, surface: Box) -> bool:
    """Its foot is on the surface, though its top may stand above it."""
    middle = (thing[0] + thing[2]) / 2
    footed = surface[0] < middle < surface[2] and surface[1] < thing[3] <= surface[3] + 0.02
    return footed and _inside(thing, surface) > 0.3 and _area(thing) < _area(surface)


def _wears(person: Box, thing: Box) -> float:
    return (_inside(thing, person) > 0.85) * _centred(thing, person)


def _carries(person: Box, thing: Box) -> float:
    near = _inside(thing, person, 0.15) > 0.6 and _area(thing) < _area(person) / 2
    return (near and _depth(thing, person) < 0.8) * _inside(thing, person)


def _holds(person: Box, thing: Box) -> float:
    near = _inside(thing, person, 0.05) > 0.8 and _area(thing) < _area(person) / 3
    return (near and _depth(thing, person) < 0.75) * _centred(thing, person)


def _wields(person: Box, thing: Box) -> float:
    """A bat or an umbrella reaches far out of its holder's box."""
    sized = _area(person) / 50 < _area(thing) < 2 * _area(person)
    return (sized and _depth(thing, person) < 0.8) * (_inside(thing, person, 0.15) - 0.2)


def _rides(person: Box, thing: Box) -> float:
    height = person[3] - person[1]
    above = person[1] < thing[1] < person[3] + 0.1 * height and person[3] < thing[3] + 0.05 * height
    sized = 0.04 < _area(thing) / _area(person) < 8 and _depth(thing, person) > 0.6
    return (above and sized) * (_centred(person, thing) - 0.3)


def _sits(person: Box, seat: Box) -> float:
    left, top, right, bottom = person
    hips = (
        left + (right - left) / 4,
        (top + bottom) / 2,
        right - (right - left) / 4,
        (top + 3 * bottom) / 4,
    )
    sized = _area(seat) > _area(person) / 3 and seat[1] < (top + bottom) / 2
    return sized * (_inside(hips, seat) - 0.7)


def _area(box: Box) -> float:
    return float(geometry.areas([box])[0])


def _inside(box: Box, other: Box, margin: float = 0) -> float:
    return float(geometry.shares_inside([box], geometry.grown([other], margin))[0, 0])


def _centred(box: Box, other: Box) -> float:
    """1 if their middles are one above the other, and 0 if its middle is at the other's side."""
    return max(0.01, 1 - abs(box[0] + box[2] - other[0] - other[2]) / (other[2] - other[0]))


def _depth(thing: Box, person: Box) -> float:
    """How far down the person its middle is: 0 at the head, and 1 at the feet."""
    return ((thing[1] + thing[3]) / 2 - person[1]) / (person[3] - person[1])


_RULES: dict[str, tuple[str, _Rule]] = {
    kind: (predicate, rule)
    for predicate, rule, kinds in (
        ("wear", _wears, "tie, baseball glove"),
        ("carry", _carries, "backpack, handbag, suitcase"),
        ("hold", _holds, "bottle, wine glass, cup, fork, knife, spoon, cell phone, remote, book"),
        ("hold", _holds, "banana, apple, sandwich, hot dog, donut, scissors, toothbrush, frisbee"),
        ("hold", _wields, "umbrella, tennis racket, baseball bat"),
        ("ride", _rides, "bicycle, motorcycle, horse, skateboard, surfboard, snowboard, skis"),
        ("sit on", _sits, "chair, couch, bench"),
        ("on", _sits, "bed"),
    )
    for kind in kinds.split(", ")
}
