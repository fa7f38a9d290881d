"""A consolidated video while it is edited. What comes out keeps every rule of the graph."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from reelgraph.scene.consolidation import entity_of
from reelgraph.scene.graph import (
    USER,
    Consolidated,
    Entity,
    Mention,
    MentionKey,
    Merge,
    Relation,
    SceneGraph,
    Track,
    VideoGraph,
    owners_of,
)
from reelgraph.scene.scenes import with_namesakes


class UnfitError(Exception):
    """A correction cannot be made to this version. The message says why."""


def are_simultaneous(tracks: Iterable[Track]) -> bool:
    spans = sorted((track.start, track.end) for track in tracks)
    return any(first[1] >= second[0] for first, second in pairwise(spans))


class Draft:
    """An entity keeps its position until `done`, even if it has lost all its mentions."""

    def __init__(self, video: Consolidated) -> None:
        self.frames, self.tracks = [*video.frames], [*video.tracks]
        self.entities = [*video.graph.entities]
        self._merges = {merge.mention: merge for merge in video.graph.merges}

    def mention(self, key: MentionKey) -> Mention:
        return self.frames[key.frame].graph.mentions[key.position]

    def edit(self, key: MentionKey, **changes: Any) -> None:
        """Change a mention, and mark it as the user's work."""
        graph, mention = self.frames[key.frame].graph, replace(self.mention(key), **changes)
        mentions = [*graph.mentions]
        mentions[key.position] = replace(mention, sources=_union(mention.sources, [USER]))
        self.redraw(key.frame, replace(graph, mentions=tuple(mentions)))

    def redraw(self, frame: int, graph: SceneGraph) -> None:
        self.frames[frame] = replace(self.frames[frame], graph=graph)

    def gather(self, keys: Sequence[MentionKey], correction: int) -> int:
        """Make one entity of just these mentions, and return its position."""
        wanted = {*keys}
        owners = owners_of(self.entities)
        former = {owners[key]: self.entities[owners[key]] for key in keys}
        tracks = {self.mention(key).track for key in keys}
        if are_simultaneous(self.tracks[number] for number in tracks if number is not None):
            raise UnfitError("they are followed side by side, so they cannot be one")
        for at, entity in former.items():
            self.regroup(at, [key for key in entity.mentions if key not in wanted])
        own = [*former.values()]
        sure = [each.confidence for each in own if each.confidence is not None]
        made = {correction, *(number for each in own for number in each.corrections)}
        entity = replace(
            next((each for each in own if each.noun), own[0]),
            mentions=tuple(sorted(wanted)),
            confidence=max(sure) if len(sure) == len(own) else None,
            corrections=tuple(sorted(made)),
        )
        self.entities.append(entity)
        self._fold(at := len(self.entities) - 1)
        if [*entity.mentions] != [*own[0].mentions]:
            self.regroup(at, self.entities[at].mentions)
        self._join_scenes({self.frames[key.frame].scene for key in keys})
        return at

    def regroup(self, at: int, keys: Sequence[MentionKey]) -> None:
        """Give an entity these mentions, and what they say of it. A proper name stays."""
        old = self.entities[at]
        if not keys:
            self.entities[at] = replace(old, mentions=())
            return
        new = entity_of(keys, [frame.graph for frame in self.frames])
        self.entities[at] = replace(
            new,
            name=old.name if old.noun else new.name,
            noun=old.noun and new.name,
            confidence=old.confidence,
            corrections=old.corrections,
        )

    def drop(self, keys: Collection[MentionKey]) -> None:
        """Take mentions out of their frames, with their relations."""
        moved: dict[MentionKey, MentionKey | None] = dict.fromkeys(keys)
        for at in {key.frame for key in keys}:
            graph = self.frames[at].graph
            kept = [n for n in range(len(graph.mentions)) if MentionKey(at, n) not in moved]
            self.redraw(at, graph.keeping(kept))
            moved |= {MentionKey(at, old): MentionKey(at, new) for new, old in enumerate(kept)}
        self.entities = [
            replace(each, mentions=(*filter(None, (moved.get(k, k) for k in each.mentions)),))
            for each in self.entities
        ]
        self._merges = {
            key: replace(merge, mention=key, joined=moved.get(merge.joined, merge.joined) or key)
            for old, merge in self._merges.items()
            if (key := moved.get(old, old))
        }

    def renumber_tracks(self, new: Callable[[int | None], int | None], since: float = 0) -> None:
        """In the mentions and the detections of the frames from a time on."""
        for at, f in enumerate(self.frames):
            if f.time >= since:
                mentions = tuple(replace(m, track=new(m.track)) for m in f.graph.mentions)
                found = f.detections and tuple(replace(d, track=new(d.track)) for d in f.detections)
                graph = replace(f.graph, mentions=mentions)
                self.frames[at] = replace(f, graph=graph, detections=found)

    def done(self) -> Consolidated:
        tracks = self._shown_tracks()
        entities = sorted((e for e in self.entities if e.mentions), key=lambda e: e.mentions[0])
        for at, entity in enumerate(entities):
            own = {self.mention(key).track for key in entity.mentions}
            weight = round(sum(self.frames[key.frame].weight for key in entity.mentions), 2)
            numbers = tuple(sorted(number for number in own if number is not None))
            entities[at] = replace(entity, tracks=numbers, weight=weight)
        owners = owners_of(entities)
        stated = Counter(
            (owners[MentionKey(at, r.subject)], r.predicate, owners[MentionKey(at, r.object)])
            for at, frame in enumerate(self.frames)
            for r in frame.graph.relations
        )
        graph = VideoGraph(
            with_namesakes(entities, self.frames),
            tuple(Relation(*ends, support) for ends, support in sorted(stated.items())),
            tuple(self._merge_trees(entities)),
        )
        return Consolidated(self.frames, graph, tracks)

    def _fold(self, entity: int) -> None:
        """Where one frame has several of its mentions, they become one."""
        by_frame = defaultdict(list)
        for key in self.entities[entity].mentions:
            by_frame[key.frame].append(key)
        spare = []
        for at, own in (each for each in by_frame.items() if len(each[1]) > 1):
            kept, *others = own = sorted(own, key=lambda key: not self.mention(key).wording)
            mentions = [*map(self.mention, own)]
            seen = max(mentions, key=lambda m: (m.track is not None, bool(m.box)))
            self.edit(
                kept,
                **{field: getattr(seen, field) for field in ("kind", "box", "score", "track")},
                attributes=_union(*(m.attributes for m in mentions)),
                sources=_union(*(m.sources for m in mentions)),
            )
            places = {key.position: kept.position for key in others}
            relations: dict[tuple[int, str, int], Relation] = {}
            for r in sorted(self.frames[at].graph.relations, key=lambda r: not r.wording):
                s, o = places.get(r.subject, r.subject), places.get(r.object, r.object)
                if s != o:
                    relations.setdefault((s, r.predicate, o), replace(r, subject=s, object=o))
            self.redraw(at, replace(self.frames[at].graph, relations=(*relations.values(),)))
            spare += others
        self.drop(spare)

    def _join_scenes(self, scenes: Collection[int]) -> None:
        """An entity lies within one scene."""
        self.frames = [
            replace(frame, scene=min(scenes)) if frame.scene in scenes else frame
            for frame in self.frames
        ]

    def _shown_tracks(self) -> list[Track]:
        """Those that still have a mention, numbered anew in the frames."""
        shown = {m.track for frame in self.frames for m in frame.graph.mentions}
        kept = sorted(number for number in shown if number is not None)
        new: dict[int | None, int] = {old: number for number, old in enumerate(kept)}
        if len(kept) < len(self.tracks):
            self.renumber_tracks(new.get)
        return [self.tracks[number] for number in kept]

    def _merge_trees(self, entities: Sequence[Entity]) -> Iterator[Merge]:
        """A mention whose merge was undone, or that had none, joins its entity in a last step."""
        steps = count(1 + max((merge.step for merge in self._merges.values()), default=0))
        for entity in entities:
            earlier = {first := entity.mentions[0]}
            for key in entity.mentions[1:]:
                merge = self._merges.get(key)
                if not (merge and merge.joined in earlier):
                    self.edit(key)
                    merge = Merge(next(steps), 1.0, key, first)
                earlier.add(key)
                yield merge


def _union(*lists: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for own in lists for each in own))
