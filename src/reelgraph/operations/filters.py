"""From the tags, folder, dates and order that a user typed to what the graph store takes."""

import os
from collections.abc import Sequence
from datetime import date

from reelgraph.errors import SettingsError
from reelgraph.graphstore.filters import ORDERS, VideoFilter, ordering
from reelgraph.ingest.identity import storable
from reelgraph.operations.periods import period
from reelgraph.operations.tags import cleaned


def video_filter(
    tag: str | Sequence[str] | None,
    folder: str | os.PathLike[str] | None,
    since: str | date | None,
    until: str | date | None,
) -> VideoFilter | None:
    """None if nothing is given. An empty text is refused, since it would choose every video."""
    wanted = VideoFilter(
        tags=() if tag is None else tuple(cleaned(tag)),
        folders=() if folder is None else _spellings(os.fspath(folder)),
        since=None if since is None else period(since, "since").start,
        before=None if until is None else period(until, "until").end,
    )
    if wanted.since and wanted.before and wanted.since.astimezone() >= wanted.before.astimezone():
        raise SettingsError(f"Cannot use since {since} with until {until}, which is earlier.")
    return None if wanted == VideoFilter() else wanted


def order(sort: str, reverse: bool) -> str:
    name = sort.strip().lower().removesuffix("_at")
    if name not in ORDERS:
        raise SettingsError(f"Cannot sort by {sort[:40]!r}: choose one of {', '.join(ORDERS)}.")
    return ordering(name, reverse)


def _spellings(folder: str) -> tuple[str, ...]:
    """It need not exist, as its disk may be unplugged."""
    if not folder.strip() or "\0" in folder:
        raise SettingsError(f"Cannot use the folder {folder[:80]!r}: give a folder's path.")
    try:
        path = os.path.expanduser(folder)
        paths = {os.path.abspath(path), os.path.realpath(path)}
    except UnicodeError:
        raise SettingsError(f"Cannot use the folder {folder[:80]!r}: it is not text.") from None
    if os.path.isfile(path):
        raise SettingsError(f"Cannot use the folder {storable(folder)}: it is a file.")
    return tuple(sorted(storable(os.path.join(each, "")) for each in paths))
