"""Importing a file of subtitles for a stored video."""

import os
from dataclasses import replace
from pathlib import Path

from reelgraph import results
from reelgraph.errors import NotFoundError
from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.ingest.identity import storable, stored_path
from reelgraph.ingest.speech.subtitle_files import stems
from reelgraph.operations import lookup
from reelgraph.operations.ingest.hearing import Subtitles
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.settings import MAX_HOURS


def import_subtitles(
    file: Path, video: str | os.PathLike[str] | None, ingestion: Ingestion
) -> results.Ingested:
    """They take the place of the current version's speech, in a new version."""
    database = ingestion.database
    stored = _named_like(file, database) if video is None else lookup.find_video(database, video)
    # A video that is known only by its captions ends with the last of them.
    subtitles = Subtitles.read(file, stored.duration if stored.width else MAX_HOURS * 3600, True)
    current = lookup.find_version(database, stored, None)
    if "threshold" not in (settings := ingestion.settings).model_fields_set:
        settings = settings.changed(threshold=current.settings["threshold"])
    return replace(ingestion, settings=settings).from_version(stored, current, subtitles)


def _named_like(file: Path, database: Database) -> results.Video:
    """Of several, the one in the same folder."""
    for stem in map(storable, stems(file)):
        found = reads.videos_named(database, stem) or reads.videos_with_stem(database, stem)
        folder = Path(stored_path(file)).parent
        found = [v for v in found if v.path and Path(v.path).parent == folder] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise NotFoundError(
                f"{file}: its name fits {len(found)} videos. Say which with --video."
            )
    raise NotFoundError(
        f"{file}: no stored video has this name. Ingest the video first, or name it with --video."
    )
