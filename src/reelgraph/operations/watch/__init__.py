"""Keeping a library up with a folder, or with a live stream."""

import os
import threading
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

from reelgraph.errors import InputError, SettingsError
from reelgraph.graphstore.places import places
from reelgraph.ingest.stream.address import Address, looks_like_address
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch.folder import watch_folder
from reelgraph.operations.watch.stream import recordings_folder, watch_stream
from reelgraph.operations.watch.survey import spellings
from reelgraph.results import Ingested


def watch(
    source: str | os.PathLike[str],
    ingestion: Ingestion,
    name: str | None,
    segment: float | None,
    keep_days: float | None,
    stop: threading.Event | None,
) -> Generator[Ingested]:
    """The arguments are checked at once. The work is done while the result is iterated."""
    text, stop = os.fspath(source), stop or threading.Event()
    if is_address(text):
        address = Address.parse(text)
        settings = ingestion.settings.changed(segment=segment, keep_days=keep_days)
        folder = recordings_folder(settings, address, name)
        return watch_stream(address, folder, replace(ingestion, settings=settings), stop)
    for option, value in (("name", name), ("segment", segment), ("keep_days", keep_days)):
        if value is not None:
            raise SettingsError(f"Cannot use {option} with a folder: it is for a stream.")
    folder = Path(os.path.abspath(text))
    if not text or (os.path.exists(folder) and not os.path.isdir(folder)):
        raise InputError(f"{text!r} is not a folder. To add one file, use `reelgraph ingest`.")
    if not (os.path.isdir(folder) or _had_videos(folder, ingestion)):
        raise InputError(f"{text}: no such folder.")
    return watch_folder(folder, ingestion, stop)


def is_address(source: str) -> bool:
    return looks_like_address(source) and not os.path.exists(source)


def _had_videos(folder: Path, ingestion: Ingestion) -> bool:
    """Then its disk is unplugged, and its name not mistyped."""
    tops = spellings(folder)
    return any((place.path or "").startswith(tops) for place in places(ingestion.database).values())
