"""Comparing a folder with the library, without reading its files."""

import logging
import os
import threading
from pathlib import Path
from typing import NamedTuple

from reelgraph.graphstore import writes
from reelgraph.graphstore.places import Place, places
from reelgraph.ingest.files import possible_videos
from reelgraph.ingest.identity import stored_path
from reelgraph.ingest.stamps import Stamp, Stamps, stamp_of
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch.handled import EMPTY, Handled, begun

log = logging.getLogger(__name__)


class Survey(NamedTuple):
    new: dict[Path, Stamp]
    """The files that are still to be dealt with."""
    passed_over: dict[Path, str]
    """The ids of the unchanged files that were bad, or whose videos were deleted."""
    stored: dict[str, Place]
    faults: list[str]
    """Why some folders could not be listed."""


def spellings(folder: Path) -> tuple[str, ...]:
    """How the paths of a folder's videos may begin."""
    return tuple(os.path.join(stored_path(top), "") for top in (folder, os.path.realpath(folder)))


def survey(
    folder: Path, ingestion: Ingestion, stamps: Stamps, handled: Handled, stop: threading.Event
) -> Survey:
    """Follow the videos that have moved, mark those that are missing, and sort the other files."""
    done, found = handled.all(), Survey({}, {}, places(ingestion.database), [])
    ids: dict[Path, str | None] = {}
    home = ingestion.settings.home
    # Uploads and recordings have their own ways in.
    own = () if Path(os.path.realpath(folder)).is_relative_to(home) else spellings(home)
    for path, fault in possible_videos(folder, ingestion.settings.skip_folders):
        if fault:
            found.faults.append(str(fault))
        elif (stamp := stamp_of(path)) and not str(path).startswith(own):
            ids[path] = video = stamps.known(path, stamp) if stamp.size else EMPTY
            if not video:
                found.new[path] = stamp
            elif video in found.stored:
                if (video, stamp.modified) not in done:
                    found.new[path] = stamp
            elif done.isdisjoint({(video, stamp.modified), (begun(video), stamp.modified)}):
                found.new[path] = stamp
            else:
                found.passed_over[path] = video
    _follow(folder, ids, found.stored, ingestion, stop)
    return found


def _follow(
    folder: Path,
    ids: dict[Path, str | None],
    stored: dict[str, Place],
    ingestion: Ingestion,
    stop: threading.Event,
) -> None:
    """`ids` has every file in the folder, with None for one that has not been read."""
    tops = spellings(folder)
    paths = {stored_path(path): path for path in ids}
    copies = {video: path for path, video in reversed(ids.items())}
    followed = missing = 0
    for video, (place, marked) in stored.items():
        if stop.is_set():
            break
        if not (video in copies or (place or "").startswith(tops)):
            continue
        own = paths.get(place or "")
        there = ids[own] in (video, None) if own else os.path.isfile(place or "")
        if there and not marked:
            continue
        if path := own if own and ids[own] == video else copies.get(video):
            ingestion.follow(video, path)
            followed += 1
        elif place and not marked:
            writes.mark_missing(ingestion.database, video, place)
            missing += 1
    if followed:
        log.info("%s: found the files of %d video(s) that had moved or gone.", folder, followed)
    if missing:
        log.warning("%s: the files of %d video(s) are missing. Their graphs stay.", folder, missing)
