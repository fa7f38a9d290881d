"""Links into a video keep their meaning, and its views keep the user's place and focus."""

import re
from urllib.parse import unquote

import pytest
from playwright.sync_api import expect

from reelgraph.scene.graph import Event
from tests.api.browsing import assert_usable, settle, unanswered
from tests.api.tracked import store_tracks

BOX = (0.2, 0.2, 0.6, 0.8)


@pytest.fixture
def versions(served, import_captions):
    """A video's address. Its first entity is a man, then a dog, and now a cat."""
    for caption in ("a man riding a horse", "a dog", "a cat"):
        video = import_captions("ride.mp4", caption).video
    return f"{served.url}/videos/{video}"


@pytest.fixture
def tracked(served, shared_database):
    """The address of a video with a file, a man in 60 frames and a dog."""
    man = ("man", {1: BOX, 2: BOX}, *((3 + at / 10, BOX) for at in range(59)))
    walk = Event(1, 2, 0, "move right", None, 0.9, (0,), sentence="A man moves to the right.")
    video = store_tracks(shared_database, [man, ("dog", {9: BOX, 9.5: BOX})], events=[walk])
    return f"{served.url}/videos/{video}"


def test_a_link_opens_what_it_named_or_says_that_it_cannot(page, library, versions):
    video, notices = versions.rpartition("/")[2], page.locator(".link-notice")
    why = page.get_by_role("heading", name="Why")
    page.goto(f"{versions}/audit?entity={video}-v1-e0")
    expect(why).to_have_text("Why “man”")
    expect(notices).to_contain_text("to version 1, which is shown. Version 3 is now current.")
    page.get_by_role("link", name="horse").press("Enter")
    expect(why).to_have_text("Why “horse”")
    expect(page.locator(":focus")).to_contain_text("horse")
    page.goto(f"{versions}?entity={video}-v2-e0")
    expect(page.get_by_role("link", name="The frames behind")).to_contain_text("dog")
    expect(notices).to_contain_text("to version 2")

    for query in ("entity=<b>", f"entity={video}-v3-e9", f"version=3&entity={video}-v1-e0"):
        page.goto(f"{versions}/audit?{query}")
        expect(notices).to_have_text("Version 3 does not have the entity that this link names.")
        expect(why).to_have_count(0)
    assert_usable(page)
    page.goto(f"{versions}?version=x&entity=y&t=99&k=0")
    causes = ["no version x", "not have the entity", "names a time", "k is not from 1 to 100"]
    expect(notices).to_contain_text(causes)
    settle(page)

    library.prune(video)
    page.goto(f"{versions}/audit?entity={video}-v1-e0&old=1&new=3")
    expect(notices).to_contain_text(["no version 1", "not have the entity", "not both there"])
    expect(why).to_have_count(0)


def test_any_two_versions_are_compared_the_older_first(page, versions):
    older, newer = page.get_by_label("Older"), page.get_by_label("Newer")

    def expect_comparison(old, new, lost, gained):
        expect(older).to_have_value(old)
        expect(newer).to_have_value(new)
        expect(page.get_by_role("row", name=f"entity {lost} 1 frame \N{EN DASH}")).to_be_visible()
        expect(page.get_by_role("row", name=f"entity {gained} \N{EN DASH} 1 frame")).to_be_visible()

    page.goto(f"{versions}/audit?version=1")
    expect_comparison("1", "2", "man", "dog")
    newer.select_option("3")
    page.reload()
    expect_comparison("1", "3", "man", "cat")
    older.select_option("2")
    expect_comparison("2", "3", "dog", "cat")
    newer.select_option("2")
    expect_comparison("1", "2", "man", "dog")
    page.goto(f"{versions}/audit?old=3&new=1")
    expect_comparison("1", "3", "man", "cat")


