"""The version that `caption` writes from, which may first have to be ingested."""

import os
from pathlib import Path

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.ingest.journal import in_use
from reelgraph.operations import lookup
from reelgraph.operations.ingest import recipe
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.ingest.quick import is_quick


def current_version(
    video: str | os.PathLike[str], ingestion: Ingestion, insist: bool
) -> tuple[results.Video, results.Version]:
    """A stored video that is named keeps its current version, unless the caller insists."""
    database = ingestion.database
    if lookup.means_file(database, video):
        path, known_id = Path(video), ingestion.id_of(Path(video))
        stored = ingestion.follow(known_id, path)
    else:
        stored, path = lookup.find_video(database, video), None
        known_id = stored.video
    if stored:
        current = lookup.find_version(database, stored, None)
        if is_quick(current):  # which has nothing to write from
            path = path or lookup.file_of(database, stored)
        fits = recipe.satisfies(current, ingestion.settings) and not is_quick(current)
        if fits or not (path or insist):
            return stored, current
        path = path or lookup.file_of(database, stored)
    if path is None:
        raise InputError(f"{video}: sampling other frames needs the video's file. Give its path.")
    with in_use(ingestion.settings.unfinished):
        made = ingestion.from_file(path, known_id)
    stored = lookup.stored_video(database, made.video or "")
    return stored, lookup.find_version(database, stored, made.version)
