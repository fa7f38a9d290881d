"""What the indexes find frames by, and what a search then reads of those frames.

A frame's vectors and indexed text are on a node of their own, which carries the label `Searched`
only while its version is current. So old versions take no place among an index's top hits.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from reelgraph.graphstore import locks
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.reads import frozen
from reelgraph.graphstore.search_scope import Scope, chosen
from reelgraph.scene.candidates import CandidateEvent, CandidateFrame, in_frame
from reelgraph.scene.graph import Frame, Relation, SceneGraph
from reelgraph.scene.text.words import WORD
from reelgraph.scene.widths import FORMAT_1_WIDTHS, fitted

_ROLES = {"meaning": "encoder", "picture": "image_encoder"}
"""The role of the model that makes each kind of vector."""

_MODELS = """
MATCH (key:{label}) WHERE key.{role} > $after RETURN key.{role} AS name ORDER BY name LIMIT 1
"""
_MOST_TERMS = 100
_BEST = """
MATCH (node)<-[:FOUND_BY]-(f)<-[:HAS_FRAME]-(version)
WITH version, f, score ORDER BY score DESC, f.id
WITH version, collect([score, f.position])[..$each] AS best
UNWIND best AS hit
RETURN version.id AS version, hit[1] AS position ORDER BY hit[0] DESC, version LIMIT $hits
"""
# Cypher 25 deprecates this procedure for a clause that Neo4j 5 does not have.
_NEAR = """CYPHER 5
CALL db.index.vector.queryNodes('reelgraph_{kind}', $hits, $vector) YIELD node, score
WHERE node.{role} = $model AND ($within IS NULL OR node.version IN $within)
"""
_WORDED = """
CALL db.index.fulltext.queryNodes('reelgraph_words', $lucene) YIELD node, score
WHERE $within IS NULL OR node.version IN $within WITH node, score LIMIT $hits
"""
# The vector index cannot be asked about some videos alone, so their frames are compared one by one.
_NEAR_WITHIN = """
UNWIND $within AS id
MATCH (:Version {{id: id}})-[:HAS_FRAME]->()-[:FOUND_BY]->(node)
WHERE node.{role} = $model AND size(node.{kind}) = size($vector)
WITH node, vector.similarity.cosine(node.{kind}, $vector) AS score
"""
_FRAMES = """
UNWIND $frames AS id
MATCH (f:Frame {id: id})-[:FOUND_BY]->(key)
MATCH (f)<-[:HAS_FRAME]-(version)<-[:HAS_VERSION]-(video)
WITH f, key, version, video,
  COLLECT { MATCH (f)-[:SHOWS]->()<-[:MERGED_FROM]-(e) RETURN e } AS shown
RETURN video.id AS video, video.name AS name, version.id AS version, f.position AS position,
  f {.time, .start, .end, .caption, .thumbnail, .scene, denied: coalesce(f.denied, [])} AS frame,
  COLLECT {
    MATCH (f)<-[:SEEN_IN]-(a)
    RETURN [a.start, a.end, a.predicate, a.sentence, [(a)-[:SUBJECT|OBJECT]->(e) | e.id]]
    ORDER BY a.position
  } AS events,
  2 * vector.similarity.cosine(
    key.picture, $picture[key.image_encoder][toString(size(key.picture))]
  ) - 1 AS picture,
  2 * vector.similarity.cosine(
    key.meaning, $meaning[key.encoder][toString(size(key.meaning))]
  ) - 1 AS meaning,
  [thing IN $things[key.image_encoder] WHERE size(thing) = size(key.picture)
    | 2 * vector.similarity.cosine(key.picture, thing) - 1] AS things,
  key.image_encoder AS image_encoder, key.encoder AS encoder, coalesce(key.ease, 0) AS hubness,
  COLLECT {
    MATCH (f)-[:OVERLAPS]->(p)-[:FOUND_BY]->(words) WHERE p.source IN $sources
    RETURN words.terms ORDER BY p.position LIMIT 50
  } AS passages,
  [e IN shown | [e.id, e {.name, .noun, .kind, .attributes, .confidence}, head([
    (f)-[:SHOWS]->(m)<-[:MERGED_FROM]-(e)
    | m {.name, .attributes, .wording, .box, .sources, .doubted}
  ])]] AS entities,
  COLLECT {
    UNWIND shown AS s MATCH (s)-[r:RELATES]->(o) WHERE o IN shown RETURN [s.id, r.predicate, o.id]
  } AS relations
