"""Clearing away what failed and cancelled jobs began: quick versions, journals and uploads."""

from collections.abc import Sequence
from contextlib import suppress

from reelgraph.api.job_files import JobFiles
from reelgraph.api.job_record import Record
from reelgraph.errors import NotFoundError
from reelgraph.ingest.journal import remove_journals
from reelgraph.library import Library
from reelgraph.settings import Settings


def leftovers(files: JobFiles, running: Record | None) -> list[Record]:
    """The jobs that left something, unless their video is being worked on."""
    held = [running, *files.sharing(running.content)] if running else []
    return [
        each
        for each in files.all()
        if each.status in ("failed", "cancelled")
        and each not in held
        and (each.content or files.has_upload(each))
    ]


def clear_away(
    left: Sequence[Record], files: JobFiles, library: Library, settings: Settings
) -> None:
    for record in left:
        _take_back(record, files, library, settings)
    # A store that failed may have gone through, so the library says which uploads it needs.
    if kept := [*filter(files.has_upload, left)]:
        needed = {video.path for video in library.list()}
        for record in kept:
            if str(record.path) not in needed:
                files.discard_upload(record)


def _take_back(record: Record, files: JobFiles, library: Library, settings: Settings) -> None:
    """A failed job keeps its journals, from which another try goes on."""
    if not record.content:
        return
    copies = [each for each in files.sharing(record.content) if each.active]
    if record.created:
        with suppress(NotFoundError):
            library.delete(record.content, only_quick=True)
        for copy in copies:
            copy.quick_tried = copy.searchable = False
            files.save(copy)
    if record.status == "cancelled" and not copies:
        remove_journals(settings.unfinished, record.content)
    record.content, record.created, record.searchable = None, False, False
    files.save(record)
