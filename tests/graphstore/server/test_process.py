"""These start servers of their own, so each test tells as long a story as it can."""

import json
import shutil
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import neo4j
import pytest

from reelgraph import DatabaseError, Library
from reelgraph.graphstore.server.process import LocalServer, is_alive


@pytest.fixture(scope="module")
def own_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own").resolve()
    yield folder
    Library(folder).db_stop()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def test_status_and_stop_create_nothing(tmp_path):
    library = Library(tmp_path / "new")
    assert not library.db_status().running
    assert not library.db_stop().running
    assert not (tmp_path / "new").exists()


def test_commands_started_together_share_one_server_that_outlives_them(own_home, command):
    def start(_):
        return json.loads(command("--home", own_home, "db", "start", "--json").stdout)

    with ThreadPoolExecutor() as pool:
        first, second = pool.map(start, range(2))
    assert (
        first == second == json.loads(command("--home", own_home, "db", "status", "--json").stdout)
    )
    assert first["running"]
    assert first["uri"].startswith("bolt://127.0.0.1:")
    assert Path(first["password_file"]).stat().st_mode & 0o077 == 0
    with (
        neo4j.GraphDatabase.driver(first["uri"], auth=("neo4j", "neo4j")) as driver,
        pytest.raises(neo4j.exceptions.AuthError),
    ):
        driver.verify_connectivity()


def test_a_killed_server_comes_back_with_its_data_though_its_port_is_taken(own_home):
    server, query = LocalServer(own_home), "MATCH (r:Reelgraph) RETURN r.id"
    with Library(own_home) as library:
        before, process = library.cypher(query), server.process()
        process.kill()
        eventually(lambda: not is_alive(process))
        with socket.create_server(("127.0.0.1", server.port)):
            assert library.cypher(query) == before


def test_it_stays_up_for_a_client_and_stops_when_idle(own_home):
    with Library(own_home, idle_minutes=0.01) as library:
        library.list()
        process = LocalServer(own_home).process()
        time.sleep(4)
        assert is_alive(process)
    eventually(lambda: not library.db_status().running)


def test_a_deleted_library_starts_afresh_or_else_its_server_stops(own_home):
    ids = []
    for _ in range(2):
        if ids:
            shutil.rmtree(own_home, ignore_errors=True)  # the server may be writing a log
        with Library(own_home) as library:
            ids += library.cypher("MATCH (r:Reelgraph) RETURN r.id")
    assert ids[0] != ids[1]
    process = LocalServer(own_home).process()
    shutil.rmtree(own_home, ignore_errors=True)
    eventually(lambda: not is_alive(process))


@pytest.fixture
def external(library, monkeypatch):
    """The tests' shared server, as another installation would be pointed at it."""
    status = library.db_status()
    monkeypatch.setenv("NEO4J_URI", status.uri)
    monkeypatch.setenv("NEO4J_USERNAME", status.username)
    monkeypatch.setenv("NEO4J_PASSWORD", Path(status.password_file).read_text())


@pytest.mark.usefixtures("external")
def test_with_neo4j_uri_that_server_is_used_and_none_is_started(import_captions, tmp_path):
    import_captions("v", "a cat on a mat")
    with Library(tmp_path / "elsewhere") as other:
        assert [video.name for video in other.list()] == ["v"]
        assert (other.db_status().running, other.db_status().managed) == (True, False)
        with pytest.raises(DatabaseError, match="cannot stop it"):
            other.db_stop()
    assert not (tmp_path / "elsewhere" / "neo4j").exists()


@pytest.mark.usefixtures("external")
@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ({"neo4j_password": "wrong"}, "refused the login. Check NEO4J_USERNAME and NEO4J_PASSWORD"),
        ({"neo4j_database": "absent"}, "absent"),
        ({"neo4j_uri": "nonsense"}, "Check NEO4J_URI"),
        ({"neo4j_uri": "bolt://127.0.0.1:port"}, "Check NEO4J_URI"),
    ],
)
def test_wrong_connection_settings_are_named(tmp_path, setting, cause):
    with pytest.raises(DatabaseError, match=cause):
        Library(tmp_path, **setting).list()


def test_a_server_that_is_down_is_an_error_and_nothing_stands_in(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        library = Library(tmp_path, neo4j_uri=f"bolt://127.0.0.1:{closed.getsockname()[1]}")
        assert not library.db_status().running
        with pytest.raises(DatabaseError, match="Cannot reach Neo4j"):
            library.list()
    assert list(tmp_path.iterdir()) == []
