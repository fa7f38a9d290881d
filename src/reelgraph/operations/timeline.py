"""A version's events as people read them, with each thing said once.

The graph has an event for each subject, so "A man and a woman are dancing" is stored twice.
"""

from collections.abc import Sequence
from dataclasses import replace

from reelgraph.results import Event
from reelgraph.scene.graph import CAPTION


def timeline(events: Sequence[Event]) -> list[Event]:
    """Of events that one frame's caption states in the same sentence, the first stands for all.

    Movements stay apart: two people who enter together are two arrivals.
    """
    groups: dict[int, list[int]] = {}
    stating: dict[tuple[str, float], int] = {}
    for at, event in enumerate(events):
        said = [(event.sentence, time) for time in event.times if CAPTION in event.sources]
        first, *others = sorted({at, *(stating[each] for each in said if each in stating)})
        groups[at] = [at]
        for other in others:
            groups[first] += (moved := groups.pop(other))
            stating |= {(event.sentence, t): first for m in moved for t in events[m].times}
        stating |= dict.fromkeys(said, first)
    return [_joined([events[at] for at in sorted(group)]) for group in groups.values()]


def _joined(events: Sequence[Event]) -> Event:
    first = events[0]
    if len(events) == 1:
        return first
    entities = dict.fromkeys(entity for event in events for entity in event.entities)
    boxes = {(box.time, box.entity): box for event in events for box in event.boxes}
    return replace(
        first,
        start=min(event.start for event in events),
        end=max(event.end for event in events),
        times=sorted({time for event in events for time in event.times}),
        boxes=sorted(boxes.values(), key=lambda box: box.time),
        other_entities=[entity for entity in entities if entity not in first.entities],
    )
