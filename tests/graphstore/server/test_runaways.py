"""A query that Neo4j cannot stop, on a server of its own."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from reelgraph import Library, QueryError
from reelgraph.graphstore.server.process import LocalServer, is_alive
from tests.serving import until

ENDLESS = """
RETURN reduce(s=0, x IN range(1,1000000) | s + reduce(t=0, y IN range(1,1000000) | t + x*y % 7))
"""


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own").resolve()
    with Library(folder, query_timeout=2) as library:
        library.db_start()
        yield library, LocalServer(folder)
        library.db_stop()


def test_the_caller_is_answered_and_the_server_is_freed_with_every_write(own):
    library, server = own
    database, process = library._database, server.process()

    def write():
        written = 0
        while is_alive(process):
            database.write("MERGE (:Note {number: $number})", number=(written := written + 1))
            threading.Event().wait(0.2)
        return written

    with ThreadPoolExecutor() as pool:
        writing = pool.submit(write)
        with pytest.raises(QueryError, match="past the limit of 2 s"):
            library.cypher(ENDLESS)
        assert is_alive(process)
        until(lambda: not is_alive(process))
        written = writing.result()
    until(lambda: library.db_status().running)
    assert database.read("MATCH (n:Note) RETURN count(n) AS n") == [{"n": written}]
    until(lambda: len(database.read("SHOW TRANSACTIONS")) == 1)  # the watcher's come and go


def test_a_write_that_a_restart_cuts_off_is_run_again(own):
    library, server = own
    database, runs = library._database, []

    def write(tx):
        runs.append(tx.run("CREATE (:Cut)").consume())
        if len(runs) == 1:
            with server.lock:
                server.restart(server.process())

    database.transact(write)
    assert len(runs) == 2
    assert database.read("MATCH (n:Cut) RETURN count(n) AS n") == [{"n": 1}]
