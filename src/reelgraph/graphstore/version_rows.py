"""A new version as the rows that `writes` unwinds into nodes and relationships."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reelgraph.graphstore.database import Row
from reelgraph.graphstore.search_keys import facts
from reelgraph.scene.graph import Event, Frame, MentionKey, VideoGraph
from reelgraph.scene.widths import fitted


@dataclass(frozen=True)
class NewVersion:
    frames: Sequence[Frame]
    graph: VideoGraph
    settings: dict[str, Any] = field(default_factory=dict)
    partial: bool = False
    malformed: int = 0
    events: Sequence[Event] = ()
    pictures: Sequence[Iterable[float]] = ()
    """A vector for each frame, or none."""
    hubness: Sequence[float] = ()
    """One for each of `pictures`."""
    meanings: Mapping[str, Iterable[float]] = field(default_factory=dict)
    """A vector for each caption."""


def rows(own: str, version: NewVersion) -> dict[str, list[Row]]:
    """`own` is the id that the version gets."""
    return {
        "frames": _frames(own, version),
        "mention_relations": _mention_relations(own, version),
        "entities": _entities(own, version),
        "entity_relations": _entity_relations(own, version),
        "events": _events(own, version),
        "search_keys": _search_keys(own, version),
        "captions": [],
    }


def _mention_id(version: str, key: MentionKey) -> str:
    return f"{version}-f{key.frame}-m{key.position}"


def _frames(own: str, version: NewVersion) -> list[Row]:
    return [
        {
            "frame": {
                "id": f"{own}-f{at}",
                "position": at,
                "time": frame.time,
                "start": frame.start,
                "end": frame.end,
                "caption": frame.caption,
                "thumbnail": frame.thumbnail,
                "weight": float(frame.weight),
                "shot": frame.shot,
                "scene": frame.scene,
                "chapter": frame.chapter,
            },
            "mentions": [
                {
                    "id": _mention_id(own, MentionKey(at, position)),
                    "position": position,
                    "name": mention.name,
                    "attributes": list(mention.attributes),
                    "wording": mention.wording,
                    "remark": mention.remark,
                }
                for position, mention in enumerate(frame.graph.mentions)
            ],
        }
        for at, frame in enumerate(version.frames)
    ]


def _mention_relations(own: str, version: NewVersion) -> list[Row]:
    return [
        {
            "subject": _mention_id(own, MentionKey(at, relation.subject)),
            "object": _mention_id(own, MentionKey(at, relation.object)),
            "edge": {
                "predicate": relation.predicate,
                "wording": relation.wording,
                "reversed": relation.reversed,
            },
        }
        for at, frame in enumerate(version.frames)
        for relation in frame.graph.relations
    ]


def _entities(own: str, version: NewVersion) -> list[Row]:
    merges = {
        merge.mention: {
            "step": merge.step,
            "similarity": merge.similarity,
            "joined": _mention_id(own, merge.joined),
        }
        for merge in version.graph.merges
    }
    return [
        {
            "entity": {
                "id": f"{own}-e{at}",
                "position": at,
                "name": entity.name,
                "attributes": list(entity.attributes),
                "merge_count": entity.merge_count,
                "confidence": entity.confidence,
                "weight": float(entity.weight),
                "namesake": entity.namesake,
                "first_seen": version.frames[entity.mentions[0].frame].time,
                "last_seen": version.frames[entity.mentions[-1].frame].time,
            },
            "sources": [
                {"mention": _mention_id(own, key), "merge": merges.get(key, {})}
                for key in entity.mentions
            ],
        }
        for at, entity in enumerate(version.graph.entities)
    ]


def _entity_relations(own: str, version: NewVersion) -> list[Row]:
    return [
        {
            "subject": f"{own}-e{relation.subject}",
            "object": f"{own}-e{relation.object}",
            "edge": {"predicate": relation.predicate, "support": relation.support},
        }
        for relation in version.graph.relations
    ]


def _events(own: str, version: NewVersion) -> list[Row]:
    return [
        {
            "event": {
                "id": f"{own}-a{at}",
                "position": at,
                "start": event.start,
                "end": event.end,
                "sentence": event.sentence,
                "predicate": event.predicate,
                "confidence": event.confidence,
            },
            "subject": f"{own}-e{event.subject}",
            "object": None if event.object is None else f"{own}-e{event.object}",
            "frames": [f"{own}-f{frame}" for frame in event.frames],
            "next": f"{own}-a{at + 1}",
            "continues": None if event.continues is None else f"{own}-a{event.continues}",
        }
        for at, event in enumerate(version.events)
    ]


def _search_keys(own: str, version: NewVersion) -> list[Row]:
    keys = []
    for at, frame in enumerate(version.frames):
        plain: Row = {
            "version": own,
            "caption": frame.caption,
            "facts": ". ".join(facts(frame.graph)),
        }
        vectors = {}
        if frame.caption in version.meanings:
            plain["encoder"] = version.settings["encoder"]
            vectors["meaning"] = fitted("meaning", version.meanings[frame.caption])
        if version.pictures:
            plain["image_encoder"] = version.settings["image_encoder"]
            plain["ease"] = version.hubness[at]
            vectors["picture"] = fitted("picture", version.pictures[at])
        keys.append({"frame": f"{own}-f{at}", "plain": plain, "vectors": vectors})
    return keys
