"""A version in a backup of format 1, whose rows are nested, as the rows of today's format."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from reelgraph.graphstore.schema import Properties

_Row = dict[str, Any]
"""Properties, which the schema checks once they are in their new place."""
_CAPTIONED = {"sources": ["caption"]}


class _Frame(Properties):
    frame: _Row
    mentions: list[_Row]


class _Relation(Properties):
    subject: str
    object: str
    edge: _Row


class _Source(Properties):
    mention: str
    merge: _Row


class _Entity(Properties):
    entity: _Row
    sources: list[_Source]


class _Event(Properties):
    event: _Row
    subject: str
    object: str | None = None
    frames: list[str]
    next: str | None = None
    continues: str | None = None


class _SearchKey(Properties):
    frame: str
    plain: _Row
    vectors: _Row


class _Caption(Properties):
    caption: _Row
    spans: list[_Row]


class Format1Version(Properties):
    id: str
    frames: list[_Frame]
    mention_relations: list[_Relation]
    entities: list[_Entity]
    entity_relations: list[_Relation]
    events: list[_Event]
    search_keys: list[_SearchKey]
    captions: list[_Caption]

    def upgraded(self) -> _Row:
        rows = defaultdict(list)
        for name, start, node in self._nodes():
            rows[name].append({"start": start, "node": node})
        for name, start, end, edge in self._edges():
            rows[name].append({"start": start, "end": end, "edge": edge})
        return {"id": self.id, **rows}

    def _nodes(self) -> Iterator[tuple[str, Any, _Row]]:
        for row in self.frames:
            yield "Version HAS_FRAME Frame", self.id, row.frame
            for mention in row.mentions:
                yield "Frame SHOWS Mention", row.frame.get("id"), _CAPTIONED | mention
        for key in self.search_keys:
            yield "Frame FOUND_BY SearchKey", key.frame, key.plain | key.vectors
        yield from (("Version HAS_ENTITY Entity", self.id, row.entity) for row in self.entities)
        yield from (
            ("Version HAS_EVENT Event", self.id, _CAPTIONED | row.event) for row in self.events
        )
        yield from (("Version HAS_CAPTION Caption", self.id, row.caption) for row in self.captions)

    def _edges(self) -> Iterator[tuple[str, Any, Any, _Row]]:
        for label, own in (("Mention", self.mention_relations), ("Entity", self.entity_relations)):
            yield from ((f"{label} RELATES {label}", r.subject, r.object, r.edge) for r in own)
        for row in self.entities:
            for each in row.sources:
                yield "Entity MERGED_FROM Mention", row.entity.get("id"), each.mention, each.merge
        for event in self.events:
            ends = [
                ("SUBJECT Entity", event.subject),
                ("OBJECT Entity", event.object),
                ("NEXT Event", event.next),
                ("DEPENDS_ON Event", event.continues),
                *(("SEEN_IN Frame", frame) for frame in event.frames),
            ]
            for rest, end in ends:
                if end is not None:
                    yield f"Event {rest}", event.event.get("id"), end, {}
        for cited in self.captions:
            for span in map(dict, cited.spans):
                entity = span.pop("entity", None)
                yield "Caption CITES Entity", cited.caption.get("id"), entity, span
