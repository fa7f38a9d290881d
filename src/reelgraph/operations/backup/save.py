"""Writing a backup. The library stays in use, and each video is held only while it is read."""

import logging
import os
from pathlib import Path

from pydantic import ValidationError

from reelgraph import results
from reelgraph.errors import DatabaseError
from reelgraph.graphstore import reads, transfer
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.identity import holds_video, storable
from reelgraph.operations.backup.archive import Writer, writing
from reelgraph.operations.backup.records import VideoRecord, version_record
from reelgraph.results import Progress
from reelgraph.settings import Settings

log = logging.getLogger(__name__)


def save(
    path: Path, settings: Settings, database: Database, thumbnails: Thumbnails, progress: Progress
) -> results.Backup:
    videos, counts = reads.videos(database), []
    with writing(path) as writer:
        for done, video in enumerate(videos):
            progress("Backing up", done, len(videos))
            with thumbnails.changing(video.video) as folder:
                try:
                    counts.append(_add(writer, video, folder, settings, database))
                except ValidationError as error:
                    raise DatabaseError(
                        f"Cannot back up {video.name}: another program is changing it, or has "
                        f"({error.errors()[0]['msg']}). Run again, or delete that video."
                    ) from None
        progress("Backing up", len(videos), len(videos))
    return results.Backup(
        file=storable(os.path.abspath(path)), videos=sum(map(bool, counts)), versions=sum(counts)
    )


def _add(
    writer: Writer, video: results.Video, folder: Path, settings: Settings, database: Database
) -> int:
    """Returns the number of versions: 0 for a video that has been deleted meanwhile."""
    if not (row := transfer.read_video(database, video.video)):
        return 0
    record = VideoRecord.model_validate(row)
    writer.add_record(f"{video.video}/video.json", record)
    for version in record.versions:
        rows = version_record().model_validate(
            {"id": version.id, **transfer.read_version(database, version.id)}
        )
        writer.add_record(f"{video.video}/v{version.number}.json", rows)

    names = sorted(reads.thumbnails(database, video.video))
    files = {f"thumbnails/{name}": folder / name for name in names if (folder / name).exists()}
    if lacking := len(names) - len(files):
        log.warning("%s: %d thumbnail(s) are not on this machine.", video.name, lacking)
    path = Path(record.video.path or "")
    if settings.is_upload(path) and holds_video(path, video.video):
        files[f"upload/{path.parent.name}"] = path
    for name, file in files.items():
        with file.open("rb") as source:
            writer.add(f"{video.video}/{name}", source)
    return len(record.versions)
