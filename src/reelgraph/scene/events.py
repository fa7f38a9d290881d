"""Timed events from the frames' relations, after Videos-to-Paragraphs (COLING 2020).

As there, spans are proposed, scored, and thinned by non-maximum suppression. The paper learns the
score from labelled videos; here it is how steadily the frames of the span state the action.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress, pairwise

from reelgraph.scene.graph import Event, Frame, MentionKey, SceneGraph, Track, VideoGraph, owners_of
from reelgraph.scene.kinds import group_of
from reelgraph.scene.motion import motion_events
from reelgraph.scene.telling import believed
from reelgraph.scene.text.words import is_action, lemma, verb_stem

_LONGEST_LAPSE = 2
"""A span may bridge this many frames in a row that show its subject but do not state its action."""
_MOST_RUNS = 64
_PROGRESSIVE = re.compile(r"\b(is|are) \w+ing\b")
_DOUBT = 0.5
"""The chance that one frame's caption is wrong about an action."""


@dataclass(frozen=True)
class _Statement:
    frame: int
    subject: int
    predicate: str
    object: int | None


def find_events(
    frames: Sequence[Frame],
    graph: VideoGraph,
    tracks: Sequence[Track] = (),
    slides: Sequence[Event] = (),
) -> tuple[Event, ...]:
    """In order of their start. Those that captions state have no sentences yet."""
    owners = owners_of(graph.entities)
    stays = _stays(frames, graph)
    actions: dict[tuple[object, ...], dict[int, _Statement]] = defaultdict(dict)
    for at, frame in _occupied(frames, tracks):
        for subject, predicate, target in _actions(frame.graph):
            ends = [None if m is None else owners[MentionKey(at, m)] for m in (subject, target)]
            statement = _Statement(at, owners[MentionKey(at, subject)], predicate, ends[1])
            stay = stays[MentionKey(at, subject)]
            actions[stay, verb_stem(predicate), *ends].setdefault(at, statement)

    events = []
    for stating in actions.values():
        for score, own in _suppressed(_proposals(list(stating), frames)):
            first = stating[own[0]]
            seen = [
                graph.entities[e].confidence for e in (first.subject, first.object) if e is not None
            ]
            events.append(
                Event(
                    *_span(first, own, frames, graph, tracks),
                    first.subject,
                    first.predicate,
                    first.object,
                    round(score * min(1 if each is None else each for each in seen), 3),
                    own,
                )
            )
    motions = [*motion_events(frames, graph, tracks)]
    on_slides = {at for slide in slides for at in slide.frames}
    events = [e for e in events if e.predicate != "appear" or not on_slides.issuperset(e.frames)]
    events = [*_not_idle(events, motions, frames, graph), *motions, *slides]
    events.sort(
        key=lambda event: (
            event.start,
            event.predicate != "enter",
            event.frames[0],
            -event.frames[-1],
        )
    )
    return tuple(_chained(events))


def _occupied(frames: Sequence[Frame], tracks: Sequence[Track]) -> Iterator[tuple[int, Frame]]:
    """Not those of an empty room: nobody is there, and nothing moves or others come and go."""
    visited = {
        frame.shot
        for frame in frames
        for mention in frame.graph.mentions
        if mention.track is not None
        and (track := tracks[mention.track]).fixed_camera
        and (track.enters or track.leaves)
    }
    for at, frame in enumerate(frames):
        if frame.shot in visited:
            occupied = any(mention.track is not None for mention in frame.graph.mentions)
        else:
            occupied = not frame.still or any(group_of(m.kind or "") for m in frame.graph.mentions)
        if occupied:
            yield at, frame


def _not_idle(
    stated: Sequence[Event], motions: Sequence[Event], frames: Sequence[Frame], graph: VideoGraph
) -> Iterator[Event]:
    """Without what is left of a caption whose action was dropped or is doubted.

    "A vase" is then no event. "A man in a suit" is one, unless he is known to do more meanwhile,
    or does more at another time and was only doubted here.
    """
    moving, doing = {event.subject for event in motions}, defaultdict(list)
    firsts = [frames[event.frames[0]] for event in stated]
    acts = [any(is_action(each[0]) for each in _stated(believed(f.graph))) for f in firsts]
    for event in compress(stated, acts):
        doing[event.subject].append(event)
    for event, frame, acting in zip(stated, firsts, acts, strict=True):
        if acting or frame.detections is None:
            yield event
        elif group_of(graph.entities[event.subject].kind or ""):
            during = any(
                e.start <= event.start and event.end <= e.end for e in doing[event.subject]
            )
            doubted = any(m.doubted and not m.is_doubted for m in frame.graph.mentions)
            known = during or event.subject in moving or (doubted and doing[event.subject])
            yield from [event] * (not known)
        elif frame.caption and not _PROGRESSIVE.search(frame.caption):
            yield event


