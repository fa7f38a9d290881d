"""The top-k subgraph that a caption is written from, and the stored captions."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from neo4j import ManagedTransaction

from reelgraph.graphstore import schema, subgraph_rows
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.locks import LOCK, of_version, still_there, video_of
from reelgraph.graphstore.reads import MENTION, RELATION, scene_graph
from reelgraph.results import Chapter, Citation
from reelgraph.scene.distinctions import with_distinctions
from reelgraph.scene.kinds import DRAWN
from reelgraph.scene.slides import SHOW
from reelgraph.scene.subgraph import (
    RELATIONS_PER_ENTITY,
    Span,
    Subgraph,
    SubgraphEntity,
    SubgraphEvent,
    SubgraphFrame,
)
from reelgraph.scene.telling import motion_frame, told_part, with_words

_Stored = tuple[str, list[Citation], list[Chapter]]

_EVERY_ENTITY = 2**31
_PER_CONTEXT = 0.5
"""A caption that was written from several frames gains this much weight for each further one."""

# A mention is told if a caption has words for it. Those that only the detector found rank last,
# or every sentence would be about the furniture, but for a game or a cartoon as such. Namesakes
# rank as one, so that a caption can tell what a video's scenes have in common. Of entities that
# weigh the same, the one that more frames relate to something ranks first.
_TOLD = """'caption' IN m.sources AND (m.wording <> '' OR m.box IS NULL)
  AND NOT m.name IN coalesce(m.doubted, [])"""
_TOP_ENTITIES = f"""
MATCH (version:Version {{id: $version}})
CALL (version) {{
  MATCH (version)-[:HAS_ENTITY]->(e)
  CALL (e) {{
    MATCH (e)-[:MERGED_FROM]->(m)<-[:SHOWS]-(f)
    WHERE ({_TOLD}) OR (m.name IN $media AND m.score IS NOT NULL)
    RETURN sum(f.weight) AS told
  }}
  OPTIONAL MATCH (e)-[r:RELATES]-()
  WITH e, told, sum(r.support) AS stated ORDER BY e.position
  WITH e.namesake AS first, collect(e) AS alike, sum(told) AS told, sum(e.weight) AS weight,
    sum(stated) AS stated
  ORDER BY round(told, 2) DESC, round(weight, 2) DESC, stated DESC, first LIMIT $k
  UNWIND alike AS e
  RETURN collect(e) AS top
}}
CALL (top) {{
  UNWIND CASE WHEN $relations > 0 THEN top END AS e
  MATCH (e)-[r:RELATES]-()
  WITH DISTINCT r, startNode(r) AS s, endNode(r) AS o ORDER BY s.position, o.position
  WITH s.namesake AS one, r.predicate AS predicate, o.namesake AS other, collect([s, o]) AS pairs,
    sum(r.support * s.weight / (s.merge_count + 1)) AS support, sum(s.weight + o.weight) AS weight,
    max(all(e IN [s, o] WHERE EXISTS {{ (e)-[:MERGED_FROM]->(m) WHERE {_TOLD} }})) AS told
  ORDER BY told DESC, round(support, 2) DESC, round(weight, 2) DESC, one, other, predicate
  LIMIT $relations
  UNWIND pairs AS pair UNWIND pair AS end
  RETURN collect(end) AS ends
}}
WITH COLLECT {{ UNWIND top + ends AS e RETURN DISTINCT e }} AS entities, version
"""
_TOP_IDS = f"{_TOP_ENTITIES} RETURN [e IN entities | e.id] AS ids"
_TOP_K = f"""{_TOP_ENTITIES}
WITH entities, EXISTS {{ (version)-[:HAS_FRAME]->()-[:HAS_DETECTIONS]->() }} AS checked
RETURN [e IN entities | [e.id, coalesce(e.noun, e.name), e.merge_count + 1, e.confidence, checked,
  EXISTS {{ (e)-[:HAS_TRACK]->(t) WHERE t.fixed_camera AND t.enters AND t.leaves }},
  CASE WHEN e.noun IS NOT NULL THEN e.name END
]] AS entities, COLLECT {{
  UNWIND entities AS e
  MATCH (e)-[:MERGED_FROM]->(m)<-[:SHOWS]-(f)
  WITH f, e, m ORDER BY f.position, m.position
  WITH f, collect(e.id) AS own, collect(m) AS shown ORDER BY f.position
  RETURN f {{.id, weight: f.weight * (1 + {_PER_CONTEXT} * size(coalesce(f.context, []))),
    kinds: [(f)-[:SHOWS]->(b) WHERE b.box IS NOT NULL | b.kind],
    names: [(f)-[:SHOWS]->(b) WHERE b.box IS NOT NULL | b.name],
    entities: own, mentions: [m IN shown | {MENTION}], relations: COLLECT {{
    UNWIND shown AS s MATCH (s)-[r:RELATES]->(o) WHERE o IN shown RETURN {RELATION}
  }}}}
}} AS frames
"""
_EVENTS = """
MATCH (:Version {id: $version})-[:HAS_EVENT]->(event)-[:SUBJECT]->(s)
WHERE 'caption' IN event.sources OR event.predicate <> $show
OPTIONAL MATCH (event)-[:OBJECT]->(o)
WITH event, s, o, COLLECT { MATCH (event)-[:SEEN_IN]->(f) RETURN f ORDER BY f.position } AS frames
RETURN event {.start, .end, .confidence, .predicate, chapter: frames[0].chapter} AS plain,
  s.id AS subject, o.id AS object, [f IN frames | f.id] AS frames,
  'caption' IN event.sources AS stated
