"""Which events a chapter tells: the main ones, once each, in order."""

import math
from collections import defaultdict
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from reelgraph.generation.brief import whole_brief
from reelgraph.generation.event_sentences import main_fact
from reelgraph.scene.subgraph import SubgraphEntity, SubgraphEvent
from reelgraph.scene.text.words import head, verb_stem

MOST_EVENTS = 5
_MINOR = 0.2
"""An event is dropped if it matters less than this share of its chapter's main one."""
_LESS_NEW = 0.5
"""What is left of an event's worth for each told one that has its object or its verb."""
_NEW_SUBJECT = 1.5
_GLIMPSE = 0.4
"""A frame of less weight is often one of a dissolve, which a captioner makes little of."""
_ANYWHERE = frozenset("cook dance drive fly gather sit stand talk walk".split())

_Action = tuple[int, str, str | None]


def main_events(
    events: Sequence[SubgraphEvent], entities: Sequence[SubgraphEntity]
) -> list[list[SubgraphEvent]]:
    """For each chapter in which something new and sure happens. Events come in order of start."""
    action = partial(_action, entities=entities)
    told: set[_Action] = set()
    chapters = []
    steady = {_between(event, entities) for event in events if len(event.frames) > 1}
    sure = [event for event in events if _is_sure(event, entities, steady)]
    for _, own in groupby(sure, lambda event: event.chapter):
        new = [event for event in own if action(event) not in told]
        # How things merely are is told only where nothing is done.
        doings = [event for event in new if _is_doing(event)]
        states = [event for event in new if event.predicate != "appear"]
        if chosen := _chosen(doings or states or new, action):
            told |= {*map(action, chosen)}
            chapters.append(chosen)
    return chapters


def who(place: int, entities: Sequence[SubgraphEntity]) -> int:
    """One number for all the entities that nothing tells apart."""
    double = entities[place].maybe
    return place if double is None else double


def importance(start: float, end: float, confidence: float) -> float:
    return math.sqrt(max(end - start, 0.01)) * (0.25 + confidence)


def _is_sure(
    event: SubgraphEvent, entities: Sequence[SubgraphEntity], steady: Container[object]
) -> bool:
    """One frame's "cutting paper" is likely a misreading of the others' "folding paper"."""
    again = len(event.frames) > 1
    if entities[event.subject].checked and not again:
        misread = event.object is not None and _between(event, entities) in steady
        if misread or sum(frame.weight for frame in event.frames) < _GLIMPSE:
            return False
    ends = (entities[at] for at in (event.subject, event.object) if at is not None)
    return all(each.is_sure(again) for each in ends)


def _between(event: SubgraphEvent, entities: Sequence[SubgraphEntity]) -> tuple[int, int | None]:
    return who(event.subject, entities), event.object


def _is_doing(event: SubgraphEvent) -> bool:
    briefs = map(whole_brief, event.frames[:1])
    facts = (main_fact(brief, event.subject, event.object) for brief in briefs)
    return any(fact and fact.is_action for fact in facts)


def _chosen(
    events: Sequence[SubgraphEvent], action: Callable[[SubgraphEvent], _Action]
) -> list[SubgraphEvent]:
    alike: dict[_Action, list[SubgraphEvent]] = defaultdict(list)
    for each in events:
        alike[action(each)].append(each)
    worth = {key: _worth(own) for key, own in alike.items()}
    bar = _MINOR * max(worth.values(), default=0)
    worth = {key: value for key, value in worth.items() if value >= bar}
    chosen: list[_Action] = []

    def now_worth(key: _Action) -> float:
        subject, verb, target = key
        like = sum(verb == v or (target is not None and target == t) for _, v, t in chosen)
        new = all(subject != other for other, _, _ in chosen)
        return worth[key] * (_NEW_SUBJECT if new else _LESS_NEW**like)

    while worth and len(chosen) < MOST_EVENTS:
        chosen.append(best := max(worth, key=now_worth))
        del worth[best]
    told = (_as_one(own) for key, own in alike.items() if key in chosen)
    return sorted(told, key=lambda event: event.start)


def _worth(events: Sequence[SubgraphEvent]) -> float:
    return math.hypot(*(importance(each.start, each.end, each.confidence) for each in events))


def _as_one(events: Sequence[SubgraphEvent]) -> SubgraphEvent:
    """Of the entities that take part in one action, those who matter most, when they first do."""
    between: dict[object, list[SubgraphEvent]] = defaultdict(list)
    for each in events:
        between[each.subject, each.object].append(each)
    own = max(between.values(), key=_worth)
    return replace(own[0], frames=tuple(frame for each in own for frame in each.frames))


def _action(event: SubgraphEvent, entities: Sequence[SubgraphEntity]) -> _Action:
    """Where someone talks or stands makes no new action. What they hold does."""
    verb = verb_stem(event.predicate)
    anywhere = verb in _ANYWHERE and " " in event.predicate
    target = None if anywhere or event.object is None else head(entities[event.object].name)
    return who(event.subject, entities), verb, target
