"""Identity over time. Shots that show one place are a scene, and only a scene's graphs merge."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, groupby

import numpy as np

from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Entity, Frame, MentionKey, Merge, Relation, Track, VideoGraph
from reelgraph.scene.individuals import individuals

_DISSOLVED = 0.63
"""Neighbours whose pictures' cosine is lower are of two shots, though no sudden cut was seen."""
_SAME_SOON, _SAME_LATER = 0.8, 0.86
"""The cosine from which two pictures show one scene, if they are close in time and if not."""
_SOON_SECONDS, _UNRELATED_SECONDS = 20, 30
_ABOVE_THE_LOOK = 0.07
_LOOK_FRAMES = 100


def with_scenes(
    frames: Sequence[Frame], pictures: Vectors | None, tracks: Sequence[Track] = ()
) -> list[Frame]:
    """A shot is in the scene of the earlier frame that it is most like, or else begins one."""
    times, followed = [frame.time for frame in frames], set[int]()
    for track in tracks:  # what is followed from one frame to the next shows that they are one shot
        followed.update(range(bisect_left(times, track.start) + 1, bisect_right(times, track.end)))
    shots = [0]
    for at in range(1, len(frames)):
        dissolved = pictures is not None and pictures[at - 1] @ pictures[at] < _DISSOLVED
        shots.append(
            shots[-1]
            + bool((dissolved and at not in followed) or frames[at].shot != frames[at - 1].shot)
        )
    if pictures is None:
        return [replace(f, shot=shot, scene=shot) for f, shot in zip(frames, shots, strict=True)]

    ends = np.array([frame.end for frame in frames])
    placed: list[Frame] = []
    scenes, same_soon = 0, _bar_for_near_shots(ends, pictures)
    for shot, group in groupby(range(len(frames)), shots.__getitem__):
        own, first = list(group), len(placed)
        soon = frames[first].start - ends[:first] < _SOON_SECONDS
        likeness = (pictures[:first] @ pictures[own].T).max(axis=1)
        margins = likeness - np.where(soon, same_soon, _SAME_LATER)
        scene = placed[margins.argmax()].scene if (margins >= 0).any() else scenes
        scenes = max(scenes, scene + 1)
        placed += [replace(frames[at], shot=shot, scene=scene) for at in own]
    return placed


def _bar_for_near_shots(ends: Vectors, pictures: Vectors) -> float:
    """All of a film may have one look, which its far-apart frames show. A scene is more alike."""
    some = slice(None, None, 1 + len(ends) // _LOOK_FRAMES)
    apart = ends[some, None] - ends[some] > _UNRELATED_SECONDS
    look = float(np.median((pictures[some] @ pictures[some].T)[apart])) if apart.any() else 0
    return min(max(_SAME_SOON, look + _ABOVE_THE_LOOK), _SAME_LATER)


def consolidate_scenes(
    frames: Sequence[Frame],
    phrase_vectors: Mapping[str, Vectors],
    threshold: float,
    tracks: Sequence[Track] = (),
) -> VideoGraph:
    """Each scene's consolidated graph, side by side in one."""
    scenes: dict[int, list[int]] = defaultdict(list)
    for at, frame in enumerate(frames):
        scenes[frame.scene].append(at)
    entities: dict[MentionKey, Entity] = {}
    edges: list[tuple[MentionKey, Relation, MentionKey]] = []
    merges: list[Merge] = []
    for own in scenes.values():
        belongings = individuals([frames[at] for at in own], tracks, threshold)
        graph = consolidate([frames[at].graph for at in own], phrase_vectors, threshold, belongings)
        keys = {k: k._replace(frame=own[k.frame]) for e in graph.entities for k in e.mentions}
        firsts = [keys[entity.mentions[0]] for entity in graph.entities]
        for first, entity in zip(firsts, graph.entities, strict=True):
            mentions = tuple(keys[key] for key in entity.mentions)
            weight = round(sum(frames[key.frame].weight for key in mentions), 2)
            entities[first] = replace(entity, mentions=mentions, weight=weight)
        edges += [(firsts[r.subject], r, firsts[r.object]) for r in graph.relations]
        steps = merges[-1].step if merges else 0
        merges += [
            Merge(steps + m.step, m.similarity, keys[m.mention], keys[m.joined])
            for m in graph.merges
        ]
    places = {key: at for at, key in enumerate(sorted(entities))}
    return VideoGraph(
        with_namesakes([entities[key] for key in places], frames),
        tuple(sorted(replace(r, subject=places[s], object=places[o]) for s, r, o in edges)),
        tuple(merges),
    )


def with_namesakes(entities: Sequence[Entity], frames: Sequence[Frame]) -> tuple[Entity, ...]:
    """Each scene's main "man" goes with the other scenes' main ones, its second with theirs.

    Tracked individuals whom no frame shows together may share a rank, as they do across scenes.
    """
    taken: dict[tuple[object, ...], set[int]] = defaultdict(set)
    roles = {}
    for at in sorted(range(len(entities)), key=lambda at: -entities[at].weight):
        name, shown = entities[at].name, [key.frame for key in entities[at].mentions]
        beside = [(name, "frame", frame) for frame in shown]
        scene = (name, "scene", frames[shown[0]].scene)
        if entities[at].tracks:
            rivals = {rank for place in beside for rank in taken[place]}
            rank = next(rank for rank in count() if rank not in rivals)
        else:
            rank = len(taken[scene])
        roles[at] = name, rank
        for place in (*beside, scene):
            taken[place].add(rank)
    firsts: dict[tuple[str, int], int] = {}
    return tuple(
        replace(entity, namesake=firsts.setdefault(roles[at], at))
        for at, entity in enumerate(entities)
    )
