"""Storing a watched file's video, unless the library has it in full."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from reelgraph.errors import ReelgraphError, explained
from reelgraph.graphstore import reads
from reelgraph.ingest.journal import in_use
from reelgraph.operations import lookup, removal
from reelgraph.operations.caption import caption
from reelgraph.operations.ingest.commit_point import before_commit
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.ingest.quick import for_quick_pass, is_quick
from reelgraph.results import Ingested, Version

log = logging.getLogger(__name__)


class _StoredMeanwhileError(Exception):
    """By another command, whose version must stay current."""


def store_quickly(video: str, path: Path, ingestion: Ingestion) -> bool:
    """Give a new video its quick pass. Says whether it was new."""
    quick = replace(ingestion, settings=for_quick_pass(ingestion.settings))
    return bool(_store(video, path, quick, lambda versions: not versions))


def take_back(video: str, ingestion: Ingestion) -> None:
    """Remove a video unless it has had more than its quick pass."""
    if stored := reads.video_by_id(ingestion.database, video):
        parts = ingestion.settings, ingestion.database, ingestion.thumbnails
        removal.delete(stored, *parts, only_if=is_quick)


def store(video: str, path: Path, ingestion: Ingestion) -> Ingested | None:
    """None for a video that has had more than a quick pass: ingesting changes what is current."""
    if not (outcome := _store(video, path, ingestion, lambda found: all(map(is_quick, found)))):
        return None
    try:
        stored = lookup.stored_video(ingestion.database, video)
        version = lookup.find_version(ingestion.database, stored, None)
        caption(stored, version, False, ingestion.settings, ingestion.database, ingestion.models)
    except (ReelgraphError, OSError) as error:  # the video is stored all the same
        log.warning("%s", explained(error))
    return outcome


def _store(
    video: str, path: Path, ingestion: Ingestion, wanted: Callable[[list[Version]], bool]
) -> Ingested | None:
    """A video is only followed unless it is `wanted` with the versions that it has."""

    def is_wanted() -> bool:
        return wanted(reads.versions(ingestion.database, video))

    def insist() -> None:
        if not is_wanted():
            raise _StoredMeanwhileError

    if ingestion.follow(video, path) and not is_wanted():
        return None
    token = before_commit.set(insist)
    try:
        with in_use(ingestion.settings.unfinished):
            return ingestion.from_file(path, video)
    except _StoredMeanwhileError:
        ingestion.follow(video, path)
        return None
    finally:
        before_commit.reset(token)
