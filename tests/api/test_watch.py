"""`serve --watch`, and how a missing file shows."""

from playwright.sync_api import expect

from reelgraph.graphstore import writes
from reelgraph.ingest.identity import content_id, name_id
from tests.api.browsing import settle
from tests.clips import write_clip
from tests.dated import store_dated
from tests.serving import Served, until


def test_the_server_watches_folders(library, command, tmp_path):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
    file = write_clip(tmp_path / "one" / "a.mp4")
    (tmp_path / "own.csv").write_text("video,time,caption\none/a.mp4,1,a man riding a horse\n")
    assert library.import_captions(tmp_path / "own.csv")[0].video == content_id(file)
    watched = "--watch", tmp_path / "one", "--watch", tmp_path / "two"
    with Served(tmp_path / "log", *watched, settle_seconds=0):
        file.rename(moved := tmp_path / "two" / "b.mp4")
        until(lambda: library.list()[0].name == "b.mp4")
        moved.unlink()
        until(lambda: library.list()[0].missing)
    assert command("list").stdout.split()[-2:] == ["b.mp4", "missing"]
    refused = command("serve", "--port", 0, "--watch", "rtsp://me:s3cr@127.0.0.1/live", status=2)
    assert "s3cr" not in refused.stderr


def test_the_page_says_that_a_file_is_missing(page, served, shared_database):
    store_dated(shared_database)
    writes.mark_missing(shared_database, name_id("c.mp4"), "/films/été/c.mp4")
    page.goto(served.url)
    card = page.locator(".card", has_text="Its file is missing.")
    expect(card).to_contain_text("c.mp4")
    settle(page)
    card.click()
    expect(page.locator(".heading").first).to_contain_text("the file is missing")
    settle(page)
