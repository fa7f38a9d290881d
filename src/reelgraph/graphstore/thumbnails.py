"""Where frames' thumbnails lie: `thumbnails/LIBRARY/VIDEO/`, shared by a video's versions."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from reelgraph.errors import DatabaseError
from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database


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
        # Videos share 4,096 locks, because a lock's file cannot safely be removed with its video.
        with FileLock(self._home / "locks" / f"{video[:3]}.lock"):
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
        for video in {folder.name for folder in self._root().glob("*/")} - videos:
            with self.changing(video):
                pass

    def _root(self) -> Path:
        return self._home / "thumbnails" / self._database.open()

    def _sweep(self, video: str, folder: Path) -> None:
        if not folder.exists():
            return
        if used := reads.thumbnails(self._database, video):
            for file in folder.iterdir():
                if file.name not in used:
                    file.unlink()
        else:
            shutil.rmtree(folder)
