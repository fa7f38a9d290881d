"""Ingestion on a Ray cluster. Each worker loads the models once, and writes to the one Neo4j."""

import os
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import closing, suppress
from importlib.util import find_spec
from pathlib import Path

from reelgraph.errors import InputError, SettingsError
from reelgraph.graphstore.database import Database
from reelgraph.ingest.identity import content_id
from reelgraph.results import Ingested, Progress
from reelgraph.settings import Settings


def ingest(
    address: str, files: Sequence[Path], settings: Settings, database: Database, progress: Progress
) -> list[Ingested]:
    """An outcome for each file, as one process would give them."""
    if not find_spec("ray"):
        raise SettingsError("Cannot use ray: it is not installed. Install Reelgraph's `ray` extra.")
    from reelgraph.operations.cluster.nodes import connected, places
    from reelgraph.operations.cluster.scheduler import Scheduler

    paths = [Path(os.path.abspath(file)) for file in files]
    outcomes: dict[int, Ingested] = {}
    with connected(address):
        database.create()
        settings.home.mkdir(parents=True, exist_ok=True)
        with (
            tempfile.NamedTemporaryFile(dir=settings.home, prefix="cluster-") as token,
            closing(
                Scheduler(places(settings)[: len(paths)], settings, Path(token.name))
            ) as scheduler,
        ):
            progress("Videos", 0, len(paths))
            for turn in _originals_then_copies(paths):
                for at, outcome in scheduler.share(turn):
                    outcomes[at] = outcome
                    progress("Videos", len(outcomes), len(paths))
    database.close()  # a new connection begins by catching up with what the workers wrote
    return [outcomes[at] for at in range(len(paths))]


def _originals_then_copies(paths: Sequence[Path]) -> tuple[dict[int, Path], dict[int, Path]]:
    """A video is named after its first file, so a copy must not overtake that."""
    sizes = {at: path.stat().st_size for at, path in enumerate(paths) if os.path.isfile(path)}
    counts, firsts, copies = Counter(sizes.values()), dict[str, int](), dict[int, Path]()
    for at, size in sizes.items():
        with suppress(InputError):
            if counts[size] > 1 and firsts.setdefault(content_id(paths[at]), at) != at:
                copies[at] = paths[at]
    return {at: path for at, path in enumerate(paths) if at not in copies}, copies