def test_the_keyboard_audits_any_word_and_never_loses_its_place(page, versions):
    page.goto(f"{versions}?version=1")
    focus = page.locator(":focus")
    expect(page.locator(".paragraph")).to_be_visible()
    settle(page)
    page.locator(".cited").first.focus()
    for keys, word in (((), "man"), (("Shift+Tab", "ArrowRight"), "horse")):
        for key in (*keys, "Tab"):
            page.keyboard.press(key)
        expect(focus).to_have_text("Audit it")
        expect(page.locator(".source strong")).to_have_text(word)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="Why “horse”")).to_be_visible()

    page.get_by_role("button", name="Make current").press("Enter")
    expect(focus).to_contain_text("Version 1 (current)")
    page.get_by_label("New name").fill(" ")
    page.keyboard.press("Enter")
    expect(page.locator(".corrections .problem")).to_be_visible()
    expect(page.get_by_label("New name")).to_be_focused()
    page.get_by_label("New name").fill("pony")
    page.keyboard.press("Enter")
    expect(focus).to_contain_text("Correct “pony”")
    page.get_by_role("button", name="Remove", exact=True).press("Enter")
    expect(focus).to_contain_text("Removed “pony”Applied")
    page.get_by_role("button", name="Undo").press("Enter")
    expect(focus).to_contain_text("Removed “pony”Not in this version")
    expect(focus).to_be_in_viewport()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Delete").press("Enter")
    expect(focus).to_have_text("Delete")


def test_choices_outlast_back_and_reload_and_delete_keeps_the_filter(page, served, tracked):
    page.goto(f"{served.url}/?name=bikes")
    page.locator(".card").click()
    page.get_by_role("button", name="2 tracks").click()
    page.get_by_label("Kind").select_option("dog")
    page.locator(".node", has_text="dog").click()
    page.get_by_role("link", name="Audit", exact=True).click()
    page.get_by_role("button", name="Show more frames").press("Enter")
    expect(page.locator(".hit a").nth(50)).to_be_focused()
    page.reload()
    expect(page.locator(".hit")).to_have_count(60)
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator(".event")).to_have_text([re.compile("dog")])
        expect(page.locator("legend")).to_have_text("Correct “dog”")
        expect(page.locator("video")).to_have_js_property("currentTime", 9)
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("link", name="SRT").click()
    assert download.value.suggested_filename == "bikes.srt"

    page.get_by_role("link", name="Audit", exact=True).click()
    expect(page.locator(".hit").first).to_be_visible()
    page.on("dialog", lambda dialog: dialog.accept())
    with unanswered(page):
        page.get_by_role("button", name="Delete").click()
        expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.get_by_role("button", name="Delete").click()
    expect(page).to_have_url(f"{served.url}/?name=bikes")
    page.go_back()  # to the video's other view
    expect(page.locator("h1")).to_have_text("You deleted bikes.mp4")
    expect(page.locator(".problem:visible")).to_have_count(0)


def test_on_a_phone_a_tap_shows_the_player_and_another_keeps_the_highlight(browser, tracked):
    phone = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
    with browser.new_context(**phone) as context:
        page = context.new_page()
        page.goto(tracked)
        expect(page.locator(".node").first).to_be_visible()
        settle(page)
        for tapped in (".cited", ".node", ".event"):
            target = page.locator(tapped, has_text="man").first
            for _ in range(2):
                target.tap()
                expect(page.locator("video")).to_be_in_viewport(ratio=1)
                expect(target).to_be_in_viewport()
                expect(page.locator(".node.lit")).to_have_text("man")
        assert page.evaluate("scrollY") > 500


@pytest.mark.parametrize(
    ("name", "plain", "exact"),
    [
        ("my.dog.mp4", "my.dog", None),
        ("take 1.5", "take 1.5", None),
        ('été "x"; a=%41\\b.MOV', "_t_ _x__ a__41_b", 'été "x"; a=%41_b'),
    ],
)
def test_a_download_is_named_after_its_video(served, import_captions, name, plain, exact):
    video = import_captions(name, "a dog").video
    for asked, ending in (("format=srt", ".srt"), ("format=vtt&chapters=true", "-chapters.vtt")):
        header = served.client.get(f"/videos/{video}/export?{asked}").headers["Content-Disposition"]
        first, _, encoded = header.partition("; filename*=utf-8''")
        assert first == f'attachment; filename="{plain}{ending}"'
        assert re.fullmatch(r"[\w.%-]*", encoded)
        assert unquote(encoded) == (exact + ending if exact else "")
