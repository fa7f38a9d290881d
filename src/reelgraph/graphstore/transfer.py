"""Videos and versions out of the database and into it, exactly."""

from neo4j import ManagedTransaction

from reelgraph.graphstore import locks, schema, subgraph_rows, writes
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.filters import in_utc
from reelgraph.graphstore.subgraph_rows import SubgraphRows

_CREATED_AT = f"toString({in_utc('v.created_at')})"
_PROPERTIES = schema.projection(
    "video",
    schema.Video,
    added_at=f"toString({in_utc('video.added_at')})",
    recorded_at="toString(video.recorded_at)",
)
_VIDEO = f"""
MATCH (video:Video {{id: $video}})-[:CURRENT]->(current)
RETURN {_PROPERTIES} AS video, current.number AS current, COLLECT {{
  MATCH (video)-[:HAS_VERSION]->(v)
  RETURN {schema.projection("v", schema.Version, created_at=_CREATED_AT)} AS row ORDER BY v.number
}} AS versions, COLLECT {{
  MATCH (video)-[:HAS_CORRECTION]->(v)
  RETURN {schema.projection("v", schema.Correction, created_at=_CREATED_AT)} ORDER BY v.number
}} AS corrections
"""
_NEW_VIDEO = """
CREATE (video:Video) SET video = $video,
  video.added_at = datetime($video.added_at), video.recorded_at = datetime($video.recorded_at)
"""
_NEW_VERSION = f"""{locks.LOCK}
CREATE (video)-[:HAS_VERSION]->(version:Version)
SET version = $version, version.created_at = datetime($version.created_at)
"""


def read_video(database: Database, video: str) -> Row | None:
    """The properties of the `video`, its `versions` and `corrections`, and the `current` number."""
    for row in locks.of_video(database, video, _VIDEO):
        lists = {key: [*map(_set, row[key])] for key in ("versions", "corrections")}
        return row | lists | {"video": _set(row["video"])}
    return None


def read_version(database: Database, version: str) -> SubgraphRows:
    return locks.with_version(database, version, lambda tx: subgraph_rows.read(tx, version))


def write_version(database: Database, video: Row, version: Row, rows: SubgraphRows) -> None:
    """The current version comes first. It brings its video, in place of any with that id."""
    own, current = video["video"]["id"], version["number"] == video["current"]

    def write(tx: ManagedTransaction) -> None:
        if current:
            tx.run(writes.REMOVE_VIDEO, video=own).consume()
            tx.run(_NEW_VIDEO, video=video["video"]).consume()
            for correction in video["corrections"]:
                writes.add_correction(tx, own, correction)
        tx.run(_NEW_VERSION, video=own, version=version).consume()
        subgraph_rows.write(tx, rows)
        if current:
            tx.run(writes.USE, video=own, number=version["number"]).consume()

    database.transact(write)


def _set(properties: Row) -> Row:
    return {key: value for key, value in properties.items() if value is not None}
