"""The folders that the server watches, each in a thread of its own."""

import logging
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from reelgraph.errors import ReelgraphError, SettingsError, explained
from reelgraph.library import Library
from reelgraph.operations.watch import is_address
from reelgraph.results import Ingested

log = logging.getLogger(__name__)

_CLOSING_SECONDS = 1
"""An ingestion is not waited for. The next start goes on with it."""


@contextmanager
def watching(library: Library, folders: Sequence[str]) -> Iterator[None]:
    if any(map(is_address, folders)):
        raise SettingsError("Cannot use --watch with an address. Run `reelgraph watch` for that.")
    stop = threading.Event()
    watches = [library.watch(folder, stop=stop) for folder in dict.fromkeys(folders)]
    threads = [threading.Thread(target=_log, args=(each,), daemon=True) for each in watches]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join(_CLOSING_SECONDS)


def _log(outcomes: Iterator[Ingested]) -> None:
    try:
        for outcome in outcomes:
            if outcome.error:
                log.warning("%s", outcome.error)
            else:
                log.info("Ingested %s as %s.", outcome.name, outcome.video)
    except (ReelgraphError, OSError) as error:
        log.error("A folder is no longer watched. %s", explained(error))
