"""Where a clause holds in the graph, and whether the graph can tell that it holds nowhere."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace

from reelgraph.generation.answers import amount, colours_of, named, sentence, support
from reelgraph.graphstore import questions
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.questions import Scope
from reelgraph.operations.ask.inquiry import Inquiry
from reelgraph.results import Support
from reelgraph.scene.kinds import PERSON, PLACES
from reelgraph.scene.sightings import Sighting, individuals, merged
from reelgraph.scene.sought import Sought, kinds_needed, may_be, passage_of, predicates, sought
from reelgraph.scene.text.clauses import ANYTHING, Clause, Thing
from reelgraph.scene.text.words import COLOURS, singular

_ANYWHERE = frozenset("area place space background distance".split())
_HERE = _ANYWHERE | frozenset("room building street road sidewalk pavement square path".split())
"""Asked of one video, "in the room" means in the picture."""


@dataclass(frozen=True)
class Finding:
    cypher: str
    sightings: list[Sighting]
    """In order of time, video by video."""
    way: str | None = None
    """`stay`, `appear`, `enter` or `leave`. None is an action, which captions tell of only some."""


def find(inquiry: Inquiry, clause: Clause) -> Finding:
    """The first way of putting the clause that finds anything, or else the first of all."""
    tried = []
    for cypher, way in _queries(inquiry, _without_here(inquiry, clause)):
        found = merged(inquiry.sightings(cypher))
        tried.append(Finding(cypher, _picked(inquiry, found, clause.subject), way))
        if found:
            return tried[-1]
    inquiry.cypher = tried[0].cypher
    if inquiry.look and clause.verb and not tried[0].way:
        return replace(tried[0], sightings=inquiry.look(inquiry, clause))
    return tried[0]


def absence(inquiry: Inquiry, clause: Clause) -> list[Support]:
    """What shows that a thing which was not found is not there. Empty if nobody can know that."""
    clause = _without_here(inquiry, clause)
    thing, asked = clause.subject, inquiry.cypher
    if clause.objects or not passage_of(clause) or thing.name == ANYTHING:
        return []
    looks = questions.looks(inquiry.database, inquiry.scope, ())
    if not looks or not all(_is_thorough(look, inquiry) for look in looks):
        return []
    if not (kinds := kinds_needed(thing, inquiry.models.detector.kinds)):
        return []
    same = sought(Thing(PERSON if PERSON in kinds else thing.name), inquiry.names)
    any_such = Sought((*sorted(kinds),), same.names if same else ())
    others = merged(inquiry.sightings(questions.sightings(inquiry.scope, any_such, sure=False)))
    inquiry.cypher = asked
    if others:
        differ = all(_differs(each, thing) for each in others)
        return [*map(support, others)] if differ else []
    if any(look["glimpsed"] for look in questions.looks(inquiry.database, inquiry.scope, kinds)):
        return []
    return [
        Support(
            **{key: look[key] for key in ("video", "name", "start", "end")},
            source="graph",
            text=sentence(
                f"the detector found no {named(thing)}",
                inquiry.reading.period or f"in {amount(look['frames'], 'frame')}",
            ),
        )
        for look in looks
    ]


def _is_thorough(look: Row, inquiry: Inquiry) -> bool:
    """Whether the detector whose kinds we know saw all of the video."""
    ours = json.loads(look["settings"]).get("detector") == inquiry.settings.detector
    return ours and look["detected"] == look["frames"] and not look["partial"]


def _differs(seen: Sighting, thing: Thing) -> bool:
    """A woman is not the man who was asked for, and a white car is not the red one."""
    if not may_be(singular(seen.name), thing):
        return True
    own, wanted = {*colours_of(seen.attributes)}, COLOURS.intersection(thing.attributes)
    return bool(own and wanted) and own.isdisjoint(wanted)


def _without_here(inquiry: Inquiry, clause: Clause) -> Clause:
    here = _HERE if inquiry.video else _ANYWHERE | {"room"}
    objects = tuple(thing for thing in clause.objects if thing.name not in here)
    if objects == clause.objects:
        return clause
    is_placed = clause.particle in ("in", "on", "at", "inside") and not objects
    return replace(clause, objects=objects, particle=None if is_placed else clause.particle)


def _queries(inquiry: Inquiry, clause: Clause) -> Iterator[tuple[str, str | None]]:
    subject = sought(clause.subject, inquiry.names)
    objects = [*filter(None, (sought(thing, inquiry.names) for thing in clause.objects))]
    way, action = passage_of(clause), predicates(clause)
    if way and (clause.verb == "visit" or all(thing.name in PLACES for thing in clause.objects)):
        passes = way in ("enter", "leave")
        scope = inquiry.wider_scope if passes else inquiry.scope
        yield questions.sightings(scope, subject, objects, way), way
        if not passes:
            return
    scope = inquiry.wider_scope
    if clause.verb:
        yield questions.events(scope, subject, action, objects), None
    if objects:
        yield questions.relations(scope, subject, action, objects), None
    elif subject and not subject.is_followed:  # "the door opens" as someone opens it
        yield questions.events(scope, None, action, [subject]), None


def _picked(inquiry: Inquiry, found: list[Sighting], thing: Thing) -> list[Sighting]:
    """Only those of "the second man", who is the second to be seen at all."""
    if thing.place is None or not found:
        return found
    asked, everyone = inquiry.cypher, sought(thing, inquiry.names)
    firsts = individuals(inquiry.sightings(questions.sightings(Scope(inquiry.video), everyone)))
    inquiry.cypher = asked
    videos = {each.video: [own for own in firsts if own.video == each.video] for each in found}
    chosen = {own[thing.place].entity for own in videos.values() if thing.place < len(own)}
    return [each for each in found if each.entity in chosen]
