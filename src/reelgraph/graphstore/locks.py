"""A video's lock, which its writers and its readers all take.

Neo4j applies a commit record by record, and a reader that holds no lock can see any part of it:
a version with half its frames, or a video with no current version.
"""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from neo4j import ManagedTransaction

from reelgraph.errors import NotFoundError
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database

Found = TypeVar("Found")

# Writing the same value locks the node until the transaction ends, and puts nothing on disk.
# A seek by equality would lock the index's entry first, and so deadlock with a delete.
LOCK = """
MATCH (video:Video) WHERE $video <= video.id <= $video SET video.id = video.id WITH video
"""
_LOCK_EACH = """
UNWIND $videos AS id MATCH (video:Video) WHERE id <= video.id <= id SET video.id = video.id
"""
_VERSION = "MATCH (version:Version {id: $version}) RETURN version.id"


def video_of(version: str) -> str:
    return version.rpartition("-v")[0]


def of_videos(
    database: Database, videos: Iterable[str], query: str, /, **parameters: Any
) -> list[Row]:
    """A query's rows, read while nobody changes these videos."""
    ordered = sorted({*videos})  # so that two readers never wait for each other in a circle

    def read(tx: ManagedTransaction) -> list[Row]:
        tx.run(_LOCK_EACH, videos=ordered).consume()
        return tx.run(query, parameters).data()

    return database.transact(read) if database.open() else []


def of_video(database: Database, video: str, query: str, /, **parameters: Any) -> list[Row]:
    """The rows of a query about `$video`."""
    return of_videos(database, [video], query, video=video, **parameters)


def of_version(database: Database, version: str, query: str, /, **parameters: Any) -> list[Row]:
    """The rows of a query about `$version`, which must still be there."""
    # `data()` would test each number of each vector for being a node.
    return with_version(
        database, version, lambda tx: [*map(dict, tx.run(query, parameters, version=version))]
    )


def with_version(
    database: Database, version: str, read: Callable[[ManagedTransaction], Found]
) -> Found:
    """Read while a version is there, and nobody changes its video."""

    def locked(tx: ManagedTransaction) -> Found:
        tx.run(_LOCK_EACH, videos=[video_of(version)]).consume()
        still_there(tx.run(_VERSION, version=version).data(), version)
        return read(tx)

    return database.transact(locked)


def still_there(rows: list[Found], name: str) -> list[Found]:
    """Another process may remove a video or a version between our finding and our reading it."""
    if not rows:
        raise NotFoundError(f"{name} has just been removed by another command.")
    return rows