ORDER BY event.position
"""
_FRAME_CAPTIONS = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f) RETURN DISTINCT f.caption AS caption
"""
_PROPER_NAMES = """
MATCH (:Version {id: $version})-[:HAS_ENTITY]->(e) WHERE e.noun IS NOT NULL
RETURN e.id AS entity, e.name AS name
"""
_CHAPTERS = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f)
RETURN f.chapter AS chapter, min(f.start) AS start, max(f.end) AS end ORDER BY chapter
"""
# While a model wrote, the video may have been deleted and stored anew, with the same ids.
_UNWRITTEN = f"""{LOCK}
MATCH (video)-[:HAS_VERSION]->(version:Version {{id: $version}})
WHERE toString(version.created_at) = $created_at AND NOT EXISTS {{ (:Caption {{id: $id}}) }}
RETURN version.id
"""
_STORED = """
MATCH (caption:Caption {id: $id})
RETURN caption.text AS text, caption.times AS times, COLLECT {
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
    """The k entities that weigh most, or all, with the neighbours at their best relations."""
    entities, frames = _read_subgraph(database, version, k)
    return told_part(Subgraph(entities, tuple(frames.values())))


def top_ids(database: Database, version: str, k: int) -> set[str]:
    """Those of the entities in `top_subgraph`, without reading their frames."""
    (row,) = of_version(database, version, _TOP_IDS, **_limits(k))
    return set(row["ids"])


def events(
    database: Database, version: str
) -> tuple[tuple[SubgraphEntity, ...], list[SubgraphEvent]]:
    """The whole graph's entities, and in order the events that captions state, or else motions."""
    entities, frames = _read_subgraph(database, version, None)
    places = {entity.id: at for at, entity in enumerate(entities)}
    rows = of_version(database, version, _EVENTS, show=SHOW)
    return entities, [
        SubgraphEvent(
            **row["plain"],
            subject=places[row["subject"]],
            object=places.get(row["object"]),
            frames=tuple(
                with_words(frames[frame])
                if row["stated"]
                else motion_frame(frames[frame], places[row["subject"]], row["plain"]["predicate"])
                for frame in row["frames"]
            ),
        )
        for row in [row for row in rows if row["stated"]] or rows
    ]


def frame_captions(database: Database, version: str) -> list[str]:
    return [row["caption"] for row in of_version(database, version, _FRAME_CAPTIONS)]


def proper_names(database: Database, version: str) -> dict[str, str]:
    return {row["entity"]: row["name"] for row in of_version(database, version, _PROPER_NAMES)}


def chapter_times(database: Database, version: str, told: Sequence[int]) -> list[float]:
    """When each told chapter starts, and when the last ends. One not told joins the one before."""
    rows = of_version(database, version, _CHAPTERS)
    starts = {row["chapter"]: row["start"] for row in rows}
    return [rows[0]["start"], *(starts[chapter] for chapter in told[1:]), rows[-1]["end"]]


def _limits(k: int | None) -> dict[str, object]:
    relations = RELATIONS_PER_ENTITY * (k or 0)
    return {"k": k or _EVERY_ENTITY, "relations": relations, "media": [*DRAWN]}


def _read_subgraph(
    database: Database, version: str, k: int | None
) -> tuple[tuple[SubgraphEntity, ...], dict[str, SubgraphFrame]]:
    """The frames go by their frames' ids."""
    (row,) = of_version(database, version, _TOP_K, **_limits(k))
    entities = [SubgraphEntity(*entity) for entity in row["entities"]]
    places = {entity.id: at for at, entity in enumerate(entities)}
    frames = {
        f["id"]: SubgraphFrame(
            scene_graph(f),
            tuple(places[e] for e in f["entities"]),
            f["weight"],
            (*f["kinds"],),
            (*f["names"],),
        )
        for f in row["frames"]
    }
    return with_distinctions(entities, [*frames.values()]), frames


def stored_caption(database: Database, key: CaptionKey) -> _Stored | None:
    for row in of_version(database, key.version, _STORED, id=key.id):
        parts = zip(pairwise(row["times"]), row["text"].split("\n\n"), strict=False)
        return (
            row["text"],
            [Citation(**citation) for citation in row["citations"]],
            [Chapter(start=start, end=end, text=text) for (start, end), text in parts],
        )
    return None


def store_caption(
    database: Database,
    key: CaptionKey,
    created_at: str,
    text: str,
    spans: Sequence[Span],
    times: list[float],
) -> _Stored:
    """Store a caption, unless another process got there first, and return the stored one."""
    caption = schema.properties(
        schema.Caption, key, id=key.id, kind=key.kind, text=text, times=times
    )
    rows = {
        "Version HAS_CAPTION Caption": [{"start": key.version, "node": caption}],
        "Caption CITES Entity": [
            {"start": key.id, "end": span.entity, "edge": schema.properties(schema.Citation, span)}
            for span in spans
        ],
    }

    def store(tx: ManagedTransaction) -> None:
        where = {"video": video_of(key.version), "version": key.version, "id": key.id}
        if tx.run(_UNWRITTEN, where, created_at=created_at).data():
            subgraph_rows.write(tx, rows)

    database.transact(store)
    stored = stored_caption(database, key)
    return still_there([stored] if stored else [], key.version)[0]
