"""Files' content ids, remembered by size and time of change, so that no file is read twice."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from reelgraph.errors import DatabaseError
from reelgraph.ingest.identity import content_id
from reelgraph.ingest.local_table import LocalTable

_SCHEMA = """
CREATE TABLE IF NOT EXISTS stamps (path BLOB PRIMARY KEY, stamp TEXT, inode TEXT, video TEXT);
CREATE INDEX IF NOT EXISTS by_stamp ON stamps (stamp, inode);
"""


class Stamp(NamedTuple):
    size: int
    modified: int
    """In nanoseconds."""


def stamp_of(path: Path) -> Stamp | None:
    """None unless a regular file is there."""
    try:
        status = os.stat(path)
    except OSError:
        return None
    return Stamp(status.st_size, status.st_mtime_ns) if stat.S_ISREG(status.st_mode) else None


class Stamps(LocalTable):
    def __init__(self, home: Path) -> None:
        super().__init__(home / "stamps.sqlite3", _SCHEMA)

    def content_id(self, path: Path) -> str:
        """Reads the file only if it is new or has changed."""
        stamp = stamp_of(path)
        if stamp and (known := self.known(path, stamp)):
            return known
        video = content_id(path)
        if stamp and stamp == stamp_of(path):
            self._remember(path, stamp, video)
        return video

    def known(self, path: Path, stamp: Stamp) -> str | None:
        """The id of a file that was read with this stamp, here or before it was moved."""
        query = "SELECT video FROM stamps WHERE path = ? AND stamp = ?"
        for (video,) in self._run(query, _key(path), _text(stamp)):
            return str(video)
        # Some file systems number their files anew at each mount, so an inode alone proves nothing.
        query = "SELECT path, video FROM stamps WHERE stamp = ? AND inode = ?"
        for former, video in self._run(query, _text(stamp), _inode(path)):
            if not os.path.lexists(former):
                self._remember(path, stamp, video)
                self.forget(Path(os.fsdecode(former)))
                return str(video)
        return None

    def forget(self, path: Path) -> None:
        self._run("DELETE FROM stamps WHERE path = ?", _key(path))

    def _remember(self, path: Path, stamp: Stamp, video: str) -> None:
        row = _key(path), _text(stamp), _inode(path), video
        self._run("REPLACE INTO stamps VALUES (?, ?, ?, ?)", *row)


def stamped_id(path: Path, home: Path) -> str:
    """A file's content id, by the stamps in a library's folder."""
    if stamp_of(path) and home.is_dir():  # a command that only reads makes no library
        with suppress(DatabaseError), Stamps(home) as stamps:  # a full disk only costs the time
            return stamps.content_id(path)
    return content_id(path)


def _key(path: Path) -> bytes:
    return os.fsencode(os.path.abspath(path))


def _text(stamp: Stamp) -> str:
    """SQLite's integers are too small for some times and inodes."""
    return f"{stamp.size} {stamp.modified}"


def _inode(path: Path) -> str | None:
    try:
        return str(os.stat(path).st_ino)
    except OSError:
        return None
