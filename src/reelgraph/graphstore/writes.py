"""Storing, switching and removing versions."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass

from neo4j import ManagedTransaction

from reelgraph.errors import NotFoundError
from reelgraph.graphstore import search_keys, version_rows
from reelgraph.graphstore.database import Database, Row
from reelgraph.graphstore.locks import LOCK
from reelgraph.graphstore.version_rows import NewVersion

_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class NewVideo:
    id: str
    name: str
    duration: float
    path: str | None = None
    width: int | None = None
    height: int | None = None


# Every write to a video starts by taking its lock: here, or with `LOCK`.
_CLAIM_VIDEO = """
MERGE (video:Video {id: $video.id})
ON CREATE SET video += $video, video.last_version = 0
SET video.id = video.id
WITH video
OPTIONAL MATCH (video)-[:HAS_VERSION]->(same:Version {settings: $settings})
RETURN same.number AS same, video.last_version + 1 AS next
"""

_VERSION = """
MATCH (video:Video {id: $video})
SET video.last_version = $version.number,
    video.duration = CASE WHEN video.path IS NULL THEN $duration ELSE video.duration END
CREATE (video)-[:HAS_VERSION]->(version:Version)
SET version = $version, version.created_at = datetime()
"""
_FRAMES = """
MATCH (version:Version {id: $version})
UNWIND $rows AS row
CREATE (version)-[:HAS_FRAME]->(frame:Frame) SET frame = row.frame
FOREACH (found IN row.mentions | CREATE (frame)-[:SHOWS]->(mention:Mention) SET mention = found)
"""
_ENTITIES = """
MATCH (version:Version {id: $version})
UNWIND $rows AS row
CREATE (version)-[:HAS_ENTITY]->(entity:Entity) SET entity = row.entity
WITH entity, row UNWIND row.sources AS source
MATCH (mention:Mention {id: source.mention})
CREATE (entity)-[edge:MERGED_FROM]->(mention) SET edge = source.merge
"""
_RELATIONS = """
UNWIND $rows AS row
MATCH (subject:{label} {{id: row.subject}})
MATCH (object:{label} {{id: row.object}})
CREATE (subject)-[edge:RELATES]->(object) SET edge = row.edge
"""
_EVENTS = """
MATCH (version:Version {id: $version})
UNWIND $rows AS row
CREATE (version)-[:HAS_EVENT]->(event:Event) SET event = row.event
WITH event, row
CALL (event, row) { MATCH (e:Entity {id: row.subject}) CREATE (event)-[:SUBJECT]->(e) }
CALL (event, row) { MATCH (e:Entity {id: row.object}) CREATE (event)-[:OBJECT]->(e) }
UNWIND row.frames AS id MATCH (frame:Frame {id: id}) CREATE (event)-[:SEEN_IN]->(frame)
"""
_EVENT_ORDER = """
UNWIND $rows AS row
MATCH (event:Event {id: row.event.id})
CALL (event, row) { MATCH (other:Event {id: row.next}) CREATE (event)-[:NEXT]->(other) }
CALL (event, row) { MATCH (other:Event {id: row.continues}) CREATE (event)-[:DEPENDS_ON]->(other) }
"""
_CAPTIONS = """
MATCH (version:Version {id: $version})
UNWIND $rows AS row
CREATE (version)-[:HAS_CAPTION]->(caption:Caption) SET caption = row.caption
WITH caption, row UNWIND row.spans AS span
MATCH (entity:Entity {id: span.entity})
CREATE (caption)-[:CITES {start: span.start, end: span.end}]->(entity)
"""
_PARTS = (
    ("frames", _FRAMES),
    ("mention_relations", _RELATIONS.format(label="Mention")),
    ("entities", _ENTITIES),
    ("entity_relations", _RELATIONS.format(label="Entity")),
    ("events", _EVENTS),
    ("events", _EVENT_ORDER),
    ("search_keys", search_keys.WRITE),
    ("captions", _CAPTIONS),
)
USE = f"""{LOCK}
MATCH (video)-[:HAS_VERSION]->(version:Version {{number: $number}})
CALL (video) {{
  MATCH (video)-[current:CURRENT]->(old) DELETE current
  WITH old MATCH (old)-[:HAS_FRAME]->()-[:FOUND_BY]->(key) REMOVE key:Searched
}}
CREATE (video)-[:CURRENT]->(version)
WITH version
CALL (version) {{ MATCH (version)-[:HAS_FRAME]->()-[:FOUND_BY]->(key) SET key:Searched }}
RETURN version.number
"""
_REMOVE_VERSIONS = """
CALL (version) { MATCH (version)-[:HAS_FRAME]->()-[:SHOWS|FOUND_BY]->(part) DETACH DELETE part }
CALL (version) {
  MATCH (version)-[:HAS_FRAME|HAS_ENTITY|HAS_EVENT|HAS_CAPTION]->(part) DETACH DELETE part
}
DETACH DELETE version
"""
REMOVE_VIDEO = f"""{LOCK}
CALL (video) {{ MATCH (video)-[:HAS_VERSION]->(version:Version) {_REMOVE_VERSIONS} }}
DETACH DELETE video
"""


def store_version(database: Database, video: NewVideo, version: NewVersion) -> tuple[int, bool]:
    """Store a version whole and make it current. Returns its number, and whether it is new.

    It is not new if another process has stored one with the same settings meanwhile.
    """
    settings = json.dumps(version.settings, sort_keys=True)

    def store(tx: ManagedTransaction) -> tuple[int, bool]:
        claim = tx.run(_CLAIM_VIDEO, video=asdict(video), settings=settings).single(strict=True)
        number = claim["same"] or claim["next"]
        if not claim["same"]:
            own = f"{video.id}-v{number}"
            properties = {
                "id": own,
                "number": number,
                "settings": settings,
                "partial": version.partial,
                "malformed": version.malformed,
            }
            tx.run(_VERSION, video=video.id, duration=video.duration, version=properties)
            write_rows(tx, own, version_rows.rows(own, version))
        tx.run(USE, video=video.id, number=number).consume()
        return number, not claim["same"]

    return database.transact(store)


def write_rows(tx: ManagedTransaction, version: str, rows: Mapping[str, list[Row]]) -> None:
    """All that hangs from a version's node."""
    for part, query in _PARTS:
        for start in range(0, len(rows[part]), _ROWS_AT_ONCE):
            some = rows[part][start : start + _ROWS_AT_ONCE]
            tx.run(query, version=version, rows=some).consume()


def use_version(database: Database, video: str, number: int) -> None:
    if not database.write(USE, video=video, number=number):
        raise NotFoundError(f"Version {number} of {video} has just been removed.")


def move_video(database: Database, video: str, name: str, path: str) -> None:
    query = f"{LOCK} SET video.name = $name, video.path = $path"
    database.write(query, video=video, name=name, path=path)


def remove_version(database: Database, video: str, number: int) -> bool:
    """Remove a version unless it is current. Says whether it did."""
    query = f"""{LOCK}
    MATCH (video)-[:HAS_VERSION]->(version:Version {{number: $number}})
    WHERE NOT (video)-[:CURRENT]->(version)
    {_REMOVE_VERSIONS} RETURN 1
    """
    return bool(database.write(query, video=video, number=number))


def remove_video(database: Database, video: str) -> None:
    database.write(REMOVE_VIDEO, video=video)
