"""Where the videos' files are said to be, for a watcher to compare with the disk."""

from typing import NamedTuple

from reelgraph.graphstore.database import Database
from reelgraph.graphstore.filters import OURS

_PLACES = f"""
MATCH (video:Video) WHERE {OURS}
RETURN video.id AS id, video.path AS path, video.missing IS NOT NULL AS missing
"""
_UNTOUCHED = """
MATCH (video:Video) WHERE video.id IN $videos AND coalesce(video.tags, []) = []
  AND NOT EXISTS { (video)-[:HAS_CORRECTION]->() }
  AND NOT EXISTS { (video)-[:HAS_VERSION]->(v) WHERE v.settings CONTAINS '"imported' }
RETURN video.id AS id
"""


class Place(NamedTuple):
    path: str | None
    missing: bool


def places(database: Database) -> dict[str, Place]:
    """Of every video, by its id."""
    return {row["id"]: Place(row["path"], row["missing"]) for row in database.read(_PLACES)}


def untouched(database: Database, videos: list[str]) -> list[str]:
    """Those with no tag, no correction, and no imported captions or subtitles."""
    return [row["id"] for row in database.read(_UNTOUCHED, videos=videos)]
