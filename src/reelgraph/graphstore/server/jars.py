"""Neo4j's jars, downloaded once to the cache. They are GPLv3, so the wheel does not hold them.

`jars.txt` pins each by its SHA-256 sum, size and path in a Maven repository.
"""

import hashlib
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from filelock import FileLock

from reelgraph.errors import DatabaseError, one_line
from reelgraph.results import Progress
from reelgraph.settings import Settings, without_secrets

if TYPE_CHECKING:
    import httpx

NEO4J_VERSION = "5.26.30"
_ATTEMPTS = 3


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
    """The folder of jars, made whole. A run that is cut off keeps the jars it finished."""
    if not missing(settings):
        return folder(settings)
    import httpx
    from jgo.constants import MAVEN_CENTRAL_URL

    repository = (settings.maven_url or MAVEN_CENTRAL_URL).rstrip("/")
    folder(settings).mkdir(parents=True, exist_ok=True)
    with (
        FileLock(folder(settings) / "download.lock"),
        httpx.Client(timeout=60, follow_redirects=True) as client,
    ):
        wanted = missing(settings)
        done, total = 0, sum(jar.size for jar in wanted)
        pool = ThreadPoolExecutor(8)
        try:
            progress("Downloading Neo4j", done, total)
            jobs = [pool.submit(_download, client, repository, jar, settings) for jar in wanted]
            for job in as_completed(jobs):
                done += job.result()
                progress("Downloading Neo4j", done, total)
        finally:
            pool.shutdown(cancel_futures=True)
    return folder(settings)


def _download(client: "httpx.Client", repository: str, jar: Jar, settings: Settings) -> int:
    import httpx

    url = f"{repository}/{jar.path}"
    for _ in range(_ATTEMPTS):
        try:
            response = client.get(url)
        except httpx.HTTPError as error:
            fault = one_line(error)
            continue
        if _sum(response.content) == jar.sha256:
            jar.file(settings).write_bytes(response.content)
            return jar.size
        fault = "its checksum is wrong" if response.is_success else f"HTTP {response.status_code}"
    raise DatabaseError(
        f"Cannot download Neo4j: {without_secrets(url)}: {fault}. Check the connection and run "
        "again, or name a Maven mirror in maven_url."
    )


def _sum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
