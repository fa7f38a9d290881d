"""One video of many may fail, and the rest go on."""

from collections.abc import Callable

from reelgraph.errors import InputError, NotFoundError, ReelgraphError, explained
from reelgraph.identity import storable
from reelgraph.results import Ingested


def attempt(name: str, job: Callable[[], Ingested]) -> Ingested:
    try:
        return job()
    except (ReelgraphError, OSError) as error:
        return failure(name, error)


def failure(name: str, error: Exception) -> Ingested:
    named = isinstance(error, InputError | NotFoundError)
    message = f"{name}: " * (not named) + explained(error)
    return Ingested(name=storable(name), status="failed", error=storable(message))
