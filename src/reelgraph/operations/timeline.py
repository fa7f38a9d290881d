"""A version's events as people read them, with each thing said once.

The graph has an event for each subject, so "A man and a woman are dancing" is stored twice.
"""

from collections.abc import Sequence
from dataclasses import replace

from reelgraph.results import Event
from reelgraph.scene.graph import CAPTION


def timeline(events: Sequence[Event]) -> list[Event]:
    """Of events that captions state in one sentence at one time, the first stands for all.

    They come in order of start. Movements stay apart: two who enter together are two arrivals.
    """
    told: list[Event] = []
    latest: dict[str, int] = {}
    for event in events:
        at = latest.get(event.sentence) if CAPTION in event.sources else None
        if at is not None and (event.start < told[at].end or event.start == told[at].start):
            told[at] = _joined(told[at], event)
        else:
            latest[event.sentence] = len(told)
            told.append(event)
    return told


def _joined(first: Event, other: Event) -> Event:
    boxes = {(box.time, box.entity): box for box in (*first.boxes, *other.boxes)}
    known = {*first.entities, *first.other_entities}
    return replace(
        first,
        end=max(first.end, other.end),
        times=sorted({*first.times, *other.times}),
        boxes=sorted(boxes.values(), key=lambda box: box.time),
        other_entities=first.other_entities + [e for e in other.entities if e not in known],
    )
