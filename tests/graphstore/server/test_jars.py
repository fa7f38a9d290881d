import hashlib

import pytest

from reelgraph.errors import DatabaseError
from reelgraph.graphstore.server import jars
from reelgraph.results import silent
from reelgraph.settings import Settings

JAR = jars.Jar(hashlib.sha256(b"classes").hexdigest(), 7, "org/example/a/1/a-1.jar")


@pytest.fixture
def settings(server, tmp_path, monkeypatch):
    monkeypatch.setattr(jars, "pinned", lambda: [JAR])
    server.otherwise = (200, "classes", {})
    return Settings(cache=tmp_path, maven_url=server.url)


def test_jars_are_fetched_once_with_progress(server, settings):
    seen = []
    for _ in range(2):
        folder = jars.fetch(settings, lambda *report: seen.append(report))
    assert (folder / "a-1.jar").read_bytes() == b"classes"
    assert [path for path, *_ in server.requests] == [f"/{JAR.path}"]
    assert seen == [("Downloading Neo4j", 0, 7), ("Downloading Neo4j", 7, 7)]


def test_a_jar_that_was_damaged_on_disk_is_fetched_again(settings):
    jars.fetch(settings, silent)
    JAR.file(settings).write_bytes(b"clashes")
    assert (jars.fetch(settings, silent) / "a-1.jar").read_bytes() == b"classes"


@pytest.mark.parametrize(("status", "cause"), [(200, "checksum is wrong"), (404, "HTTP 404")])
def test_a_wrong_download_is_never_kept_and_the_next_run_works(server, settings, status, cause):
    server.script = [(status, "clashes", {})] * 3
    with pytest.raises(DatabaseError, match=cause):
        jars.fetch(settings, silent)
    assert not JAR.file(settings).exists()
    jars.fetch(settings, silent)
    assert jars.missing(settings) == []


def test_a_busy_repository_is_left_alone_for_as_long_as_it_asks(server, settings, monkeypatch):
    monkeypatch.setattr(jars, "sleep", (pauses := []).append)
    server.script = [(429, "", {"Retry-After": 3600})]
    with pytest.raises(DatabaseError, match=r"HTTP 429.*Run again in 3600 s"):
        jars.fetch(settings, silent)
    server.script = [(429, "", {"Retry-After": 40}), (503, "", {})]
    jars.fetch(settings, silent)
    assert (pauses, len(server.requests), jars.missing(settings)) == ([40, 15], 4, [])
