"""Where frames' thumbnails lie: `thumbnails/LIBRARY/VIDEO/`, shared by a video's versions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from reelgraph.errors import DatabaseError
from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.models.file_lock import locked


class Thumbnails:
    """Filed by the library's id, so a home used with two databases never sweeps the other's."""

    def __init__(self, home: Path, database: Database) -> None:
        self._home = home
        self._database = database

    def folder(self, video: str) -> Path:
        return self._root() / video

    @contextmanager
    def changing(self, video: str) -> Iterator[Path]:
        """Hold a video against other processes, and afterwards drop the files no frame refers to.

        A second ingestion of the same video waits here, and then finds it unchanged.
        """
        with locked(self._lock(video), f"working on the video {video}"):
            folder = self.folder(video)
            settled = True
            try:
                yield folder
            except (KeyboardInterrupt, DatabaseError):
                # A commit may yet go through, so the files stay until the next change or `prune`.
                settled = False
                raise
            finally:
                if settled:
                    with suppress(DatabaseError):
                        self._sweep(video, folder)

    def sweep_all_but(self, videos: set[str]) -> None:
        """Clear what killed runs left of videos that they never got to store."""
        if not self._database.open():
            return
        for video in {folder.name for folder in self._root().glob("*/")} - videos:
            with suppress(Timeout), self._lock(video).acquire(blocking=False):
                self._sweep(video, self.folder(video))

    def _lock(self, video: str) -> FileLock:
        """Videos share 4,096, because a lock's file cannot safely be removed with its video."""
        return FileLock(self._home / "locks" / f"{video[:3]}.lock")

    def _root(self) -> Path:
        return self._home / "thumbnails" / self._database.create()

    def _sweep(self, video: str, folder: Path) -> None:
        if not folder.exists():
            return
        if used := reads.thumbnails(self._database, video):
            for file in folder.iterdir():
                if file.name not in used:
                    file.unlink()
        else:
            shutil.rmtree(folder)
