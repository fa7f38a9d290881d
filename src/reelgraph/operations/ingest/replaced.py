"""What becomes of a stored video when other content is ingested from its path."""

import logging
import tempfile
from filecmp import cmpfiles
from pathlib import Path

from reelgraph.errors import InputError
from reelgraph.graphstore import corrections, reads, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.identity import holds_video, stored_path
from reelgraph.operations import removal
from reelgraph.operations.tags import retag
from reelgraph.results import Video
from reelgraph.settings import Settings

log = logging.getLogger(__name__)


def retire_replaced(
    video: str, path: Path, settings: Settings, database: Database, thumbnails: Thumbnails
) -> None:
    """Take the path from the videos that were there before this one, which is now stored.

    They keep their graphs, since scripts reuse one temporary path. Only a half copy is deleted,
    and hands on its tags.
    """
    place = stored_path(path)
    others = [old for old in reads.videos_at(database, place) if old.video != video]
    if not (others and holds_video(Path(place), video)):  # it may have been replaced once more
        return
    for old in others:
        if _is_half_copy(old, path, database, thumbnails.folder(old.video)):
            retag(database, reads.videos_by_id(database, [video]), old.tags, remove=False)
            removal.delete(old, settings, database, thumbnails)
            log.warning(
                "%s has grown since it was ingested, so its incomplete copy %s was deleted.",
                place,
                old.video,
            )
        else:
            writes.drop_path(database, old.video, place)
            log.warning(
                "%s has changed since it was ingested. The earlier video keeps its graph, but has "
                "no file. To remove it, run `reelgraph delete %s`.",
                place,
                old.video,
            )


def _is_half_copy(old: Video, path: Path, database: Database, thumbnails: Path) -> bool:
    """Whether it was cut off, and the file gives its thumbnails again, byte for byte."""
    from reelgraph.ingest.thumbnails import illustrate
    from reelgraph.ingest.video.file import VideoFile

    versions = reads.versions(database, old.video)
    imported = any(version.settings.get("imported") for version in versions)
    if not versions or imported or corrections.stored(database, old.video):
        return False  # the user's own work cannot be made again
    try:
        file = VideoFile(path)
        if any(version.partial for version in versions):
            cut_off = file.duration >= old.duration
        else:
            cut_off = file.open_ended and file.duration > old.duration
        if not cut_off:
            return False
        frames = reads.frames(database, versions[-1].id)
        with tempfile.TemporaryDirectory() as folder:
            # The cut may have spoilt the last picture.
            again = illustrate(file, frames[:-1] or frames, Path(folder))
            names = [str(frame.thumbnail) for frame in again]
            return cmpfiles(folder, thumbnails, names, shallow=False)[0] == names
    except InputError:
        return False
