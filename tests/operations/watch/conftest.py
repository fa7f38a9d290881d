import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from reelgraph import Library
from tests.mock_server import MockServer


@pytest.fixture(scope="package")
def shared_watcher():
    """A library whose models load once, and its captioner."""
    settings = {"image_encoder": "none", "extract": "captions", "settle_seconds": 0.2, "frames": 3}
    with (
        MockServer() as captioner,
        Library(captioner="mock", captioner_url=f"{captioner.url}/v1", **settings) as library,
    ):
        yield library, captioner


@pytest.fixture
def captioner(shared_watcher):
    _, server = shared_watcher
    server.script.clear()
    server.requests.clear()
    return server


@pytest.fixture
def library(shared_watcher, captioner, database, caplog):
    caplog.set_level(logging.INFO, "reelgraph")
    return shared_watcher[0]


@pytest.fixture
def watching(library):
    """Watch in a thread. Gives the list into which the rows come."""

    @contextmanager
    def watch(source, **options):
        rows, stop = [], threading.Event()
        with ThreadPoolExecutor() as pool:
            done = pool.submit(rows.extend, library.watch(source, stop=stop, **options))
            try:
                yield rows
            finally:
                stop.set()
                done.result()

    return watch
