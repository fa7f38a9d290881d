"""The files that `watch` is done with. One that has no video was bad, or its video was deleted."""

from pathlib import Path

from reelgraph.graphstore.database import Database
from reelgraph.ingest.local_table import LocalTable
from reelgraph.ingest.stamps import Stamp

EMPTY = "empty"
"""Stands for the id of an empty file, which has none."""
_SCHEMA = """
CREATE TABLE IF NOT EXISTS handled (
  library TEXT, video TEXT, modified TEXT, PRIMARY KEY (library, video, modified)
) WITHOUT ROWID;
"""


def begun(video: str) -> str:
    """Stands for a video that `watch` added by a quick pass, and has yet to ingest in full."""
    return f"quick {video}"


class Handled(LocalTable):
    """A file counts by its content and its time of change, both of which a move keeps."""

    def __init__(self, home: Path, database: Database) -> None:
        super().__init__(home / "watched.sqlite3", _SCHEMA)
        self._database = database

    def all(self) -> set[tuple[str, int]]:
        query = "SELECT video, modified FROM handled WHERE library = ?"
        return {(video, int(at)) for video, at in self._run(query, self._database.create())}

    def has(self, video: str, stamp: Stamp) -> bool:
        query = "SELECT 1 FROM handled WHERE library = ? AND video = ? AND modified = ?"
        return bool(self._run(query, self._database.create(), video, str(stamp.modified)))

    def add(self, video: str, stamp: Stamp) -> None:
        row = self._database.create(), video, str(stamp.modified)
        self._run("REPLACE INTO handled VALUES (?, ?, ?)", *row)

    def forget(self, video: str) -> None:
        query = "DELETE FROM handled WHERE library = ? AND video IN (?, ?)"
        self._run(query, self._database.create(), video, begun(video))
