"""Back and reload keep your place, and the page shows its failures in its own words."""

import re

from playwright.sync_api import expect

from reelgraph.graphstore import writes
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.ingest.identity import name_id
from reelgraph.scene.graph import Frame, VideoGraph
from tests.api.browsing import assert_usable, settle, unanswered
from tests.api.tracked import store_tracks
from tests.clips import clock, write_clip
from tests.dated import store_dated


def scroll_to(page, top):
    settle(page)
    page.evaluate(
        "(top) => new Promise((done) => { onscroll = done; scrollTo(0, top); }).then(() => {})", top
    )
    assert page.evaluate("scrollY") == top


def expect_scroll(page, top):
    page.wait_for_selector("h1")
    settle(page)
    expect(page.locator("html")).to_have_js_property("scrollTop", top)


def test_a_search_by_picture_and_what_was_typed_outlive_back_and_reload(page, served, tmp_path):
    for shade, name in enumerate(("one.mp4", "two.mp4")):
        clip = write_clip(tmp_path / name, [0, 0.1], draw=lambda _, shade=shade: clock(shade))
        video = served.job(served.upload(clip))["video"]
    (tmp_path / "it.jpg").write_bytes(served.client.get(f"/videos/{video}/thumbnail").content)
    page.set_viewport_size({"width": 360, "height": 400})
    page.goto(f"{served.url}/search?q=a+man+riding+a+horse&min_score=0")
    expect(page.locator(".hit")).to_have_count(2)
    page.locator(".hits > li", has_text="one.mp4").get_by_text("Matches in this video").click()
    expect(page.locator(".hit")).to_have_text([re.compile("one.mp4")])
    page.get_by_text("Search all videos").click()
    expect(page.locator(".hit")).to_have_count(2)

    page.set_input_files("[type=file]", tmp_path / "it.jpg")
    expect(page.get_by_text("Like the picture “it.jpg”")).to_be_visible()
    expect(page.get_by_role("searchbox")).to_have_value("")
    (tmp_path / "it.jpg").unlink()
    page.get_by_role("searchbox").fill("not yet run")
    page.get_by_label("Pick two.mp4").check()
    scroll_to(page, 300)
    page.locator(".hit").first.dispatch_event("click")
    expect(page.locator("h1")).to_have_text("two.mp4")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.locator(".hit").first).to_contain_text("two.mp4")
        expect(page.get_by_role("searchbox")).to_have_value("not yet run")
        expect(page.get_by_label("Pick two.mp4")).to_be_checked()
        expect_scroll(page, 300)
    assert_usable(page)

    page.get_by_label("Tags").fill(" unused ")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No match.")).to_be_visible()
    expect(page.get_by_label("Tags")).to_be_focused()
    page.goto(f"{served.url}/search?picture=1")
    expect(page.get_by_text("This browser no longer has that picture")).to_be_visible()

    page.get_by_role("link", name="Ask").click()
    page.get_by_role("textbox", name="Question").fill("Who is")
    page.reload()
    expect(page.get_by_role("textbox", name="Question")).to_have_value("Who is")


def test_the_filter_works_as_you_type_and_is_kept(page, served, shared_database):
    store_dated(shared_database)
    for name in ("Cafe\N{COMBINING ACUTE ACCENT} de  Tromsø.mp4", "ÉTÉ.mp4"):
        version = NewVersion([Frame(0, 0, 1, "")], VideoGraph())
        writes.store_version(shared_database, writes.NewVideo(name_id(name), name, 1.0), version)
    page.goto(served.url)
    page.get_by_label("Select a.mp4").check()
    name = page.get_by_label("Filter by name")
    for typed, found in ((" café   tromso ", "Troms"), ("ete", "ÉTÉ"), ("ç.mp4", "c.mp4")):
        name.fill(typed)
        expect(page.locator(".card")).to_have_text([re.compile(found)])
    expect(name).to_be_focused()
    expect(page.get_by_role("button", name="Delete")).to_be_hidden()  # a.mp4 is out of sight

    name.fill("mp4")
    expect(page.locator(".card")).to_have_count(5)
    with page.expect_response(re.compile("since=20&")):
        page.get_by_label("Since").fill("20")
    expect(page.locator(".card")).to_have_count(5)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("since")
    page.get_by_label("Since").fill("")
    expect(page.locator(".card")).to_have_count(5)
    page.get_by_role("button", name="Select all").press("Enter")
    page.get_by_role("button", name="Select none").press("Enter")
    expect(page.get_by_role("button", name="Select all")).to_be_focused()

    page.set_viewport_size({"width": 360, "height": 500})
    scroll_to(page, 900)
    page.get_by_role("link", name="Search").dispatch_event("click")
    expect(page.locator("h1")).to_have_text("Search")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(name).to_have_value("mp4")
        expect_scroll(page, 900)


def test_failures_are_shown_and_worded_for_the_page(page, served, shared_database):
    video = store_tracks(shared_database, [("man", {0: (0.1, 0.1, 0.5, 0.9)})])
    page.goto(f"{served.url}/?name=bikes")
    page.locator(".card").click()
    expect(page.locator("h1")).to_have_text("bikes.mp4")
    settle(page)
    with unanswered(page):
        page.get_by_role("link", name="WebVTT").click()
        expect(page.locator(".trouble")).to_contain_text("The server does not answer")
        assert_usable(page)
        page.get_by_role("link", name="Search").click()
        expect(page.locator("h1")).to_have_text("That did not work")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator("h1")).to_have_text("Search")

    served.client.delete(f"/videos/{video}")
    page.go_back()
    expect(page.locator("main")).to_contain_text("This video is not in the library")
    page.get_by_role("link", name="Go to the library").click()
    expect(page.get_by_label("Filter by name")).to_have_value("bikes")
    page.goto(f"{served.url}/search?q=man&video={video}")
    expect(page.get_by_role("alert")).to_have_text(
        "This video is not in the library. It may have been deleted."
    )
    page.goto(f"{served.url}/search?q=man&min_score=much")
    expect(page.get_by_role("alert")).to_contain_text("“min_score” should be a valid number")
