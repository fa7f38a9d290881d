"""The videos among the files and folders that a user names."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from reelgraph.errors import InputError
from reelgraph.ingest.speech import subtitle_files

log = logging.getLogger(__name__)

_SUFFIXES = frozenset(
    """.3g2 .3gp .asf .avi .divx .dv .f4v .flv .gif .h264 .h265 .hevc .m2t .m2ts .m2v .m4v .mjpeg
    .mkv .mod .mov .mp4 .mpeg .mpg .mts .mxf .ogv .qt .rm .rmvb .tod .ts .vob .webm .wmv
    .y4m""".split()
)
_HOUSEKEEPING = (
    *("@eaDir", "#recycle", "#snapshot", "@sharebin", "@sharesnap"),  # Synology, and its imitators
    *("@Recycle", "@Recently-Snapshot", "@__thumb", "@Transcode"),  # QNAP
    *("Network Recycle Bin*", "trashbox", "~snapshot"),  # older QNAP, Buffalo, NetApp
    *("$RECYCLE.BIN", "RECYCLER", "System Volume Information"),  # Windows
    *("__MACOSX", "Network Trash Folder", "Temporary Items", "Backups.backupdb"),  # macOS
    *("lost+found", "Plex Versions"),
)
"""Folders of previews, snapshots and deleted files. Many more are hidden, and so need no entry."""


def video_files(
    paths: Iterable[Path], skip_folders: Iterable[str] = ()
) -> Iterator[tuple[Path, InputError | None]]:
    """Each file to try, or a folder with the reason that it gives none.

    A file that is named is tried whatever its suffix. In folders, the suffix decides.
    A folder that is named is never skipped.
    """
    unwanted = _unwanted(skip_folders)
    for path in paths:
        if not os.path.isdir(path):
            yield path, None
        elif found := list(_walk(path, unwanted, is_video, logging.INFO)):
            yield from found
        else:
            yield path, InputError(f"{path}: the folder holds no video files.")


def possible_videos(
    folder: Path, skip_folders: Iterable[str]
) -> Iterator[tuple[Path, InputError | None]]:
    """As `video_files` of a folder, but quietly, and by names alone: no file is opened."""
    return _walk(folder, _unwanted(skip_folders), may_be_video, logging.DEBUG)


def _unwanted(skip_folders: Iterable[str]) -> re.Pattern[str]:
    names = (re.escape(name.strip(" /")) for name in (*_HOUSEKEEPING, *skip_folders))
    return re.compile("|".join(names).replace(r"\*", ".*"), re.IGNORECASE)


def _walk(
    top: Path, unwanted: re.Pattern[str], wanted: Callable[[Path], bool], level: int
) -> Iterator[tuple[Path, InputError | None]]:
    unreadable: list[OSError] = []
    visited, others, skipped = set(), [], []
    for folder, folders, files in os.walk(top, onerror=unreadable.append, followlinks=True):
        real = os.path.realpath(folder)
        if real in visited:  # a symbolic link leads back here
            folders.clear()
            continue
        visited.add(real)
        shown = sorted(name for name in folders if not name.startswith("."))
        skipped += [name for name in shown if unwanted.fullmatch(name)]
        folders[:] = [name for name in shown if not unwanted.fullmatch(name)]
        for name in sorted(name for name in files if not name.startswith(".")):
            if wanted(Path(folder, name)):
                yield Path(folder, name), None
            elif not name.lower().endswith(subtitle_files.SUFFIXES):  # which go with a video
                others.append(name)
    for error in unreadable:
        yield Path(error.filename), InputError(f"{error.filename}: {error.strerror}.")
    for kind, names in (("file(s) that are not videos", others), ("folder(s) by name", skipped)):
        if names:
            some = ", ".join([*dict.fromkeys(names)][:5])
            log.log(level, "%s: passed over %d %s: %s", top, len(names), kind, some)


def may_be_video(path: Path) -> bool:
    return path.suffix.lower() in (*_SUFFIXES, ".webp") and not path.name.startswith(".")


def is_video(path: Path) -> bool:
    if path.suffix.lower() == ".webp":  # most are photographs
        from reelgraph.ingest.picture_file import is_animated

        return os.path.isfile(path) and is_animated(path)
    return path.suffix.lower() in _SUFFIXES
