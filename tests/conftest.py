"""One real Neo4j serves each pytest process, emptied after each test. It is not the user's own."""

import json
import os
import subprocess
import sys

import pytest
from hypothesis import settings as hypothesis_settings

from reelgraph import Library
from reelgraph.graphstore.database import Database
from reelgraph.results import silent
from reelgraph.settings import Settings
from tests.clips import clock, write_clip
from tests.invariants import check_and_empty
from tests.mock_server import MockServer

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory):
    """An awkward name, since Java, the classpath and the configuration all meet it."""
    folder = tmp_path_factory.mktemp("home") / "vidéo library 100%"
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            downloads = name in ("REELGRAPH_CACHE", "REELGRAPH_MAVEN_URL")
            if name.startswith(("REELGRAPH_", "NEO4J_")) and not downloads:
                patch.delenv(name)
        patch.setenv("REELGRAPH_HOME", str(folder))
        yield folder
    Library(folder).db_stop()


@pytest.fixture(scope="session")
def shared_database(home):
    database = Database(Settings.load(), silent)
    yield database
    database.close()


@pytest.fixture
def database(shared_database, home):
    """Whatever a test did, the graph's invariants must hold after it."""
    shared_database.open()
    yield shared_database
    check_and_empty(shared_database, home)


@pytest.fixture(scope="session")
def shared_library(home):
    with Library() as library:
        yield library


@pytest.fixture
def library(shared_library, database):
    """An empty library with the default settings and models, which load once."""
    return shared_library


@pytest.fixture
def server():
    with MockServer() as server:
        yield server


@pytest.fixture
def remote(server, database):
    """Settings that send frames to the mock endpoint, for tests that are not about pixels."""
    endpoint = {"captioner": "mock", "captioner_url": f"{server.url}/v1"}
    return endpoint | {"image_encoder": "none", "extract": "captions"}


@pytest.fixture
def folder(tmp_path):
    """Six clips, of four frames each by default."""
    (tmp_path / "clips").mkdir()
    for at in range(6):
        write_clip(tmp_path / "clips" / f"{at}.mp4", draw=lambda t, at=at: clock(t + at / 4))
    return tmp_path / "clips"


@pytest.fixture
def import_captions(library, tmp_path):
    """Import one video whose frames, a second apart, have these captions."""

    def run(name, *captions):
        file = tmp_path / "captions.jsonl"
        rows = [{"video": name, "time": t, "caption": text} for t, text in enumerate(captions)]
        file.write_text("\n".join(map(json.dumps, rows)))
        (outcome,) = library.import_captions(file)
        assert outcome.status != "failed", outcome.error
        return outcome

    return run


@pytest.fixture
def command():
    """Run `reelgraph` in a process of its own."""

    def run(*arguments, status=0, python=(), **variables):
        result = subprocess.run(
            [sys.executable, *python, "-m", "reelgraph", *map(str, arguments)],
            env=os.environ | variables,
            capture_output=True,
            text=True,
            timeout=900,
        )
        assert result.returncode == status, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run
