import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.invariants import check_and_empty
from tests.mock_server import MockServer
from tests.serving import Served


@pytest.fixture(scope="package")
def shared_server(tmp_path_factory, shared_database):
    """It has a home of its own, and reaches the tests' database as any other, by `NEO4J_URI`.

    It runs the detector only when asked, which would drop all that the mock captioner invents.
    """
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
            extract="captions",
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


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def page(browser):
    """No script may fail, break the security policy, or ask another host for anything."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda said: "Security Policy" in said.text and faults.append(said.text))
    page.on(
        "request",
        lambda sent: re.match(r"https?://(?!127\.0\.0\.1:)", sent.url) and faults.append(sent.url),
    )
    yield page
    page.close()
    assert faults == []
