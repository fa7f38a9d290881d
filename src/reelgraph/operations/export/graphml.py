"""A version as GraphML, for Gephi and NetworkX."""

import io
from itertools import count

import networkx

from reelgraph.operations.export.exported import Exported
from reelgraph.operations.export.text import printable


def write(exported: Exported) -> str:
    """Entities and their relations, with the events and frames that lead to them."""
    contents = exported.contents()
    graph = networkx.MultiDiGraph(name=_plain(contents.name), video=contents.video)

    def node(kind: str, label: str, fields: dict[str, object]) -> None:
        given = {key: _plain(value) for key, value in fields.items() if value is not None}
        graph.add_node(given.pop("id"), kind=kind, label=_plain(label), **given)

    def edge(kind: str, source: str, target: str, **fields: object) -> None:
        given = {key: _plain(value) for key, value in ({"label": kind} | fields).items()}
        graph.add_edge(source, target, key=f"r{next(numbers)}", kind=kind, **given)

    numbers = count()
    frames = {frame.time: frame.id for frame in contents.frames}
    for entity in contents.entities:
        # Here `kind` tells entities from frames and events, so the detector's is `class`.
        own = {"attributes": ", ".join(entity.attributes), "kind": None, "class": entity.kind}
        node("entity", entity.name, vars(entity) | own)
    for frame in contents.frames:
        node("frame", frame.caption, vars(frame) | {"thumbnail": None, "context": None})
    for r in contents.relations:
        edge("relation", r.subject, r.object, label=r.predicate, support=r.support)
    for audit in exported.audits():
        for seen in audit.frames:
            edge("seen_in", audit.entity, seen.mention_id.rpartition("-")[0])
    for event in exported.stored_events():
        lists = dict.fromkeys(["entities", "other_entities", "times", "boxes"]) | {
            "sources": ", ".join(event.sources)
        }
        node("event", event.sentence, vars(event) | lists)
        for role, entity_id in zip(("subject", "object"), event.entities, strict=False):
            edge(role, event.id, entity_id)
        for time in event.times:
            edge("seen_in", event.id, frames[time])
    networkx.write_graphml(graph, file := io.BytesIO(), infer_numeric_types=True)
    return file.getvalue().decode()


def _plain(value: object) -> object:
    """XML cannot hold most control characters at all."""
    return printable(value) if isinstance(value, str) else value
