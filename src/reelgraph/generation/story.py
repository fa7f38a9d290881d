"""Which events a chapter tells: the main ones, once each, in order."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from reelgraph.scene.subgraph import SubgraphEvent
from reelgraph.scene.text.words import verb_stem

MOST_EVENTS = 5
_MINOR = 0.2
"""An event is dropped if it matters less than this share of its chapter's main one."""
_LESS_NEW = 0.5
"""What is left of an event's worth for each told one that has its object or its verb."""
_NEW_SUBJECT = 1.5

_Action = tuple[int, str, int | None]


def main_events(events: Sequence[SubgraphEvent]) -> list[list[SubgraphEvent]]:
    """For each chapter in which something new happens. Events come in order of their start."""
    told: set[_Action] = set()
    chapters = []
    for _, own in groupby(events, lambda event: event.chapter):
        new = [event for event in own if _action(event) not in told]
        # That a thing is merely there is told only where nothing else is.
        if chosen := _chosen([event for event in new if event.predicate != "appear"] or new):
            told |= {*map(_action, chosen)}
            chapters.append(chosen)
    return chapters


def importance(start: float, end: float, confidence: float) -> float:
    return math.sqrt(max(end - start, 0.01)) * (0.25 + confidence)


def _chosen(events: Sequence[SubgraphEvent]) -> list[SubgraphEvent]:
    firsts: dict[_Action, SubgraphEvent] = {}
    worth: dict[_Action, float] = {}
    for each in events:
        first = firsts.setdefault(key := _action(each), each)
        if first is not each:
            firsts[key] = replace(first, frames=first.frames + each.frames)
        worth[key] = math.hypot(
            worth.get(key, 0), importance(each.start, each.end, each.confidence)
        )
    bar = _MINOR * max(worth.values(), default=0)
    worth = {key: value for key, value in worth.items() if value >= bar}
    chosen: list[_Action] = []

    def now_worth(key: _Action) -> float:
        subject, verb, target = key
        alike = sum(verb == v or (target is not None and target == t) for _, v, t in chosen)
        new = all(subject != other for other, _, _ in chosen)
        return worth[key] * (_NEW_SUBJECT if new else _LESS_NEW**alike)

    while worth and len(chosen) < MOST_EVENTS:
        chosen.append(best := max(worth, key=now_worth))
        del worth[best]
    return [event for key, event in firsts.items() if key in chosen]


def _action(event: SubgraphEvent) -> _Action:
    return event.subject, verb_stem(event.predicate), event.object