def _span(
    action: _Statement,
    stating: Sequence[int],
    frames: Sequence[Frame],
    graph: VideoGraph,
    tracks: Sequence[Track],
) -> tuple[float, float]:
    """That of its frames, less the time before its entities came and after they went."""
    first, last = frames[stating[0]], frames[stating[-1]]
    start, end = first.start, last.end
    for entity in (graph.entities[at] for at in (action.subject, action.object) if at is not None):
        for track in (tracks[number] for number in entity.tracks):
            if track.enters and track.start <= first.time <= track.end:
                start = max(start, track.start)
            if track.leaves and track.start <= last.time <= track.end:
                end = min(end, track.end)
    return start, end


def _stays(frames: Sequence[Frame], graph: VideoGraph) -> dict[MentionKey, int]:
    """For each mention, the frame since which its entity has been in view with no cut."""
    stays = {}
    for entity in graph.entities:
        stays[entity.mentions[0]] = entity.mentions[0].frame
        for last, key in pairwise(entity.mentions):
            before, after = frames[last.frame], frames[key.frame]
            unbroken = before.shot == after.shot and after.start <= before.end
            stays[key] = stays[last] if unbroken and key.frame == last.frame + 1 else key.frame
    return stays


def _stated(graph: SceneGraph) -> list[tuple[str, int, str, int | None]]:
    """What a frame's caption says: its wording, subject, predicate and object."""
    stated: list[tuple[str, int, str, int | None]] = [
        (r.wording, r.subject, r.predicate, r.object)
        for r in sorted(graph.relations, key=lambda r: max(r.subject, r.object))
        if r.wording
    ] + [
        (m.remark, at, lemma(m.remark.split()[0]), None)
        for at, m in enumerate(graph.mentions)
        if m.remark
    ]
    return stated


def _actions(graph: SceneGraph) -> list[tuple[int, str, int | None]]:
    """What a frame's mentions do. Where none does anything, what is said first of them."""
    stated = _stated(believed(graph))
    chosen = [each for each in stated if is_action(each[0])] or stated[:1]
    sure = [at for at, mention in enumerate(graph.mentions) if not mention.is_doubted]
    alone: list[tuple[int, str, int | None]] = [(at, "appear", None) for at in sure[:1]]
    return [(subject, predicate, target) for _, subject, predicate, target in chosen] or alone


def _proposals(
    stating: list[int], frames: Sequence[Frame]
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """Each run of frames that state an action, and each chain of runs, with its score."""
    runs = [[stating[0]]]
    for before, at in pairwise(stating):
        runs.append([at]) if at > before + 1 else runs[-1].append(at)
    for first in range(len(runs)):
        own: tuple[int, ...] = ()
        witnesses: set[object] = set()
        for run in runs[first : first + _MOST_RUNS]:
            if own and run[0] - own[-1] - 1 > _LONGEST_LAPSE:
                break
            own += tuple(run)
            witnesses.update(frames[at].witness for at in run)
            # A lapse counts half: a captioner tells only one of the things that go on.
            steadiness = 2 * len(own) / (len(own) + own[-1] - own[0] + 1)
            yield steadiness * (1 - _DOUBT ** len(witnesses)), own


def _suppressed(
    proposals: Iterator[tuple[float, tuple[int, ...]]],
) -> Iterator[tuple[float, tuple[int, ...]]]:
    """The best spans of one action that share no frame."""
    taken: set[int] = set()
    for score, own in sorted(proposals, key=lambda each: (-each[0], -len(each[1]))):
        if taken.isdisjoint(own):
            taken.update(own)
            yield score, own


def _chained(events: list[Event]) -> Iterator[Event]:
    """An event continues the last one that began before it and shares an entity."""
    history: dict[int, list[int]] = defaultdict(list)
    for at, event in enumerate(events):
        start = event.start, event.frames[0]
        own = [history[e] for e in (event.subject, event.object) if e is not None]
        earlier = [
            next(
                (
                    other
                    for other in reversed(past)
                    if (events[other].start, events[other].frames[0]) < start
                ),
                -1,
            )
            for past in own
        ]
        yield replace(event, continues=max(earlier) if max(earlier) >= 0 else None)
        for past in own:
            past.append(at)
