"""One frame's graph from both its sources: what the caption says, and what the detector found."""

import math
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from reelgraph.scene import geometry
from reelgraph.scene.assignment import assign
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import CAPTION, DETECTOR, Mention, Relation, SceneGraph
from reelgraph.scene.kinds import group_of, kinds_meant, kinds_possible, may_be_named
from reelgraph.scene.telling import without_mentions
from reelgraph.scene.text.traits import VAGUE, are_unlike, general_name
from reelgraph.scene.text.words import is_plural, singular

_SURE_IF_SUITED, _SURE = {"large": 0.6, "small": 0.9}, {"large": 0.95, "small": 0.98}
"""The least score of a detection that a caption omits: where the picture suits it, and in any."""
_AS_PLAIN = 0.45
"""A plural means those whose prominence is at least this share of the first one's."""


class Pixels:
    """What can be asked of a frame's pixels. These are the answers when no model looks at them."""

    def bears_out(self, mention: Mention) -> bool:
        """Whether they clearly show something that the detector did not find."""
        return False

    def suits(self, kind: str) -> bool:
        """Whether it is the sort of picture in which that kind is found."""
        return False

    def fit(self, mention: Mention, detection: Detection) -> float:
        """From -1 to 1, how much better than its rivals this box fits the mention's words."""
        return 0


class Fusion:
    """Takes a video's frames in order, and remembers what their captions have called each track."""

    def __init__(self, known: Collection[str]) -> None:
        """`known` are the detector's kinds."""
        self._known = known
        self._called: dict[int | None, Mention] = {}

    def fuse(
        self, graph: SceneGraph, detections: Sequence[Detection], pixels: Pixels
    ) -> SceneGraph:
        """The caption's mentions come first, in its order, and then the others by prominence."""
        found = sorted(filter(may_be_named, detections), key=_prominence, reverse=True)
        certain = {each.kind for each in found if each.score >= _SURE["small"]}
        sure = [d for d in found if _is_sure(d, d.kind in certain or pixels.suits(d.kind))]
        named = self._named(graph.mentions, found, sure, pixels)
        kept = _believed(graph, named, self._known, pixels)
        graph = without_mentions(graph, {*range(len(graph.mentions))} - {*kept})
        mentions = [self._placed(graph.mentions[at], named.get(at)) for at in kept]
        self._called |= {each.track: each for each in mentions if each.track is not None}
        places = {at: [place] for place, at in enumerate(kept)}
        left = [each for each in sure if each not in named.values()]
        for at in (at for at in kept if at in named and is_plural(graph.mentions[at].name)):
            for member in _others_meant(graph.mentions[at], named[at], left):
                left.remove(member)
                places[at].append(len(mentions))
                mentions.append(replace(_boxed(graph.mentions[at], member), wording="", remark=""))
        mentions += [_boxed(Mention(each.kind, sources=()), each) for each in left]
        return SceneGraph(tuple(mentions), tuple(_relations(graph.relations, places)))

    def _named(
        self,
        mentions: Sequence[Mention],
        found: Sequence[Detection],
        sure: Collection[Detection],
        pixels: Pixels,
    ) -> dict[int, Detection]:
        """For each mention that names a detection, which."""
        gains = np.zeros((len(mentions), len(found)))
        for at, mention in enumerate(mentions):
            own = self._candidates(mention, found, pixels)
            for place in own:
                each = found[place]
                # Of two mentions that fit alike, the earlier takes the more prominent box.
                plain = _prominence(each) / _prominence(found[own[0]]) * (1 + 0.1 / (1 + at))
                fit = pixels.fit(mention, each) + self._as_before(mention, each) if own[1:] else 0
                gains[at, place] = 2 + (each in sure) + plain + fit / 2
        return {at: found[place] for at, place in assign(gains)}

    def _candidates(
        self, mention: Mention, found: Sequence[Detection], pixels: Pixels
    ) -> list[int]:
        """A car seen from above is often detected as a bus, so the pixels may widen the choice."""
        kinds = kinds_possible(mention.name, self._known)
        if own := [place for place, each in enumerate(found) if each.kind in kinds]:
            return own
        groups = {*map(group_of, kinds_meant(mention.name, self._known))} - {None}
        own = [place for place, each in enumerate(found) if group_of(each.kind) in groups]
        return own if own and pixels.bears_out(mention) else []

    def _as_before(self, mention: Mention, detection: Detection) -> int:
        """1 if its track was last called this, and -1 if it was called what this cannot be."""
        before = self._called.get(detection.track)
        return (
            (before.name == singular(mention.name)) - are_unlike(before, mention) if before else 0
        )

    def _placed(self, mention: Mention, detection: Detection | None) -> Mention:
        """A cartoon's man is still a person. Unboxed "people" have no kind: they are not one."""
        meant = kinds_meant(mention.name, self._known)
        if detection is None:
            one = len(meant) == 1 and not is_plural(mention.name)
            return replace(mention, kind=meant.pop()) if one else mention
        if detection.kind not in kinds_possible(mention.name, self._known):
            detection = replace(detection, kind=min(meant))
        return _boxed(mention, detection)


