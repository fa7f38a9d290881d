"""The top-k subgraph that a caption is written from, and the stored captions."""

import hashlib
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from reelgraph.graphstore.database import Database
from reelgraph.graphstore.reads import MENTION, RELATION, scene_graph, still_there
from reelgraph.results import Citation
from reelgraph.scene.subgraph import RELATIONS_PER_ENTITY, Node, Sighting, Span, Subgraph

_EVERY_ENTITY = 2**31

# Of entities merged equally often, the one that more frames relate to something ranks first.
_TOP_K = f"""
MATCH (version:Version {{id: $version}})
CALL (version) {{
  MATCH (version)-[:HAS_ENTITY]->(e)
  OPTIONAL MATCH (e)-[r:RELATES]-()
  WITH e, sum(r.support) AS stated ORDER BY e.merge_count DESC, stated DESC, e.position LIMIT $k
  RETURN collect(e) AS top
}}
CALL (top) {{
  UNWIND top AS e
  MATCH (e)-[r:RELATES]-()
  WITH DISTINCT r, startNode(r) AS s, endNode(r) AS o
  ORDER BY r.support DESC, s.merge_count + o.merge_count DESC, s.position, o.position, r.predicate
  LIMIT $relations
  UNWIND [s, o] AS end
  RETURN collect(end) AS ends
}}
WITH COLLECT {{ UNWIND top + ends AS e RETURN DISTINCT e }} AS entities
RETURN [e IN entities | [e.id, e.name, e.merge_count + 1, e.confidence]] AS nodes, COLLECT {{
  UNWIND entities AS e
  MATCH (e)-[:MERGED_FROM]->(m)<-[:SHOWS]-(f)
  WITH f, e, m ORDER BY f.position, m.position
  WITH f, collect(e.id) AS own, collect(m) AS shown ORDER BY f.position
  RETURN {{entities: own, mentions: [m IN shown | {MENTION}], relations: COLLECT {{
    UNWIND shown AS s MATCH (s)-[r:RELATES]->(o) WHERE o IN shown RETURN {RELATION}
  }}}}
}} AS sightings
"""
_STORE = """
MATCH (video:Video)-[:HAS_VERSION]->(:Version {id: $version}) SET video.id = video.id
WITH video MATCH (video)-[:HAS_VERSION]->(version:Version {id: $version})
CALL (version) {
  WITH version WHERE NOT EXISTS { (:Caption {id: $caption.id}) }
  CREATE (version)-[:HAS_CAPTION]->(caption:Caption) SET caption = $caption
  WITH caption UNWIND $spans AS span
  MATCH (entity:Entity {id: span.entity})
  CREATE (caption)-[:CITES {start: span.start, end: span.end}]->(entity)
}
RETURN version.id
"""
_STORED = """
MATCH (caption:Caption {id: $id})
RETURN caption.text AS text, COLLECT {
  MATCH (caption)-[c:CITES]->(e)
  RETURN c {.start, .end, entity: e.id, name: e.name, confidence: e.confidence, times: COLLECT {
    MATCH (e)-[:MERGED_FROM]->()<-[:SHOWS]-(f) RETURN f.time ORDER BY f.position
  }} AS citation ORDER BY c.start
} AS citations
"""


@dataclass(frozen=True)
class CaptionKey:
    """All that a caption's text depends on. A paragraph has no top k."""

    version: str
    top_k: int | None
    model: str

    @property
    def kind(self) -> str:
        return "sentence" if self.top_k else "paragraph"

    @property
    def id(self) -> str:
        model = hashlib.sha256(self.model.encode()).hexdigest()[:8]
        return f"{self.version}-{self.kind}-k{self.top_k or 0}-{model}"


def top_subgraph(database: Database, version: str, k: int | None) -> Subgraph:
    """The k entities merged most often, or all, with the neighbours at their best relations."""
    relations = RELATIONS_PER_ENTITY * (k or 0)
    rows = database.read(_TOP_K, version=version, k=k or _EVERY_ENTITY, relations=relations)
    (row,) = still_there(rows, version)
    nodes = tuple(Node(*node) for node in row["nodes"])
    places = {node.id: at for at, node in enumerate(nodes)}
    sightings = tuple(
        Sighting(scene_graph(each), tuple(places[entity] for entity in each["entities"]))
        for each in row["sightings"]
    )
    return Subgraph(nodes, sightings)


def stored_caption(database: Database, key: CaptionKey) -> tuple[str, list[Citation]] | None:
    for row in database.read(_STORED, id=key.id):
        return row["text"], [Citation(**citation) for citation in row["citations"]]
    return None


def store_caption(
    database: Database, key: CaptionKey, text: str, spans: Sequence[Span]
) -> tuple[str, list[Citation]]:
    """Store a caption, unless another process got there first, and return the stored one."""
    caption = {"id": key.id, "kind": key.kind, "text": text, "top_k": key.top_k, "model": key.model}
    database.write(_STORE, version=key.version, caption=caption, spans=[asdict(s) for s in spans])
    stored = stored_caption(database, key)
    return still_there([stored] if stored else [], key.version)[0]
