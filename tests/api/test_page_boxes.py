"""Boxes, crops and tracks on the web page, measured in Chromium."""

import io
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from reelgraph.scene.graph import Event
from tests.api.browsing import assert_usable, settle
from tests.api.tracked import store_tracks
from tests.clips import write_clip
from tests.mock_server import chat
from tests.serving import until

CARPHONE = footage("carphone_pristine.mp4")
BIKES_RATIO = 640 / 272
LEFT, RIGHT, CHAIR = (0.0, 0.2, 0.2, 0.8), (0.8, 0.0, 1.0, 1.0), (0.4, 0.5, 0.6, 0.9)
LIT = ".screen:has(.inset) > .overlay .box.lit"
"""In the player itself, and not in the inset that shows another frame."""


def assert_placed(page, box, ratio, outline=LIT):
    """Within a pixel and a half of where the box is on a picture that is fitted to the screen."""
    expect(page.locator(outline)).to_have_count(1)
    # Found and measured in one step, since each drawing replaces the elements.
    measure = """(outline) => {
      const box = document.querySelector(outline);
      return box && [box.closest(".screen").firstChild, box]
        .map((each) => each.getBoundingClientRect()).map((r) => [r.x, r.y, r.width, r.height]);
    }"""
    (x, y, width, height), drawn = until(lambda: page.evaluate(measure, outline))
    size = np.array([ratio, 1]) * min(width / ratio, height)
    corner = np.array([x, y]) + (np.array([width, height]) - size) / 2
    first, last = corner + size * box[:2], corner + size * box[2:]
    assert drawn == pytest.approx([*first, *(last - first)], abs=1.5)


def assert_shows(element, frame):
    """The pixels within an element are those within the frame's box."""
    whole = Image.open(frame["thumbnail"])
    wanted = whole.crop(tuple(np.array(frame["box"]) * (whole.size * 2)))
    seen = Image.open(io.BytesIO(element.screenshot()))
    assert seen.width / seen.height == pytest.approx(wanted.width / wanted.height, rel=0.04)
    one, other = (np.array(p.convert("L").resize((12, 12)))[2:-2, 1:-1] for p in (wanted, seen))
    assert np.corrcoef(one.ravel(), other.ravel())[0, 1] > 0.9


def seek(page, time):
    page.locator("video").evaluate(
        """(video, time) => new Promise((done) => {
          video.addEventListener("seeked", done, {once: true});
          video.currentTime = time;
        })""",
        time,
    )


def upload_with_objects(page, served, path):
    """Through the page. Returns the video, its man's id, and the first frame with his box."""
    served.captioner.script += [chat("A man is sitting in a car.")] * 20
    page.goto(served.url)
    page.get_by_label("Extract").select_option("Captions and objects")
    with page.expect_response(re.compile(r"/videos\?extract=")) as answer:
        page.set_input_files("[type=file]", path)
    video = served.client.get(f"/videos/{served.job(answer.value)['video']}").json()
    audits = served.client.get(f"/videos/{video['video']}/audit", params={"entity": "man"}).json()
    return video, audits[0]["entity"], next(f for f in audits[0]["frames"] if f["box"])


def test_a_detected_man_is_boxed_in_the_player_the_audit_and_the_stand_in(page, served):
    video, man, frame = upload_with_objects(page, served, CARPHONE)
    path, ratio = f"/videos/{video['video']}", video["width"] / video["height"]
    left, top, right, bottom = frame["box"]
    assert left < 0.5 < right  # his face is in the middle
    assert top < 0.4 < bottom
    tracks = served.client.get(f"{path}/tracks").json()
    boxes = [each for track in tracks if track["entity"] == man for each in track["boxes"]]
    followed = [
        np.interp(frame["time"], [each["time"] for each in boxes], side)
        for side in zip(*(each["box"] for each in boxes), strict=True)
    ]

    page.goto(f"{served.url}{path}?t={frame['time']}")
    word = page.locator(f".sentence [data-entity='{man}']").first
    expect(word).to_be_visible()
    settle(page)
    word.hover()
    assert_placed(page, followed, ratio)
    expect(page.locator(".source strong")).to_have_text("man (person)")
    page.mouse.move(0, 0)
    expect(page.locator(LIT)).to_have_count(0)

    page.get_by_text("Audit it").click()
    hit = page.locator(".hit:has(.crop img)").first
    expect(hit).to_contain_text("from the caption and the detector")
    assert_placed(page, frame["box"], ratio, ".hit:nth-child(1 of :has(.crop img)) .box")
    expect(hit.locator(".crop .fitted")).to_have_attribute("style", re.compile("ratio"))
    assert_shows(hit.locator(".crop .fitted"), frame)
    assert_usable(page)

    shutil.rmtree(served.folder / "home" / "uploads")
    page.route("**/file", lambda route: route.continue_())  # which turns the cache off
    page.goto(f"{served.url}{path}?t={frame['time'] + 0.01}")
    expect(page.get_by_text("Its sampled frames stand in")).to_be_visible()
    word.focus()
    assert_placed(page, followed, ratio)

    page.goto(f"{served.url}/cypher")
    for title in (
        "How many people",
        "Who came when",
        "Who was in this part of the picture",
        "The busiest minute",
    ):
        page.get_by_label("Examples").select_option(label=title)
        page.get_by_role("button", name="Run").click()
        expect(page.locator("tbody tr").first).to_be_visible()


