"""Neo4j's jars, downloaded once to the cache. They are GPLv3, so the wheel does not hold them.

`jars.txt` pins each by its SHA-256 sum, size and path in a Maven repository.
"""

import hashlib
import logging
from pathlib import Path
from time import sleep
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock

from reelgraph.errors import DatabaseError, one_line
from reelgraph.models.file_lock import locked
from reelgraph.results import Progress
from reelgraph.settings import Settings, without_secrets

if TYPE_CHECKING:
    import httpx2

log = logging.getLogger(__name__)

NEO4J_VERSION = "5.26.30"
_PAUSES = (0.5, 2.0)
"""Seconds before each retry of a download that failed."""
_BUSY_PAUSES = (5.0, 15.0, 45.0)
"""The same for a repository that says it is busy, unless it asks for another wait."""
_LONGEST_PAUSE = 120.0


class Jar(NamedTuple):
    sha256: str
    size: int
    path: str

    def file(self, settings: Settings) -> Path:
        return folder(settings) / self.path.rpartition("/")[2]


def folder(settings: Settings) -> Path:
    return settings.cache / f"neo4j-{NEO4J_VERSION}"


def pinned() -> list[Jar]:
    lines = Path(__file__).with_name("jars.txt").read_text(encoding="utf-8").splitlines()
    return [Jar(sha256, int(size), path) for sha256, size, path in map(str.split, lines)]


def missing(settings: Settings) -> list[Jar]:
    """The jars that the cache lacks, or holds damaged."""
    return [
        jar
        for jar in pinned()
        if not (file := jar.file(settings)).exists() or _sum(file.read_bytes()) != jar.sha256
    ]


def fetch(settings: Settings, progress: Progress) -> Path:
    """The folder of jars, made whole. A run that is cut off keeps the jars it finished.

    They come one at a time over one connection, since Maven Central blocks bursts of requests.
    """
    if not missing(settings):
        return folder(settings)
    from jgo.constants import MAVEN_CENTRAL_URL

    from reelgraph.models.http import new_client

    repository = (settings.maven_url or MAVEN_CENTRAL_URL).rstrip("/")
    folder(settings).mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder(settings) / "download.lock")
    with locked(lock, "downloading Neo4j"), new_client(timeout=60) as client:
        wanted = missing(settings)
        done, total = 0, sum(jar.size for jar in wanted)
        progress("Downloading Neo4j", done, total)
        for jar in wanted:
            content = _download(client, f"{repository}/{jar.path}", jar.sha256)
            jar.file(settings).write_bytes(content)
            done += jar.size
            progress("Downloading Neo4j", done, total)
    return folder(settings)


def _download(client: "httpx2.Client", url: str, sha256: str) -> bytes:
    import httpx2

    from reelgraph.models.http import PASSING_FAULTS, connection_remedy, retry_after

    pauses, busy_pauses = iter(_PAUSES), iter(_BUSY_PAUSES)
    while True:
        remedy = "Check the connection and run again, or name a Maven mirror in maven_url."
        try:
            response = client.get(url, follow_redirects=True)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            fault, remedy = one_line(error), connection_remedy(error, remedy)
        else:
            if _sum(response.content) == sha256:
                return response.content
            fault = f"HTTP {response.status_code} {response.reason_phrase}"
            if response.is_success:
                fault = "its checksum is wrong"
            elif response.status_code in PASSING_FAULTS:
                _wait_or_give_up(url, fault, next(busy_pauses, None), retry_after(response))
                continue
        if (pause := next(pauses, None)) is None:
            raise _failure(url, fault, remedy)
        sleep(pause)


def _wait_or_give_up(url: str, fault: str, pause: float | None, asked: float | None) -> None:
    """Asking again sooner than a repository allows would prolong its block."""
    if pause is None or (asked or 0) > _LONGEST_PAUSE:
        when = f"in {asked:.0f} s, as it asks" if asked else "later"
        remedy = f"Run again {when}, or name a Maven mirror in maven_url. The jars so far are kept."
        raise _failure(url, fault, remedy)
    pause = pause if asked is None else asked
    log.info("The Maven repository answered %s. Waiting %.0f s to ask again.", fault, pause)
    sleep(pause)


def _failure(url: str, fault: str, remedy: str) -> DatabaseError:
    return DatabaseError(f"Cannot download Neo4j: {without_secrets(url)}: {fault}. {remedy}")


def _sum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
