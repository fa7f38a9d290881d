"""How a correction finds its entities again, though each version has ids of its own.

It remembers where and when each of their mentions was seen.
"""

import hashlib
from collections import defaultdict
from collections.abc import Sequence

from reelgraph.scene import geometry
from reelgraph.scene.corrections.correction import Anchor, Anchors
from reelgraph.scene.corrections.draft import UnfitError, are_simultaneous
from reelgraph.scene.graph import Consolidated, Entity, Frame, Mention, MentionKey, Track
from reelgraph.scene.kinds import group_of
from reelgraph.scene.paths import box_at
from reelgraph.scene.text.traits import are_unlike, general_name
from reelgraph.scene.text.words import head

_SAME_PLACE = 0.4
"""The least overlap of two boxes of one thing."""
_LEAST_SHARE = 1 / 3
"""Of an entity's mentions. If fewer fit, consolidation has mostly made it of something else."""


def anchored(video: Consolidated, entities: Sequence[int]) -> Anchors:
    def anchor(key: MentionKey) -> Anchor:
        f, m = video.frames[key.frame], video.mention(key)
        return Anchor(key, f.time, f.start, f.end, m.name, m.kind, m.box, _is_alone(m, f))

    own = (tuple(map(anchor, video.graph.entities[at].mentions)) for at in entities)
    return Anchors(_digest(video.frames), tuple(own))


def find(video: Consolidated, anchors: Anchors) -> list[MentionKey]:
    """The mentions that are meant, the first entity's first.

    In the same frames they are the very same, however those were merged. In other frames they
    are those of the entities that are mostly seen when and where the anchors were.
    """
    if anchors.frames == _digest(video.frames):
        return [anchor.key for own in anchors.entities for anchor in own]
    near: dict[int, list[tuple[int, Anchor]]] = defaultdict(list)
    for at, frame in enumerate(video.frames):
        for side, own in enumerate(anchors.entities):
            near[at] += [(side, a) for a in own if _spans(a, frame.time) or _spans(frame, a.time)]
    fitting = []
    for entity in video.graph.entities:
        sides = [{s for s, a in near[k.frame] if _fits(a, k, video)} for k in entity.mentions]
        tested = sum(
            any(_spans(a, video.frames[key.frame].time) for _, a in near[key.frame])
            for key in entity.mentions
        )
        if (count := sum(map(bool, sides))) >= max(tested / 2, _LEAST_SHARE * len(sides)):
            fitting.append((count, set[int]().union(*sides), entity))
    taken: list[tuple[set[int], Entity]] = []
    for _, own_sides, entity in sorted(fitting, key=lambda each: -each[0]):
        if not any(own_sides & other and _are_two(entity, e, video) for other, e in taken):
            taken.append((own_sides, entity))
    if len({side for own_sides, _ in taken for side in own_sides}) < len(anchors.entities):
        raise UnfitError("nothing like it is seen there")
    return [key for _, e in sorted(taken, key=lambda each: min(each[0])) for key in e.mentions]


def _fits(anchor: Anchor, key: MentionKey, video: Consolidated) -> bool:
    frame, mention = video.frames[key.frame], video.mention(key)
    before, box = Mention(anchor.name, kind=anchor.kind), mention.box
    track = None if mention.track is None else video.tracks[mention.track]
    if track and anchor.box and _spans(track, anchor.time):
        box = box_at(track.times, track.boxes, anchor.time)
    elif not _spans(anchor, frame.time):
        return False
    if box and anchor.box:
        sorts = {group_of(each.kind or "") or each.kind for each in (before, mention)}
        placed = geometry.overlaps([box], [anchor.box]).item() >= _SAME_PLACE
        return placed and (len(sorts) == 1 or _are_alike(before, mention))
    return _are_alike(before, mention) and anchor.alone and _is_alone(mention, frame)


def _spans(span: Anchor | Frame | Track, time: float) -> bool:
    return span.start <= time < span.end or time == span.start


def _are_alike(one: Mention, other: Mention) -> bool:
    people = general_name(one.name) and general_name(one.name) == general_name(other.name)
    return head(one.name) == head(other.name) or bool(people and not are_unlike(one, other))


def _is_alone(mention: Mention, frame: Frame) -> bool:
    return sum(_are_alike(mention, other) for other in frame.graph.mentions) == 1


def _are_two(one: Entity, other: Entity, video: Consolidated) -> bool:
    together = {key.frame for key in one.mentions} & {key.frame for key in other.mentions}
    return bool(together) or are_simultaneous(video.tracks[n] for n in one.tracks + other.tracks)


def _digest(frames: Sequence[Frame]) -> str:
    shown = (
        f"{frame.time:.3f} {m.name} {' '.join(f'{side:.4f}' for side in m.box or ())} {at}"
        for at, frame in enumerate(frames)
        for m in frame.graph.mentions
    )
    return hashlib.sha256("\n".join(shown).encode()).hexdigest()[:16]
