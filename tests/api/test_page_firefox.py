"""The page's main jobs in Firefox. The other files test the same, and more, in Chromium."""

import shutil

import pytest
from marionette_driver.keys import Keys

from tests.api.firefox import launched
from tests.clips import write_clip
from tests.serving import until

_PLAYED = """
const { played, videoWidth } = document.querySelector("video");
return videoWidth && played.length && played.end(played.length - 1) > arguments[0];
"""


@pytest.fixture
def firefox(tmp_path):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox-esr on the PATH")
    with launched(program, tmp_path) as firefox:
        yield firefox
        assert firefox.faults() == []


def test_a_video_is_added_played_audited_found_queried_and_deleted(served, firefox, tmp_path):
    firefox.driver.navigate(served.url)
    firefox.choose_file(write_clip(tmp_path / "ride.mp4"))
    firefox.find(".tasks li", "Ready")
    firefox.click(".card", "riding a")

    firefox.click(".sentence .cited", "horse")
    firefox.find(".node.lit", "horse")
    firefox.until("return document.querySelector('video').currentTime === 0.7")
    firefox.click("video")
    firefox.until(_PLAYED, 1.5)
    firefox.click("a", "WebVTT")
    assert until(lambda: [f for f in firefox.downloads.glob("*.vtt") if "horse" in f.read_text()])
    firefox.click("nav a", "Audit")
    firefox.find(".hit", "A man is riding a brown horse.")

    firefox.click("header a", "Search")
    firefox.find("h1", "Search")
    firefox.find("[type=search]").send_keys("a man riding a horse", Keys.ENTER)
    firefox.click(".hit", "man → ride → horse")
    firefox.until(_PLAYED, 0.5)
    firefox.driver.go_back()
    firefox.find(".hit", "man → ride → horse")
    firefox.choose_file(next(served.folder.glob("home/thumbnails/*/*/*.jpg")))
    firefox.find("p", "Like the picture")
    firefox.driver.refresh()
    firefox.find(".hit", "picture's likeness")

    firefox.click("header a", "Ask")
    firefox.find("[aria-label=Question]").send_keys("When does the horse appear?", Keys.ENTER)
    firefox.find(".answer", "No answer")  # the clip's pixels show none
    firefox.find(".ran", 'e.name = "horse"')
    firefox.click("header a", "Cypher")
    firefox.click("button", "Run")
    firefox.find("tbody tr", "horse")

    firefox.click("header a", "Library")
    firefox.click("[aria-label='Select ride.mp4']")
    firefox.click("button", "Delete")
    firefox.driver.switch_to_alert().accept()
    firefox.find("h2", "Start with one short video")
