"""The web page in Chromium, against the real server and database."""

import re
import shutil
from itertools import combinations

import pytest
from PIL import Image
from playwright.sync_api import expect

from reelgraph import Library
from tests.api.browsing import assert_usable, settle, unanswered
from tests.clips import WIDTH, place, write_clip
from tests.mock_server import chat
from tests.serving import Served, until

CAPTIONS = (
    "A bird is sitting on a fence near a barn.",
    "A man in a hat is riding a brown horse on a beach.",
    "A man is riding a horse next to a dog.",
    "A man is riding a horse <img src=x onerror=alert(1)>.",
)
NAME = "<b>ride & co.mp4"


@pytest.fixture
def video(served, tmp_path):
    served.captioner.script += map(chat, CAPTIONS)
    return served.job(served.upload(write_clip(tmp_path / "clip.mp4"), NAME))["video"]


def test_from_an_empty_library_to_the_frames_behind_a_word(page, served, tmp_path):
    page.goto(served.url)
    expect(page.get_by_text("Start with one short video")).to_be_visible()
    served.captioner.script += map(chat, CAPTIONS)
    (tmp_path / "notes.mp4").write_text("no video")
    page.set_input_files("[type=file]", [tmp_path / "notes.mp4", write_clip(tmp_path / NAME)])
    expect(page.locator(".tasks")).to_contain_text("notes.mp4: it is not a video")
    expect(page.locator(".card")).to_contain_text("is riding a horse")
    assert_usable(page)

    page.click(".card")
    expect(page.locator("h1")).to_have_text(NAME)
    word = page.locator(".sentence .cited", has_text="horse")
    settle(page)
    word.hover()
    expect(page.locator(".node.lit")).to_have_text("horse")
    expect(page.locator(".frame.lit")).to_have_text(["0:02.2", "0:03.7", "0:05.2"])
    word.press("Enter")
    expect(page.locator("video")).to_have_js_property("currentTime", 2.2)
    expect(page.locator(".event[aria-current]").first).to_contain_text("riding")
    boxes = page.locator(".graph rect").evaluate_all(
        "(all) => all.map((each) => each.getBoundingClientRect().toJSON())"
    )
    assert len(boxes) > 1
    for one, other in combinations(boxes, 2):
        assert any(
            one[axis] + one[side] <= other[axis] or other[axis] + other[side] <= one[axis]
            for axis, side in (("x", "width"), ("y", "height"))
        ), (one, other)
    page.mouse.move(0, 0)  # or another word could come to lie under the pointer, and be chosen
    assert_usable(page)

    page.get_by_role("slider").press("Home")
    expect(page).to_have_url(re.compile(r"\?t=2.2&k=1$"))
    settle(page)
    expect(page.locator(".node", has_text="horse")).to_be_visible()
    expect(page.locator(".node", has_text="barn")).to_have_count(0)

    page.get_by_text("Audit it").click()
    expect(page.locator(".hit")).to_have_count(3)
    expect(page.locator(".hit").last).to_contain_text(CAPTIONS[3])
    expect(page.locator(".tree strong")).to_have_count(3)
    assert_usable(page)
    page.go_back()
    expect(page.locator("output")).to_have_text("top 1 and its neighbours")


def test_versions_are_compared_and_frames_stand_in_for_a_lost_file(page, served, video):
    with Library(image_encoder="none") as library:
        library.consolidate(video, threshold=1)
    shutil.rmtree(served.folder / "home" / "uploads")
    page.goto(f"{served.url}/videos/{video}/audit")
    expect(page.get_by_role("row", name="threshold")).to_contain_text("0.7")
    page.get_by_label("Version").select_option("1")
    page.get_by_text("Make current").click()
    expect(page.get_by_label("Version")).to_contain_text("Version 1 (current)")
    page.get_by_text("Watch").click()
    expect(page.get_by_text("Its sampled frames stand in")).to_be_visible()
    page.locator(".frame").last.click()
    expect(page.locator(".screen img")).to_have_attribute("src", re.compile("time=5.2"))


def test_a_chapter_leads_to_its_time_and_the_events_download(page, served, import_captions):
    captions = [*["a man is cooking in a kitchen"] * 50, *["a dog is running on a beach"] * 40]
    page.goto(f"{served.url}/videos/{import_captions('day', *captions).video}")
    expect(page.locator(".paragraph")).to_have_text([re.compile("kitchen"), re.compile("beach")])
    settle(page)
    page.locator(".chapter").last.click()
    expect(page.locator(".event[aria-current]").last).to_contain_text("dog")
    with page.expect_download() as download:
        page.get_by_role("link", name="WebVTT").click()
    assert download.value.path().read_text().startswith("WEBVTT")
    cues = page.evaluate(
        """(url) => new Promise((loaded, failed) => {
          const track = document.body.appendChild(document.createElement("video"))
            .appendChild(Object.assign(document.createElement("track"), {src: url}));
          track.onload = () => loaded([...track.track.cues].map((cue) => cue.startTime));
          track.onerror = failed;
          track.track.mode = "hidden";
        })""",
        page.get_by_role("link", name="chapters").get_attribute("href"),
    )
    assert cues == [0, 49.5]


