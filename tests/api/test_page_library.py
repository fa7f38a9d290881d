"""Filtering, sorting, tagging and deleting, over HTTP and on the page."""

import pytest
from playwright.sync_api import expect

from reelgraph.ingest.identity import name_id
from tests.api.browsing import assert_usable
from tests.dated import store_dated

A, B = name_id("a.mp4"), name_id("b.mp4")


@pytest.fixture
def names(served, shared_database):
    store_dated(shared_database)
    return lambda **query: "".join(
        video["name"][0] for video in served.client.get("/videos", params=query).json()
    )


def test_the_routes(served, names):
    def post(path, **body):
        return served.client.post(path, json=body)

    assert post(f"/videos/{A}/tag", tags=["Sea", "Sun"]).json()["tags"] == ["sea", "sun"]
    assert [row["tags"] for row in post("/tag", videos=[B], tags=["sea"]).json()] == [["sea"]]
    assert (names(tag=["SEA", "sun"]), names(tag="sea", sort="added")) == ("a", "ba")
    assert names(folder="/films/été", since="2025-03", until="2025-03-31") == "c"
    assert post(f"/videos/{A}/tag", tags=["sun"], remove=True).json()["tags"] == ["sea"]
    assert served.client.get("/videos", params={"since": "soon"}).status_code == 422
    for videos in ([A, "b.mp4"], [A, "0" * 16]):
        assert post("/delete", videos=videos).status_code == 404
    assert post("/delete", videos=[]).json() == []
    assert ([row["video"] for row in post("/delete", videos=[A, B]).json()], names()) == (
        [A, B],
        "cd",
    )


def test_the_page(page, served, names):
    def expect_listed(letters):
        expect(page.locator(".card")).to_contain_text([f"{letter}.mp4" for letter in letters])
        expect(page.locator(".card")).to_have_count(len(letters))

    page.goto(f"{served.url}/?until=03/04/2025")
    expect(page.get_by_role("alert")).to_contain_text("Put the year first")
    page.get_by_label("Until").fill("2025")
    page.get_by_label("Sort by").select_option("Newest recorded")
    expect_listed("bac")
    expect(page.locator(".card").first).to_contain_text("Recorded 2025-03-31 23:30")

    page.get_by_role("button", name="Select all").click()
    expect(page.get_by_text("3 videos selected")).to_be_visible()
    page.get_by_label("Select c.mp4").uncheck()
    page.get_by_label("Tags to add or remove").fill("<b>Sea & Sun, x")
    assert_usable(page)
    page.get_by_role("button", name="Add tags").click()
    page.get_by_role("link", name="<b>sea & sun").first.click()
    expect_listed("ab")

    page.locator(".card").first.click()
    page.get_by_label("Add a tag").fill("Japan")
    page.keyboard.press("Enter")
    expect(page.get_by_role("link", name="japan")).to_be_visible()
    page.get_by_label("Remove the tag x").click()
    expect(page.get_by_role("link", name="x", exact=True)).to_have_count(0)
    assert (names(tag="x"), names(tag="japan")) == ("b", "a")

    page.get_by_text("Others in its folder").click()
    expect_listed("a")
    page.get_by_label("Select a.mp4").check()
    page.once("dialog", lambda asked: asked.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No video passes these filters.")).to_be_visible()
    assert names() == "bcd"