def test_a_box_lies_on_its_man_in_a_portrait_video_that_is_stored_on_its_side(
    page, served, tmp_path
):
    ((_, still),) = VideoFile(CARPHONE).pictures([1.0], 200)
    portrait = np.pad(np.array(still)[:144, :192], ((144, 0), (0, 0), (0, 0)), constant_values=90)
    clip = write_clip(
        tmp_path / "phone.mp4",
        [0, 0.1, 0.2],
        draw=lambda _: np.rot90(portrait, -1),
        tune=lambda stream: stream.set_display_rotation(90),
    )
    video, man, frame = upload_with_objects(page, served, clip)
    assert frame["box"][1] > 0.45  # he is in the lower half
    page.goto(f"{served.url}/videos/{video['video']}?t={frame['time']}")
    page.locator(f".node[data-entity='{man}']").focus()
    page.locator("video").evaluate("(video) => { video.controls = false }")
    settle(page)
    expect(page.locator(LIT)).to_have_count(1)
    assert_shows(page.locator(LIT), frame)


def test_boxes_follow_their_tracks_and_are_drawn_only_when_they_are_known(
    page, served, shared_database
):
    things = [("man", {1: LEFT, 5: RIGHT}, {8: RIGHT, 9: RIGHT}), ("<b>chair", (6, CHAIR))]
    walk = Event(1, 3, 0, "move right", None, 0.9, (0,), sentence="A man moves to the right.")
    page.goto(f"{served.url}/videos/{store_tracks(shared_database, things, events=[walk])}")
    man, chair = (page.locator(".node", has_text=name) for name in ("man", "chair"))
    expect(man).to_be_visible()
    settle(page)

    man.focus()
    seek(page, 2)
    for width in (500, 1280):
        page.set_viewport_size({"width": width, "height": 800})
        assert_placed(page, (0.2, 0.15, 0.4, 0.85), BIKES_RATIO)
    for time, coming in ((0.9, "0:01.0"), (5.1, "0:08.0"), (9.1, "0:01.0")):
        seek(page, time)
        assert page.locator(LIT).count() == 0
        expect(page.locator(".inset p")).to_have_text(f"man: seen at {coming}")

    man.blur()
    page.locator(".event").hover()
    for time, drawn in ((2, 1), (4, 0)):
        seek(page, time)
        assert page.locator(LIT).count() == drawn

    page.locator("video").evaluate(
        "(video) => { video.muted = true; video.playbackRate = 0.1; return video.play() }"
    )
    chair.click()
    assert_placed(page, CHAIR, BIKES_RATIO)
    expect(page.locator(LIT)).to_have_text("<b>chair")
    expect(page.locator("video")).to_have_js_property("paused", True)
    seek(page, 6.1)
    assert page.locator(LIT).count() == 0

    page.locator("video").evaluate("(video) => { video.playbackRate = 1 }")
    page.get_by_role("button", name="2 tracks").click()
    page.get_by_role("button", name="man (person) 0:01.0").click()
    expect(page.locator(LIT)).to_have_count(1)
    played = page.locator("video").evaluate(
        """async (video, lit) => {
          const seen = [];
          while (seen.length < 10) {
            await new Promise(requestAnimationFrame);
            if (video.currentTime === 1) continue;
            seen.push([video.currentTime, parseFloat(document.querySelector(lit).style.left)]);
          }
          return seen;
        }""",
        LIT,
    )
    times, lefts = np.array(played).T
    assert np.median(abs(1 + lefts / 20 - times)) < 0.04
    assert times[-1] > times[0]


def test_hundreds_of_tracks_are_one_tab_stop_and_can_be_narrowed(page, served, shared_database):
    crowd = [("man", {at // 30: LEFT, at // 30 + 0.5: RIGHT}) for at in range(300)]
    video = store_tracks(shared_database, [("dog", {0: CHAIR, 9: CHAIR}), *crowd])
    page.goto(f"{served.url}/videos/{video}?t=0.7")
    page.get_by_label("Show all boxes").check()
    expect(page.locator(".box")).to_have_text(["dog"])
    assert_placed(page, CHAIR, BIKES_RATIO, ".box")
    seek(page, 1.2)
    expect(page.locator(".box")).to_have_text(["dog", *(f"man {n}" for n in range(31, 61))])

    expect(page.locator(".event")).to_have_count(301)
    page.get_by_role("button", name="301 tracks").focus()
    for key in ("Tab", "End", "ArrowUp"):
        page.keyboard.press(key)
    expect(page.locator(":focus")).to_contain_text("man 299 (person)")
    page.keyboard.press("Tab")
    expect(page.locator(":focus")).to_have_text("WebVTT")

    page.get_by_label("Kind").select_option("dog")
    expect(page.locator(".event")).to_have_text(["dog0:00.0\N{EN DASH}0:09.0"])
    with page.expect_download() as download:
        page.get_by_role("link", name="MOTChallenge").click()
    assert {line.split(",")[1] for line in download.value.path().read_text().split()} == {"1"}
    expect(page.locator(".node")).to_have_count(20)
    page.get_by_role("button", name="Draw more").click()
    expect(page.locator(".node")).to_have_count(40)
    assert_usable(page)


def test_a_video_in_which_nothing_is_found_says_so(page, served, shared_database):
    page.goto(f"{served.url}/videos/{store_tracks(shared_database, [])}")
    expect(page.locator(".said")).to_contain_text("has no caption.")
    expect(page.locator(".source")).to_have_text("Nothing was found in its frames.")
    settle(page)
    expect(page.locator(".problem, .cited, .tabs, [type=checkbox]")).to_have_count(0)
    page.get_by_role("link", name="Audit").click()
    expect(page.locator(".columns.narrow")).to_contain_text("Nothing was found in its frames.")
