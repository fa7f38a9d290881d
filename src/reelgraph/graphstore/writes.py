"""Storing, switching and removing versions."""

import json
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass
from datetime import UTC, datetime

from neo4j import ManagedTransaction

from reelgraph.errors import InputError, NotFoundError
from reelgraph.graphstore import schema, subgraph_rows, version_rows
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.locks import LOCK
from reelgraph.graphstore.values import to_json
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.scene.corrections.correction import Correction


@dataclass(frozen=True)
class NewVideo:
    id: str
    name: str
    duration: float
    path: str | None = None
    width: int | None = None
    height: int | None = None
    recorded_at: str | None = None


# Every write to a video starts by taking its lock: here, or with `LOCK`.
_CLAIM_VIDEO = """
MERGE (video:Video {id: $video.id})
ON CREATE SET video += $video, video.last_version = 0, video.tags = [],
    video.added_at = datetime(), video.recorded_at = datetime($video.recorded_at)
SET video.id = video.id
WITH video
OPTIONAL MATCH (video)-[:HAS_VERSION]->(same:Version {settings: $settings, stages: $stages})
RETURN same.number AS same, video.last_version + 1 AS next,
  head([(video)-[:CURRENT]->(current) | current.settings]) AS current
"""

_VERSION = """
MATCH (video:Video {id: $video.id})
SET video.last_version = $version.number, video.duration = $video.duration,
    video.width = coalesce($video.width, video.width),
    video.height = coalesce($video.height, video.height),
    video.recorded_at = coalesce(video.recorded_at, datetime($video.recorded_at))
CREATE (video)-[:HAS_VERSION]->(version:Version)
SET version = $version, version.created_at = datetime()
"""
_CORRECTION = """
MATCH (video:Video {id: $video}) CREATE (video)-[:HAS_CORRECTION]->(c:Correction)
SET c = $correction, c.created_at = datetime($correction.created_at)
"""


def _labelling(variable: str, verb: str) -> str:
    return "\n".join(
        f"CALL ({variable}) {{ MATCH ({variable}){schema.path(schema.Version, kind)}(key) "
        f"{verb} key:{label} }}"
        for kind, label in schema.SEARCHED.items()
    )


USE = f"""{LOCK}
MATCH (video)-[:HAS_VERSION]->(version:Version {{number: $number}})
CALL (video) {{
  MATCH (video)-[current:CURRENT]->(old) DELETE current
  WITH old {_labelling("old", "REMOVE")}
}}
CREATE (video)-[:CURRENT]->(version)
WITH version
{_labelling("version", "SET")}
RETURN version.number
"""
REMOVE_VIDEO = LOCK + subgraph_rows.deleting("video", schema.Video)
_TAGS = f"""
UNWIND $videos AS id {LOCK.replace("$video", "id")} RETURN video.id AS id, video.tags AS tags
"""
_SET_TAGS = "UNWIND $rows AS row MATCH (video:Video {id: row.id}) SET video.tags = row.tags"


def store_version(
    database: Database, video: NewVideo, version: NewVersion, correction: Correction | None = None
) -> tuple[int, bool]:
    """Store a version whole and make it current. Returns its number, and whether it is new.

    It is not new if another process has stored one with the same recipe meanwhile. It has the
    corrections of the version that was current, and then `correction`, which is stored with it.
    """
    recipe = {
        "settings": json.dumps(version.settings, sort_keys=True),
        "stages": json.dumps(version.stages, sort_keys=True),
    }

    def store(tx: ManagedTransaction) -> tuple[int, bool]:
        claim = tx.run(_CLAIM_VIDEO, recipe, video=asdict(video)).single(strict=True)
        number = claim["same"] or claim["next"]
        standing = json.loads(claim["current"] or "{}").get("corrections", [])
        raced = correction and claim["same"]
        if raced or version.corrections != standing + ([correction.number] if correction else []):
            raise InputError(f"Another command has just changed {video.name}. Run again.")
        if correction:
            add_correction(tx, video.id, _correction_row(video.id, correction))
        if not claim["same"]:
            own = f"{video.id}-v{number}"
            shared = {
                k: getattr(version, k) for k in schema.shared_fields(schema.Version, NewVersion)
            }
            properties = shared | recipe | {"id": own, "number": number}
            tx.run(_VERSION, video=asdict(video), version=properties)
            subgraph_rows.write(tx, version_rows.rows(own, version))
        tx.run(USE, video=video.id, number=number).consume()
        return number, not claim["same"]

    return database.transact(store)


def add_correction(tx: ManagedTransaction, video: str, properties: Row) -> None:
    tx.run(_CORRECTION, video=video, correction=properties).consume()


def _correction_row(video: str, correction: Correction) -> Row:
    return schema.properties(
        schema.Correction,
        correction,
        id=f"{video}-c{correction.number}",
        created_at=f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%f}Z",
        anchors=to_json(correction.anchors),
    )


def use_version(database: Database, video: str, number: int) -> None:
    if not database.write(USE, video=video, number=number):
        raise NotFoundError(f"Version {number} of {video} has just been removed.")


def move_video(database: Database, video: str, name: str, path: str) -> None:
    query = f"{LOCK} SET video.name = $name, video.path = $path REMOVE video.missing"
    database.write(query, video=video, name=name, path=path)


def mark_missing(database: Database, video: str, path: str) -> None:
    """Unless the video has been found elsewhere meanwhile. `move_video` takes the mark away."""
    query = f"{LOCK} WHERE video.path = $path SET video.missing = true"
    database.write(query, video=video, path=path)


def drop_path(database: Database, video: str, path: str) -> None:
    """Unless the video has been found elsewhere meanwhile."""
    query = f"{LOCK} WHERE video.path = $path REMOVE video.path, video.missing"
    database.write(query, video=video, path=path)


def change_tags(
    database: Database, videos: Iterable[str], changed: Callable[[str, list[str]], list[str]]
) -> None:
    """Give each video the tags that `changed` makes of its id and its present ones."""
    ordered = sorted(videos)  # the order in which everyone takes locks

    def change(tx: ManagedTransaction) -> None:
        present = tx.run(_TAGS, videos=ordered).data()
        rows = [row | {"tags": changed(row["id"], row["tags"] or [])} for row in present]
        tx.run(_SET_TAGS, rows=rows).consume()

    database.transact(change)


def remove_version(database: Database, video: str, number: int) -> bool:
    """Remove a version unless it is current. Says whether it did."""
    query = f"""{LOCK}
    MATCH (video)-[:HAS_VERSION]->(version:Version {{number: $number}})
    WHERE NOT (video)-[:CURRENT]->(version)
    {subgraph_rows.deleting("version", schema.Version)} RETURN 1
    """
    return bool(database.write(query, video=video, number=number))


def remove_video(database: Database, video: str) -> None:
    database.write(REMOVE_VIDEO, video=video)
