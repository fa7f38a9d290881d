"""Weighing the evidence: what one frame alone claims, and nothing else bears out, is doubted.

It stays in the graph, where an audit shows it. Sentences, paragraphs and events leave it out.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from reelgraph.scene.graph import Entity, Frame, MentionKey, Track, VideoGraph
from reelgraph.scene.motion import stays_put
from reelgraph.scene.text.words import head, indefinite, is_action, verb_stem

Lead = Callable[[int, str], float]
"""How well the picture of the frame at a position fits some words."""

_NEIGHBOURS = 3
"""Frames on each side."""
_SURE_ALONE, _SURE_ENOUGH = 0.4, 0.1
"""The least confidence of what one frame claims, and of what several do and the detector missed."""
_AN_ACTION, _UNCHALLENGED, _BELOW_A_RIVAL = 0.07, 0.05, 0.015
"""The least lead of an action that one frame claims, and the least if no neighbour claims any."""
_ON_FOOT = re.compile(r"\b(walk|run|runn|jogg?)(ing|s) (down|up|along|across|through|into|past)\b")
"""Someone whose track stands still does not do this, though they may run on a treadmill."""


class _Claim(NamedTuple):
    subject: MentionKey
    verb: str
    target: str
    """Its direct object, if it has one. Holding a cup does not bear out holding a gun."""
    words: str


def with_doubts(
    frames: Sequence[Frame], graph: VideoGraph, tracks: Sequence[Track], lead: Lead | None
) -> list[Frame]:
    """With no pictures there is no `lead`, and nothing is doubted."""
    doubts: dict[MentionKey, list[str]] = defaultdict(list)
    if lead is not None and _can_judge(frames, graph):
        for entity in (each for each in graph.entities if _is_doubtful(each, frames)):
            for at, place in entity.mentions:
                doubts[MentionKey(at, place)].append(frames[at].graph.mentions[place].name)
        for claim in _doubtful_actions(frames, tracks, lead):
            doubts[claim.subject].append(claim.verb)
    done = []
    for at, frame in enumerate(frames):
        mentions = tuple(
            replace(mention, doubted=(*dict.fromkeys(doubts[MentionKey(at, place)]),))
            for place, mention in enumerate(frame.graph.mentions)
        )
        done.append(replace(frame, graph=replace(frame.graph, mentions=mentions)))
    return done


def _can_judge(frames: Sequence[Frame], graph: VideoGraph) -> bool:
    """Imported captions may tell what no picture shows, such as what is said. Then none fits."""
    sure = any((entity.confidence or 0) >= _SURE_ALONE for entity in graph.entities)
    return sure or frames[0].detections is not None


def _is_doubtful(entity: Entity, frames: Sequence[Frame]) -> bool:
    """A neighbour across a cut bears it out too, though what that shows is another entity."""
    at = entity.mentions[0].frame
    witnesses = {
        f if frames[f].graph.mentions[m].score else frames[f].witness for f, m in entity.mentions
    }
    again = len(witnesses) > 1 or any(
        head(mention.name) == head(entity.name)
        for near in _around(at, frames)
        for mention in frames[near].graph.mentions
    )
    if again and frames[at].detections is None:
        return False
    return (entity.confidence or 0) < (_SURE_ENOUGH if again else _SURE_ALONE)


def _doubtful_actions(
    frames: Sequence[Frame], tracks: Sequence[Track], lead: Lead
) -> Iterator[_Claim]:
    claims = [[*_claims(at, frame)] for at, frame in enumerate(frames)]
    for at, frame in enumerate(frames):
        near = [claim for other in _around(at, frames) for claim in claims[other]]
        for claim in claims[at]:
            track = frame.graph.mentions[claim.subject.position].track
            walks = _ON_FOOT.search(claim.words)
            if walks and track is not None and stays_put(tracks[track], frame.start, frame.end):
                yield claim
            elif not any((each.verb, each.target) == (claim.verb, claim.target) for each in near):
                own = lead(at, claim.words)
                beaten = (own < lead(at, rival.words) - _BELOW_A_RIVAL for rival in near)
                if own < (_AN_ACTION if near else _UNCHALLENGED) or any(beaten):
                    yield claim


def _claims(at: int, frame: Frame) -> Iterator[_Claim]:
    """In bare words, "a man driving a car", so that rivals differ in their actions alone."""
    mentions = frame.graph.mentions
    said = [(place, mention.remark, "") for place, mention in enumerate(mentions)]
    for r in (r for r in frame.graph.relations if r.wording):
        first, second = r.ends
        name = mentions[second].name
        said.append((first, f"{r.wording} {indefinite(name)}", "" if " " in r.wording else name))
    for place, words, target in said:
        if is_action(words):
            subject = indefinite(mentions[place].name)
            key = MentionKey(at, place)
            yield _Claim(key, verb_stem(words), target and head(target), f"{subject} {words}")


def _around(at: int, frames: Sequence[Frame]) -> list[int]:
    near = range(max(0, at - _NEIGHBOURS), min(at + _NEIGHBOURS + 1, len(frames)))
    return [other for other in near if frames[other].witness != frames[at].witness]
