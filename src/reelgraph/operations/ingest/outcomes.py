"""One video of many may fail, and the rest go on."""

from collections.abc import Callable, Sequence

from reelgraph.errors import InputError, NotFoundError, ReelgraphError, explained
from reelgraph.graphstore.database import Database
from reelgraph.ingest.identity import storable
from reelgraph.results import Ingested, Progress


def attempt_all(
    jobs: Sequence[tuple[str, Callable[[], Ingested]]], database: Database, progress: Progress
) -> list[Ingested]:
    """Each job comes with the name of its video."""
    if jobs:
        database.create()  # without a database, fail once rather than once for each video
    outcomes: list[Ingested] = []
    for name, job in jobs:
        if len(jobs) > 1:
            progress("Videos", len(outcomes), len(jobs))
        outcomes.append(attempt(name, job))
    progress("Videos", len(jobs), len(jobs))
    return outcomes


def attempt(name: str, job: Callable[[], Ingested]) -> Ingested:
    try:
        return job()
    except (ReelgraphError, OSError) as error:
        return failure(name, error)


def failure(name: str, error: Exception) -> Ingested:
    named = isinstance(error, InputError | NotFoundError)
    message = f"{name}: " * (not named) + explained(error)
    return Ingested(name=storable(name), status="failed", error=storable(message))
