"""Removing old versions and whole videos, with the files that only they use."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from reelgraph.errors import SettingsError
from reelgraph.graphstore import reads, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.thumbnails import Thumbnails
from reelgraph.ingest.identity import holds_video
from reelgraph.ingest.journal import remove_abandoned, remove_journals
from reelgraph.results import Progress, Removed, Version, Video
from reelgraph.settings import Settings


def prune(
    named: list[Video] | None,
    keep: int,
    settings: Settings,
    database: Database,
    thumbnails: Thumbnails,
) -> list[Removed]:
    """With no video named, all are pruned, and what interrupted runs left is cleared too."""
    if keep < 1:
        raise SettingsError("Cannot use keep: it must be 1 or more, as the current version stays.")
    videos, pruned = named or reads.videos(database), []
    for video in videos:
        with thumbnails.changing(video.video):
            if gone := _remove_versions(database, video, keep):
                pruned.append(Removed(video=video.video, name=video.name, versions=gone))
    if not named:
        thumbnails.sweep_all_but({video.video for video in videos})
        remove_abandoned(settings.unfinished)
    return pruned


def delete(
    video: Video,
    settings: Settings,
    database: Database,
    thumbnails: Thumbnails,
    only_if: Callable[[Version], bool] | None = None,
) -> Removed:
    """With `only_if`, the video stays unless every version passes, and its journals always do."""
    with thumbnails.changing(video.video):
        if only_if and not all(map(only_if, reads.versions(database, video.video))):
            return Removed(video=video.video, name=video.name, versions=[])
        # Old versions go one by one, since all at once could outgrow a transaction's memory.
        gone = sorted({*_remove_versions(database, video, keep=1), video.version})
        writes.remove_video(database, video.video)
        if not only_if:
            remove_journals(settings.unfinished, video.video)
    path = Path(video.path or "")
    if settings.is_upload(path) and holds_video(path, video.video):
        path.unlink()
        with suppress(OSError):
            path.parent.rmdir()
    return Removed(video=video.video, name=video.name, versions=gone)


def delete_many(
    videos: list[Video],
    settings: Settings,
    database: Database,
    thumbnails: Thumbnails,
    progress: Progress,
) -> list[Removed]:
    removed = []
    for done, video in enumerate(videos):
        progress("Deleting", done, len(videos))
        if stored := reads.video_by_id(database, video.video):  # the caller's may be out of date
            removed.append(delete(stored, settings, database, thumbnails))
    progress("Deleting", len(videos), len(videos))
    return removed


def _remove_versions(database: Database, video: Video, keep: int) -> list[int]:
    others = [v.version for v in reads.versions(database, video.video) if not v.current]
    doomed = others[: max(0, len(others) - keep + 1)]
    return [number for number in doomed if writes.remove_version(database, video.video, number)]
