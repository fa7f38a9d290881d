"""Videos and versions out of the database and into it, exactly, as the rows of `writes`."""

from neo4j import ManagedTransaction

from reelgraph.graphstore import locks, writes
from reelgraph.graphstore.database import Database, Row

_VIDEO = """
MATCH (video:Video {id: $video})-[:CURRENT]->(current)
RETURN properties(video) AS video, current.number AS current, COLLECT {
  MATCH (video)-[:HAS_VERSION]->(v)
  RETURN v {.*, created_at: toString(datetime({datetime: v.created_at, timezone: '+00:00'}))} AS row
  ORDER BY v.number
} AS versions
"""
_VERSION = """
MATCH (version:Version {id: $version})
RETURN version.id AS id, COLLECT {
  MATCH (version)-[:HAS_FRAME]->(f)
  RETURN {frame: properties(f), mentions: COLLECT {
    MATCH (f)-[:SHOWS]->(m) RETURN properties(m) ORDER BY m.position
  }} AS row ORDER BY f.position
} AS frames, COLLECT {
  MATCH (version)-[:HAS_FRAME]->()-[:SHOWS]->(s)-[r:RELATES]->(o)
  RETURN {subject: s.id, object: o.id, edge: properties(r)} AS row ORDER BY s.id, o.id, r.predicate
} AS mention_relations, COLLECT {
  MATCH (version)-[:HAS_ENTITY]->(e)
  RETURN {entity: properties(e), sources: COLLECT {
    MATCH (e)-[r:MERGED_FROM]->(m)<-[:SHOWS]-(f)
    RETURN {mention: m.id, merge: properties(r)} AS source ORDER BY f.position
  }} AS row ORDER BY e.position
} AS entities, COLLECT {
  MATCH (version)-[:HAS_ENTITY]->(s)-[r:RELATES]->(o)
  RETURN {subject: s.id, object: o.id, edge: properties(r)} AS row ORDER BY s.id, o.id, r.predicate
} AS entity_relations, COLLECT {
  MATCH (version)-[:HAS_EVENT]->(a)
  RETURN {
    event: properties(a),
    subject: head([(a)-[:SUBJECT]->(e) | e.id]), object: head([(a)-[:OBJECT]->(e) | e.id]),
    next: head([(a)-[:NEXT]->(b) | b.id]), continues: head([(a)-[:DEPENDS_ON]->(b) | b.id]),
    frames: COLLECT { MATCH (a)-[:SEEN_IN]->(f) RETURN f.id ORDER BY f.position }
  } AS row ORDER BY a.position
} AS events, COLLECT {
  MATCH (version)-[:HAS_CAPTION]->(c)
  RETURN {caption: properties(c), spans: COLLECT {
    MATCH (c)-[r:CITES]->(e) RETURN r {.start, .end, entity: e.id} AS span ORDER BY r.start
  }} AS row ORDER BY c.id
} AS captions
"""
# Row by row, since a long video's vectors would not fit the server's memory as one value.
_SEARCH_KEYS = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f)-[:FOUND_BY]->(key)
WITH f, key ORDER BY f.position
RETURN f.id AS frame, key {.version, .caption, .facts, .encoder, .image_encoder, .ease} AS plain,
       key {.picture, .meaning} AS vectors
"""
_NEW_VIDEO = "CREATE (video:Video) SET video = $video"
_NEW_VERSION = f"""{locks.LOCK}
CREATE (video)-[:HAS_VERSION]->(version:Version)
SET version = $version, version.created_at = datetime($version.created_at)
"""


def read_video(database: Database, video: str) -> Row | None:
    """The properties of the `video` and of its `versions`, and the number that is `current`."""
    return next(iter(locks.of_video(database, video, _VIDEO)), None)


def read_version(database: Database, version: str) -> Row:
    (rows,) = locks.of_version(database, version, _VERSION)
    keys = locks.of_version(database, version, _SEARCH_KEYS)
    for key in keys:
        key["vectors"] = {kind: vector for kind, vector in key["vectors"].items() if vector}
    return rows | {"search_keys": keys}


def write_version(database: Database, video: Row, version: Row, rows: Row) -> None:
    """The current version comes first. It brings its video, in place of any with that id."""
    own, current = video["video"]["id"], version["number"] == video["current"]

    def write(tx: ManagedTransaction) -> None:
        if current:
            tx.run(writes.REMOVE_VIDEO, video=own).consume()
            tx.run(_NEW_VIDEO, video=video["video"]).consume()
        tx.run(_NEW_VERSION, video=own, version=version).consume()
        writes.write_rows(tx, version["id"], rows)
        if current:
            tx.run(writes.USE, video=own, number=version["number"]).consume()

    database.transact(write)
