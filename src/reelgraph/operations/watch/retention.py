"""Deleting a stream's old segments."""

import logging
from datetime import UTC, datetime, timedelta
from pathlib import Path

from reelgraph.graphstore import reads
from reelgraph.graphstore.places import untouched
from reelgraph.ingest.identity import stored_path
from reelgraph.ingest.stream.segment_files import start_of
from reelgraph.operations import removal
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch.survey import Survey

log = logging.getLogger(__name__)


def expire(folder: Path, found: Survey, days: float, ingestion: Ingestion) -> dict[Path, str]:
    """Spares what the user has worked on, and what is not yet ingested. Returns what it deleted."""
    database, place = ingestion.database, stored_path(folder)
    oldest = datetime.now(UTC) - timedelta(days=days)

    def expired(path: Path) -> bool:
        return stored_path(path.parent) == place and (start_of(path) or oldest) < oldest

    files = {path: video for path, video in found.passed_over.items() if expired(path)}
    old = [video for video, own in found.stored.items() if own.path and expired(Path(own.path))]
    waiting = {stored_path(path) for path in found.new}  # they may have had their quick pass
    for video in untouched(database, [v for v in old if found.stored[v].path not in waiting]):
        stored = reads.video_by_id(database, video)
        # Deleting many takes a while, in which the user may have turned to this one.
        if stored and stored.path == found.stored[video].path and untouched(database, [video]):
            removal.delete(stored, ingestion.settings, database, ingestion.thumbnails)
            files[folder / stored.name] = video
    for path in files:
        path.unlink(missing_ok=True)
    if files:
        log.info("%s: deleted %d segment(s) older than %g day(s).", folder.name, len(files), days)
    return files
