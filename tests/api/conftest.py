import shutil

import pytest

from tests.invariants import check_and_empty
from tests.mock_server import MockServer
from tests.serving import Served


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory, shared_database):
    """It has a home of its own, and reaches the tests' database as any other, by `NEO4J_URI`."""
    shared_database.open()
    status, folder = shared_database.status(), tmp_path_factory.mktemp("served")
    (folder / "allowed").mkdir()
    with (
        open(status.password_file) as password,
        MockServer() as captioner,
        Served(
            folder / "log",
            home=folder / "home",
            neo4j_uri=status.uri,
            neo4j_password=password.read(),
            captioner="mock",
            captioner_url=f"{captioner.url}/v1",
            ingest_folders=folder / "allowed",
            upload_megabytes=2,
            query_rows=50,
        ) as served,
    ):
        served.folder, served.captioner = folder, captioner
        yield served


@pytest.fixture
def served(shared_server, shared_database):
    yield shared_server
    shared_server.captioner.script.clear()
    check_and_empty(shared_database, shared_server.folder / "home")
    shutil.rmtree(shared_server.folder / "home" / "uploads", ignore_errors=True)
