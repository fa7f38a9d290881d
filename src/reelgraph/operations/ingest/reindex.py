"""Encoding a library again, after its encoders have changed. No captioner or parser runs."""

from dataclasses import replace
from functools import partial

from reelgraph import results
from reelgraph.graphstore import reads
from reelgraph.operations import lookup
from reelgraph.operations.ingest.outcomes import attempt_all
from reelgraph.operations.ingest.pipeline import Ingestion

_ENCODERS = ("search_encoder", "image_encoder")


def reindex(ingestion: Ingestion) -> list[results.Ingested]:
    videos = reads.videos(ingestion.database)
    jobs = [(video.name, partial(_reindexed, video, ingestion)) for video in videos]
    return attempt_all(jobs, ingestion.database, ingestion.progress)


def _reindexed(video: results.Video, ingestion: Ingestion) -> results.Ingested:
    version, settings = lookup.find_version(ingestion.database, video, None), ingestion.settings
    if all(version.settings.get(role) == getattr(settings, role) for role in _ENCODERS):
        return results.Ingested(
            video=video.video,
            name=video.name,
            version=version.version,
            status="unchanged",
            partial=version.partial,
            malformed=version.malformed,
        )
    own = settings.changed(threshold=version.settings["threshold"])
    return replace(ingestion, settings=own).from_version(video, version)
