"""The graph's rules, held against a version's rows. Rows that pass make a sound graph."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

from reelgraph.graphstore import schema
from reelgraph.graphstore.values import require
from reelgraph.scene.widths import APPEARANCE_WIDTH

_Rows = Mapping[str, list[Any]]

_LETTERS = {
    schema.Frame: "f",
    schema.Mention: "m",
    schema.Entity: "e",
    schema.Event: "a",
    schema.Passage: "p",
}
"""Such a node's id is its owner's, this letter and its position."""


def check_version(version: str, rows: _Rows) -> None:
    nodes = _nodes(version, rows)
    frames = nodes[schema.Frame]
    require(frames, "a version must have a frame")
    require(all(f.start <= f.time <= f.end for f in frames.values()), "a frame is mistimed")
    shown_by = {row.node.id: frames[row.start].position for row in rows["Frame SHOWS Mention"]}
    owners = _owners(rows, nodes[schema.Entity], shown_by)
    _check_relations(rows, shown_by, owners)
    _check_events(rows, nodes, {(entity, shown_by[m]) for m, entity in owners.items()})
    _check_tracks(version, rows, nodes[schema.Mention], owners)
    require(all(p.start <= p.end for p in nodes[schema.Passage].values()), "a passage is mistimed")
    for found_by in (schema.OWNERS[kind] for kind in schema.SEARCHED):
        keys, name = rows[found_by.name], found_by.start.__name__.lower()
        keyed = sorted(key.start for key in keys) == sorted(nodes[found_by.start])
        require(keyed, f"each {name} needs a search key")
        require(all(k.node.version == version for k in keys), "a search key must be its version's")
    for caption in nodes[schema.Caption].values():
        require(caption.id.startswith(f"{version}-{caption.kind}-"), "a caption's id is wrong")
        chapters = caption.text.count("\n\n") + 1
        require(len(caption.times) in (0, chapters + 1), "each chapter must have its times")


def _nodes(version: str, rows: _Rows) -> dict[schema.Kind, dict[str, Any]]:
    """The nodes of each kind by their ids, once no row is seen to lead outside the version."""
    nodes: dict[schema.Kind, dict[str, Any]] = defaultdict(dict, {schema.Version: {version: None}})
    for name, each in schema.IN_VERSION.items():
        own = rows[name]
        inside = all(row.start in nodes[each.start] for row in own) and (
            each.owns or all(row.end in nodes[each.end] for row in own)
        )
        require(inside, f"{name} must stay within its version")
        if each.owns and "id" in each.end.model_fields:
            nodes[each.end] = {row.node.id: row.node for row in own}
            unique = len(nodes[each.end]) == len(own)
            named = all(id.startswith(f"{version}-") for id in nodes[each.end])
            require(unique and named, f"{name} must have ids of its version, each once")
        if each.owns and (letter := _LETTERS.get(each.end)):
            counts = Counter(row.start for row in own)
            require(
                all(
                    row.node.id == f"{row.start}-{letter}{row.node.position}"
                    and row.node.position < counts[row.start]
                    for row in own
                ),
                "ids and positions must count from 0",
            )
    return nodes


def _from_each(rows: list[Any]) -> dict[str, list[Any]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[row.start].append(row)
    return grouped


def _owners(rows: _Rows, entities: dict[str, Any], shown_by: dict[str, int]) -> dict[str, str]:
    """Each mention's entity."""
    merged = rows["Entity MERGED_FROM Mention"]
    require(
        sorted(row.end for row in merged) == sorted(shown_by), "each mention must have one entity"
    )
    sources = _from_each(sorted(merged, key=lambda row: shown_by[row.end]))
    for name, entity in entities.items():
        places = {shown_by[row.end] for row in sources[name]}
        require(len(places) == len(sources[name]), "an entity has one mention in a frame at most")
        require(len(places) == entity.merge_count + 1, "merge_count is wrong")
        earlier: set[str] = set()
        for row in sources[name]:
            merge = (row.edge.joined, row.edge.step, row.edge.similarity)
            recorded = merge[0] in earlier and None not in merge
            require(recorded if earlier else merge == (None,) * 3, "a merge is misrecorded")
            earlier.add(row.end)
    return {row.end: row.start for row in merged}


def _check_relations(rows: _Rows, shown_by: dict[str, int], owners: dict[str, str]) -> None:
    relations = rows["Mention RELATES Mention"]
    require(
        all(shown_by[r.start] == shown_by[r.end] for r in relations),
        "a relation must be between one frame's mentions",
    )
    stated = Counter((owners[r.start], r.edge.predicate, owners[r.end]) for r in relations)
    merged = [
        ((r.start, r.edge.predicate, r.end), r.edge.support) for r in rows["Entity RELATES Entity"]
    ]
    require(sorted(merged) == sorted(stated.items()), "relations must be the frames'")


def _check_tracks(
    version: str, rows: _Rows, mentions: dict[str, Any], owners: dict[str, str]
) -> None:
    held = rows["Entity HAS_TRACK Track"]
    for track in (row.node for row in held):
        ordered = track.times == sorted({*track.times}) and len(track.boxes) == 4 * len(track.times)
        require(
            ordered and track.times[:1] + track.times[-1:] == [track.start, track.end],
            "a track must have a box for each of its times, from its start to its end",
        )
        require(track.id == f"{version}-t{track.position}", "a track's id is wrong")
        require(len(track.appearance) == APPEARANCE_WIDTH, "a track's appearance is malformed")
    shown = {(owners[name], m.track) for name, m in mentions.items() if m.track is not None}
    require(
        shown == {(row.start, row.node.position) for row in held}
        and all(row.node.position < len(held) for row in held),
        "a track must be of the entity that has its mentions",
    )
    for own in _from_each(held).values():
        spans = sorted((row.node.start, row.node.end) for row in own)
        require(all(a[1] < b[0] for a, b in pairwise(spans)), "an entity's tracks overlap in time")
    for own in _from_each(rows["Frame HAS_DETECTIONS Detections"]).values():
        found = own[0].node
        counts = {len(found.kinds), len(found.scores), len(found.tracks), len(found.boxes) // 4}
        require(
            len(own) == len(counts) == 1 and max(found.tracks, default=-1) < len(held),
            "a frame's detections are malformed",
        )


def _check_events(
    rows: _Rows, nodes: dict[schema.Kind, dict[str, Any]], shown: set[tuple[str, int]]
) -> None:
    subjects, objects, stating = (
        _from_each(rows[f"Event {rest}"])
        for rest in ("SUBJECT Entity", "OBJECT Entity", "SEEN_IN Frame")
    )
    for name, event in nodes[schema.Event].items():
        frames = [nodes[schema.Frame][row.end] for row in stating[name]]
        require(
            len(subjects[name]) == 1
            and len(objects[name]) <= 1
            and frames
            and all(event.start <= frame.time <= event.end for frame in frames)
            and all((subjects[name][0].end, frame.position) in shown for frame in frames),
            "an event must have one subject, which its frames show within its span",
        )
