"""From what a user typed to a stored video, version or entity."""

import os
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from reelgraph import results
from reelgraph.errors import InputError, NotFoundError
from reelgraph.graphstore import reads
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.locks import still_there
from reelgraph.ingest.identity import storable, stored_path
from reelgraph.ingest.stamps import stamped_id

Videos = str | os.PathLike[str] | Iterable[str | os.PathLike[str] | results.Video]


def find_video(database: Database, reference: str | os.PathLike[str]) -> results.Video:
    """By a file's content; else by id, name, former path, stem, or the start of an id, in turn."""
    text = storable(os.fspath(reference))
    if means_file(database, reference):
        if video := reads.video_by_id(database, stamped_id(Path(reference), database.home)):
            return video
        raise NotFoundError(f"{text}: this file is not in the library. Ingest it first.")
    video = (
        exact_video(database, text)
        or _only(reads.videos_at(database, stored_path(reference)), text)
        or (_only(reads.videos_with_stem(database, text), text) if text else None)
        or (_only(reads.videos_beginning(database, text), text) if text else None)
    )
    if video is None and os.path.exists(reference):
        raise NotFoundError(f"{text}: it is not a regular file. `reelgraph ingest` takes folders.")
    if video is None:
        raise NotFoundError(
            f"{text}: no such file, and no stored video has that name or id. See `reelgraph list`."
        )
    return video


def find_videos(database: Database, references: Videos) -> list[results.Video]:
    """Each video once, in the order given."""
    found = (
        each if isinstance(each, results.Video) else find_video(database, each)
        for each in ([references] if isinstance(references, str | os.PathLike) else references)
    )
    return [*{video.video: video for video in found}.values()]


def means_file(database: Database, reference: str | os.PathLike[str]) -> bool:
    """Whether a file is meant. A bare word that is a stored video's id or name means that."""
    text = storable(os.fspath(reference))
    exact = (reads.video_by_id, reads.videos_named, reads.videos_with_stem)
    return os.path.isfile(reference) and not (
        is_bare(text) and any(read(database, text) for read in exact)
    )


def file_of(database: Database, video: results.Video) -> Path | None:
    """A stored video's file, if what is at its path is still that video."""
    with suppress(InputError):
        if video.path and stamped_id(Path(video.path), database.home) == video.video:
            return Path(video.path)
    return None


def is_bare(text: str) -> bool:
    """A word with no folder and no suffix."""
    return Path(text).stem == text


def stored_video(database: Database, video: str) -> results.Video:
    """By an id that was found a moment ago."""
    stored = reads.video_by_id(database, video)
    return still_there([stored] if stored else [], video)[0]


def exact_video(database: Database, text: str) -> results.Video | None:
    return reads.video_by_id(database, text) or _only(reads.videos_named(database, text), text)


def versions(database: Database, video: results.Video) -> list[results.Version]:
    return still_there(reads.versions(database, video.video), video.name)


def find_version(database: Database, video: results.Video, number: int | None) -> results.Version:
    """The version of that number, or for None the current one."""
    stored = versions(database, video)
    for version in stored:
        if version.current if number is None else version.version == number:
            return version
    numbers = ", ".join(str(version.version) for version in stored)
    raise NotFoundError(f"{video.name} has no version {number}. It has: {numbers}.")


def find_entities(audits: list[results.Audit], reference: str, video: str) -> list[results.Audit]:
    """By id, the id's last part (`e3`) or name; else by what one of its frames calls it."""
    text = " ".join(unicodedata.normalize("NFC", reference).lower().split())
    found = (
        [a for a in audits if text in (a.entity, a.entity.rpartition("-")[2])]
        or [a for a in audits if text == a.name.lower()]
        or [a for a in audits if any(frame.mention == text for frame in a.frames)]
    )
    if not found:
        names = ", ".join(list(dict.fromkeys(audit.name for audit in audits))[:20])
        raise NotFoundError(f"{video} has no entity {reference!r}. It has: {names or 'none'}.")
    return found


def _only(videos: list[results.Video], text: str) -> results.Video | None:
    """A video that has a size but no path was replaced, and yields its name to any other."""
    videos = [video for video in videos if video.path or not video.width] or videos
    if len(videos) > 1:
        some = ", ".join(f"{video.video} ({video.name})" for video in videos[:5])
        raise NotFoundError(f"{text} fits {len(videos)} videos: {some}. Name one by its id.")
    return videos[0] if videos else None