def _prominence(detection: Detection) -> float:
    """A caption speaks of what is large and clear."""
    return detection.score**2 * math.sqrt(geometry.areas([detection.box])[0])


def _is_sure(detection: Detection, suited: bool) -> bool:
    """A kind that is followed has been judged by its whole track."""
    if group_of(detection.kind):
        return detection.track is not None
    size = "large" if geometry.is_large(detection.box) else "small"
    return detection.score >= (_SURE_IF_SUITED if suited else _SURE)[size]


def _believed(
    graph: SceneGraph,
    named: Collection[int],
    known: Collection[str],
    pixels: Pixels,
) -> list[int]:
    """Without what the detector should have found, and what the caption tied only to that.

    An invented man takes his invented suit with him, but not the bathroom that he is said to clean.
    """
    unfound = [at for at in range(len(graph.mentions)) if at not in named]
    missed = [at for at in unfound if kinds_meant(graph.mentions[at].name, known)]
    # A picture of the man who was found would also bear out the "someone" that he talks to.
    peopled = any(general_name(graph.mentions[at].name) for at in named)
    dropped = {
        at
        for at in missed
        if (peopled and graph.mentions[at].name in VAGUE)
        or not pixels.bears_out(graph.mentions[at])
    }
    for at in (at for at in unfound if at not in missed):
        ties = {r.subject + r.object - at for r in graph.relations if at in (r.subject, r.object)}
        if ties & dropped and ties.isdisjoint(named) and not pixels.bears_out(graph.mentions[at]):
            dropped.add(at)
    return [at for at in range(len(graph.mentions)) if at not in dropped]


def _others_meant(group: Mention, first: Detection, left: Sequence[Detection]) -> list[Detection]:
    """Who else "two men" or "people" are: as many as it says, or else those about as plain."""
    alike = [each for each in left if each.kind == first.kind]
    if count := next((int(each) for each in group.attributes if each.isdecimal()), 0):
        return alike[: count - 1]
    return [each for each in alike if _prominence(each) >= _AS_PLAIN * _prominence(first)]


def _boxed(mention: Mention, detection: Detection) -> Mention:
    """A box holds one thing, so "two men" becomes a man. The wording keeps the number."""
    if CAPTION in mention.sources and is_plural(mention.name) and not is_plural(detection.kind):
        own = (a for a in mention.attributes if not (a.isdecimal() or a.endswith(" of")))
        mention = replace(mention, name=singular(mention.name), attributes=tuple(own))
    return replace(
        mention,
        sources=(*mention.sources, DETECTOR),
        kind=detection.kind,
        box=detection.box,
        score=detection.score,
        track=detection.track,
    )


def _relations(stated: Sequence[Relation], places: dict[int, list[int]]) -> list[Relation]:
    """What is said of several is said of each, though only the first keeps the caption's words.

    Between two groups it is not known who goes with whom, so only their first members are related.
    """
    relations = []
    for r in (r for r in stated if r.subject in places and r.object in places):
        (subject, *subjects), (target, *targets) = places[r.subject], places[r.object]
        relations.append(replace(r, subject=subject, object=target))
        if not (subjects and targets):
            relations += [Relation(each, r.predicate, target) for each in subjects]
            relations += [Relation(subject, r.predicate, each) for each in targets]
    return relations