def test_a_search_leads_to_its_moment(page, served, video):
    page.goto(f"{served.url}/search")
    page.get_by_role("searchbox").fill("a giraffe")
    page.keyboard.press("Enter")
    expect(page.get_by_text("No match.")).to_be_visible()
    expect(page.get_by_role("heading", name="Nearest misses")).to_be_visible()
    expect(page.locator(".hit").first).to_contain_text("not a match")
    expect(page.locator(".hit :is(.score, .chip)")).to_have_count(0)
    assert_usable(page)
    page.get_by_role("link", name="More like this").first.click()
    expect(page.get_by_text("More like the moment at")).to_be_visible()
    page.get_by_label("Tags").fill("unused")
    page.get_by_role("searchbox").fill("a man riding a horse")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("tag=unused"))
    expect(page.get_by_text("No match.")).to_be_visible()
    expect(page.locator(".hit")).to_have_count(0)
    page.get_by_label("Tags").fill("")
    page.get_by_role("searchbox").fill("a man riding a horse")
    page.keyboard.press("Enter")
    expect(page.locator(".hit").first).to_contain_text("man → ride → horse")
    assert_usable(page)
    page.locator(".hit").first.click()
    player = page.locator("video")
    until(lambda: player.evaluate("(video) => video.played.length"))
    assert player.evaluate("(video) => video.played.start(0)") >= 1.5


@pytest.mark.usefixtures("video")
def test_the_console_shows_tables_graphs_and_the_place_of_an_error(page, served):
    page.goto(f"{served.url}/cypher")
    page.get_by_role("button", name="Run").click()
    expect(page.locator("tbody tr").first).to_have_text("manridehorse3")
    assert_usable(page)
    page.get_by_label("Query").fill("MATCH p = (:Entity {name: 'barn'})<-[:RELATES]-() RETURN p")
    page.keyboard.press("Control+Enter")
    page.get_by_role("button", name="Graph").click()
    expect(page.locator(".relation")).to_have_attribute("aria-label", re.compile("→ barn$"))
    page.get_by_label("Query").fill("MATCH (n)\nRETURN n, nothing")
    page.keyboard.press("Control+Enter")
    expect(page.locator("mark")).to_have_text("nothing")


def test_the_apis_page_works_offline(page, served):
    page.goto(f"{served.url}/docs")
    expect(page.locator("[data-path$=cypher]")).to_be_visible()


@pytest.mark.usefixtures("database")
def test_a_token_is_asked_for_once_and_whenever_it_is_lost(page, tmp_path):
    def sign_in(token):
        page.get_by_label("Token").fill(token)
        page.keyboard.press("Enter")

    with Served(tmp_path / "log", token="s3cret") as guarded:
        page.goto(guarded.url)
        sign_in("wrong ✓")
        expect(page.get_by_role("alert")).to_have_text("That is not this server's token.")
        with unanswered(page):
            sign_in("s3cret")
            expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
        sign_in("s3cret")
        expect(page.locator("h1")).to_have_text("Library")
        page.reload()
        expect(page.locator("h1")).to_have_text("Library")
        assert_usable(page)

        page.context.clear_cookies()
        (tmp_path / "notes.mp4").write_text("no video")
        page.set_input_files("[type=file]", tmp_path / "notes.mp4")
        sign_in("s3cret")
        expect(page.locator(".tasks")).to_contain_text("notes.mp4: it is not a video")
        page.get_by_role("button", name="Sign out").click()
        expect(page.locator("h1")).to_have_text("Sign in")
        page.goto(f"{guarded.url}/ask")
        expect(page.locator("h1")).to_have_text("Sign in")


def test_a_photograph_is_shown_as_a_still(page, served, tmp_path):
    Image.fromarray(place(1)).save(tmp_path / "photo.jpg")
    video = served.job(served.upload(tmp_path / "photo.jpg"))["video"]
    page.goto(f"{served.url}/videos/{video}")
    expect(page.locator(".screen > img").first).to_have_js_property("naturalWidth", WIDTH)
    expect(page.get_by_text("still · 1 frame")).to_be_visible()
    expect(page.locator("video")).to_have_count(0)
    expect(page.locator("main")).not_to_contain_text("cannot play")
    assert_usable(page)
