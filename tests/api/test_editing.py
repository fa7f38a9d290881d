"""Moments as downloads, over HTTP and on the page."""

import io
import zipfile

import av
import opentimelineio as otio
import pytest
from playwright.sync_api import expect

from tests.api.browsing import assert_usable
from tests.clips import write_clip

NAME = "été & #1 100%.mp4"
RIDING = "a man riding a horse"


@pytest.fixture
def video(served, tmp_path):
    return served.job(served.upload(write_clip(tmp_path / "clip.mp4", sound=6), NAME))["video"]


def test_routes_give_timelines_and_clips_and_take_no_path(served, video):
    def cut(format, *spans):
        moments = [dict(zip(("video", "start", "end"), span, strict=True)) for span in spans]
        return served.client.post("/cut", params={"format": format}, json={"moments": moments})

    found = served.client.get("/search", params={"q": RIDING, "format": "xml"})
    assert found.headers["Content-Disposition"] == 'attachment; filename="moments.xml"'
    picture, sound = otio.adapters.read_from_string(found.text, "fcp_xml").find_clips()
    (stored,) = (served.folder / "home" / "uploads").glob("*/*")
    assert picture.media_reference.target_url == sound.media_reference.target_url == stored.as_uri()
    none = served.client.get("/search", params={"q": RIDING, "format": "edl", "tag": "unused"})
    assert (none.status_code, none.json()["detail"][:15]) == (404, "Nothing matches")

    assert "00:00:01:00 00:00:02:15 01:00:00:00 01:00:01:15" in cut("edl", (video, 1, 2.5)).text
    with zipfile.ZipFile(io.BytesIO(cut("zip", *[(video, 1, 2.5)] * 2).content)) as archive:
        (name,) = archive.namelist()
        assert name == f"été_1_100_-{video[:8]}-1.00-2.50.mp4"
        with av.open(io.BytesIO(archive.read(name))) as clip:
            assert [stream.type for stream in clip.streams] == ["video", "audio"]
            assert clip.streams.video[0].frames == 15

    for status, words, answer in (
        (404, "No video has the id", cut("edl", (str(stored), 0, 1))),
        (404, "no stored video", cut("edl", ("0" * 16, 0, 1))),
        (422, "format", cut("../a.edl", (video, 0, 1))),
        (422, "Give a start", cut("edl", (video, 7, 8))),
        (422, "at least 1", cut("edl")),
        (422, "at most 1000", cut("otio", *[(video, 0, 1)] * 1001)),
        (422, "at most 100 clips", cut("zip", *[(video, 0, 1)] * 101)),
        (422, "20 minutes", cut("zip", (video, 0, 1201))),
    ):
        assert (answer.status_code, words in answer.json()["detail"]) == (status, True), words


@pytest.mark.usefixtures("library", "video")  # so the server's videos are checked and gone first
def test_results_are_picked_and_downloaded_by_keyboard(page, served, import_captions):
    import_captions("told", RIDING)
    page.goto(f"{served.url}/search?q={RIDING}")
    download = page.get_by_role("button", name="Download")
    download.press("Enter")
    expect(page.get_by_text("Pick some moments first.")).to_be_visible()
    page.get_by_label("Pick all").press("Space")
    expect(page.get_by_text("2 of 2 picked")).to_be_visible()
    download.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("told has no file to cut a clip from")

    page.get_by_label("Pick told").press("Space")
    with page.expect_download() as clips:
        download.press("Enter")
    assert clips.value.suggested_filename == "moments.zip"
    with zipfile.ZipFile(clips.value.path()) as archive:
        assert [name[:3] for name in archive.namelist()] == ["été"]
    expect(page.get_by_text("Downloaded 1 moment.")).to_be_visible()
    page.get_by_label("Download as").press("End")
    with page.expect_download() as timeline:
        download.press("Enter")
    read_back = otio.adapters.read_from_string(timeline.value.path().read_text())
    assert [clip.name for clip in read_back.video_tracks()[0]] == [NAME]
    assert_usable(page)
