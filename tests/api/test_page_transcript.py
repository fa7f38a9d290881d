"""The transcript and the summary on the page, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.api.browsing import assert_usable, settle
from tests.serving import until
from tests.talks import slide, write_talk

SAID = [
    *(
        f"This is the remark with the number {number} on the subject of bees."
        for number in range(11)
    ),
    "And <img src=x onerror=alert(1)> is only text & nothing else.",
]


@pytest.fixture
def video(served):
    folder = served.folder / "allowed"
    slides = [(0, slide("Keeping bees")), (12, slide("Selling honey"))]
    clip = write_talk(folder / "talk.mp4", None, slides, seconds=24)
    cues = (
        f"1\n00:00:{2 * at:02},000 --> 00:00:{2 * at + 2:02},000\n{s}\n"
        for at, s in enumerate(SAID)
    )
    (folder / "talk.srt").write_text("\n".join(cues))
    job = served.client.post("/jobs", json={"path": str(clip), "extract": "speech,screen"})
    yield served.job(job)["video"]
    clip.unlink()
    (folder / "talk.srt").unlink()


def test_the_transcript_follows_leads_and_subtitles_the_player(page, served, video):
    page.goto(f"{served.url}/videos/{video}?t=21")
    rows, player = page.locator(".transcript .event"), page.locator("video")
    settle(page)
    expect(rows.locator("span:first-child:not([style])")).to_have_text(SAID)
    expect(rows.nth(10)).to_have_attribute("aria-current", "true")
    expect(rows.nth(10)).to_be_in_viewport()
    assert_usable(page)

    rows.nth(11).click()
    expect(player).to_have_js_property("currentTime", 22)
    showing = "(v) => [...v.textTracks[0].activeCues].map((cue) => cue.getCueAsHTML().textContent)"
    until(lambda: SAID[11] in player.evaluate(showing))
    assert player.evaluate("(v) => v.textTracks[0].mode") == "showing"
    rows.nth(0).click()
    player.evaluate("(v) => v.play()")
    expect(rows.nth(1)).to_have_attribute("aria-current", "true")
    player.evaluate("(v) => v.pause()")

    expect(page.locator(".chapters summary")).to_have_text(["Keeping bees", "Selling honey"])
    page.locator(".chapters > li > .chapter").nth(1).click()
    expect(player).to_have_js_property("currentTime", 12)
    page.get_by_role("button", name="On screen").click()
    rows.filter(has_text="Selling honey").hover()
    expect(page.locator(".box.lit")).to_have_count(1)
    page.reload()
    expect(page.get_by_role("button", name="On screen")).to_have_attribute("aria-pressed", "true")

    page.goto(f"{served.url}/search?q=is only text")
    expect(page.locator(".hit").first).to_contain_text(f"In the subtitles: “{SAID[11]}”")
    assert_usable(page)


def test_the_routes_answer_as_the_commands_do(served, video):
    def get(path, **parameters):
        return served.client.get(f"/videos/{video}/{path}", params=parameters)

    assert [each["text"] for each in get("transcript", source="subtitles").json()] == SAID
    assert get("transcript", source="sound").status_code == 422
    assert [each["start"] for each in get("summarize").json()["chapters"]] == [0, 12]
    assert "&lt;img" in get("export", format="vtt", transcript=True).text