"""
_PICTURES = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f)-[:FOUND_BY]->(key) WHERE key.picture IS NOT NULL
RETURN f.thumbnail AS thumbnail, key.picture AS picture ORDER BY f.position
"""
_FRAME_AT = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f)
WITH f ORDER BY f.start <= $time < f.end DESC, abs(f.time - $time) LIMIT 1
MATCH (f)-[:FOUND_BY]->(key)
RETURN f.position AS position, f.caption AS caption, key.picture AS picture,
  key.image_encoder AS image_encoder
"""

Place = tuple[str, int]
"""A version's id and a frame's position in it."""


@dataclass(frozen=True)
class Probe:
    """A query as the indexes take it. Its vectors go by their models, and meet only their own."""

    picture: Mapping[str, list[float]] = field(default_factory=dict)
    meaning: Mapping[str, list[float]] = field(default_factory=dict)
    phrases: Sequence[str] = ()
    things: Mapping[str, list[list[float]]] = field(default_factory=dict)
    """An image encoder's vector for each thing that the query names."""

    def by_width(self, kind: str) -> dict[str, dict[str, list[float]]]:
        """Each model's vector of one kind, at each width that its stored ones may have."""
        return {
            model: {str(n): fitted(vector, n) for n in (len(vector), FORMAT_1_WIDTHS[kind])}
            for model, vector in getattr(self, kind).items()
        }


def candidates(database: Database, probe: Probe, count: int, scope: Scope) -> set[Place]:
    """The best `count` frames or so by each index."""
    read = partial(database.read, **scope.limits(count))
    rows: list[Row] = []
    for kind, role in _ROLES.items():
        queries = [each.format(kind=kind, role=role) + _BEST for each in (_NEAR, _NEAR_WITHIN)]
        for model, vectors in probe.by_width(kind).items():
            for vector in vectors.values():
                ways = (partial(read, query, model=model, vector=vector) for query in queries)
                rows += scope.nearest(count, *ways)
    # Only letters and digits reach Lucene, inside quotation marks, so no text is an operator.
    quoted = [f'"{words}"' for p in probe.phrases if (words := " ".join(WORD.findall(p)))]
    if quoted:
        terms = " ".join(quoted[:_MOST_TERMS])
        lucene = f"+(caption:({terms}) facts:({terms})){scope.lucene()}"
        rows += chosen(read(_WORDED + _BEST, lucene=lucene), count)
    return {(row["version"], row["position"]) for row in rows}


def candidate_frames(
    database: Database, probe: Probe, places: set[Place], sources: Collection[str] = ()
) -> list[CandidateFrame]:
    """Those of the places that hold a frame, even if another version has become current since."""
    ids = [f"{version}-f{position}" for version, position in places]
    videos = (locks.video_of(version) for version, _ in places)
    parameters = {kind: probe.by_width(kind) for kind in _ROLES} | {
        "frames": ids,
        "things": probe.things,
        "sources": [*sources],
    }
    return [_candidate(row) for row in locks.of_videos(database, videos, _FRAMES, **parameters)]


def models_in_use(database: Database) -> dict[str, set[str]]:
    """The models behind each kind of current vector, each found by one step along an index."""
    found: dict[str, set[str]] = {kind: set() for kind in _ROLES}
    for label, kind in (
        ("Searched", "picture"),
        ("Searched", "meaning"),
        ("SearchedPassage", "meaning"),
    ):
        name = ""
        while rows := database.read(_MODELS.format(label=label, role=_ROLES[kind]), after=name):
            found[kind].add(name := rows[0]["name"])
    return found


def frame_at(database: Database, version: str, time: float) -> Row:
    """The `position`, `caption`, `picture` and `image_encoder` of the frame at a time."""
    return locks.of_version(database, version, _FRAME_AT, time=time)[0]


def pictures(database: Database, version: str) -> list[list[float]]:
    return [row["picture"] for row in locks.of_version(database, version, _PICTURES)]


def by_thumbnail(database: Database, version: str) -> dict[str, list[float]]:
    """The `pictures`, each under the name of the file that it was made from."""
    rows = locks.of_version(database, version, _PICTURES)
    return {row["thumbnail"]: row["picture"] for row in rows}


def _candidate(row: Row) -> CandidateFrame:
    entities = tuple(entity for entity, *_ in row["entities"])
    graph = SceneGraph(
        tuple(in_frame(*described) for _, *described in row.pop("entities")),
        tuple(
            Relation(entities.index(s), p, entities.index(o)) for s, p, o in row.pop("relations")
        ),
    )
    events = tuple(
        CandidateEvent(s, e, p, text, (*own,)) for s, e, p, text, own in row.pop("events")
    )
    frame = replace(frozen(Frame, row.pop("frame")), graph=graph)
    terms = frozenset(" ".join(row.pop("passages")).split())
    row["things"] = tuple(row["things"] or ())
    return CandidateFrame(terms=terms, frame=frame, entities=entities, events=events, **row)
