"""Storing a watched file's video, unless the library has it."""

import logging
from pathlib import Path

from reelgraph.errors import ReelgraphError, explained
from reelgraph.graphstore import reads
from reelgraph.ingest.journal import in_use
from reelgraph.operations import lookup
from reelgraph.operations.caption import caption
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.results import Ingested

log = logging.getLogger(__name__)


class _StoredMeanwhileError(Exception):
    """By another command, whose version must stay current."""


def store(video: str, path: Path, ingestion: Ingestion) -> Ingested | None:
    """None for a stored video, which is only followed, since ingesting changes what is current."""
    if ingestion.follow(video, path):
        return None

    def insist_on_new() -> None:
        if reads.video_by_id(ingestion.database, video):
            raise _StoredMeanwhileError

    token = before_commit.set(insist_on_new)
    try:
        with in_use(ingestion.settings.unfinished):
            outcome = ingestion.from_file(path, video)
    except _StoredMeanwhileError:
        ingestion.follow(video, path)
        return None
    finally:
        before_commit.reset(token)
    try:
        stored = lookup.stored_video(ingestion.database, video)
        version = lookup.find_version(ingestion.database, stored, None)
        caption(stored, version, False, ingestion.settings, ingestion.database, ingestion.models)
    except (ReelgraphError, OSError) as error:  # the video is stored all the same
        log.warning("%s", explained(error))
    return outcome
