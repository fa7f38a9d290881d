"""The queue's quick passes, and what the page says of uploads and jobs."""

import shutil
import threading

import pytest
from playwright.sync_api import expect

from tests.api.browsing import assert_usable, unanswered
from tests.clips import clock, write_clip
from tests.mock_server import chat
from tests.serving import until


@pytest.fixture
def clip(tmp_path):
    """Of one frame, so it is one request to the captioner."""
    return lambda name: write_clip(
        tmp_path / f"{name}.mp4", [0, 0.1], draw=lambda _: clock(ord(name) % 12 / 2)
    )


@pytest.fixture
def hold(served):
    """Make the captioner's next answer wait. Gives the events of its request and its release."""
    releases = []

    def add():
        asked, released = threading.Event(), threading.Event()

        def answer(_):
            asked.set()
            released.wait()
            return chat("A man is riding a brown horse.")

        served.captioner.script.append(answer)
        releases.append(released)
        return asked, released

    yield add
    for released in releases:
        released.set()


def row(page, name):
    return page.locator(".tasks li", has=page.get_by_text(name, exact=True))


def test_quick_passes_come_first_and_are_taken_back(page, served, clip, hold):
    home, get = served.folder / "home", served.client.get
    (a_asked, a_released), (b_asked, b_released) = hold(), hold()
    served.captioner.script.append((404, "no such model", {}))
    first = served.upload(clip("a"))
    until(a_asked.is_set)
    later = [served.upload(clip(name)) for name in "bcd"]
    later.append(served.upload(clip("f")))
    own = shutil.copy(clip("g"), served.folder / "allowed")
    later.append(served.client.post("/jobs", json={"path": own}))
    a_released.set()
    until(b_asked.is_set)
    assert served.job(first)["status"] == "done"
    unwanted = [video["video"] for video in get("/videos").json()[4:]]
    assert len(served.client.post("/delete", json={"videos": unwanted}).json()) == 2
    assert served.job(later[3])["status"] == "cancelled"
    assert [(c["name"], c["version"], c["quick"]) for c in get("/covers").json()["covers"]] == [
        (f"{name}.mp4", 1, name != "a") for name in "abcd"
    ]
    like = {"like": served.job(first)["video"], "min_score": 0}
    assert {hit["name"][0] for hit in get("/search", params=like).json()} >= {*"bcd"}

    page.goto(served.url)
    expect(row(page, "c.mp4")).to_contain_text("In the queue. Its pictures can already be searched")
    expect(page.locator(".card", has_text="Only its quick pass is done")).to_have_count(3)
    assert_usable(page)
    with unanswered(page):
        expect(row(page, "b.mp4")).to_contain_text("The server does not answer")
        expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    with unanswered(page, "**/jobs/*"):
        row(page, "c.mp4").get_by_role("button", name="Cancel").click()
        expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    page.get_by_role("button", name="Close").click()
    page.keyboard.press("Enter")  # the focus is back on Cancel
    expect(row(page, "c.mp4").get_by_role("button", name="Dismiss")).to_be_focused()
    expect(page.locator(".card", has_text="c.mp4")).to_have_count(0)
    row(page, "b.mp4").get_by_role("button", name="Cancel").click()
    expect(row(page, "b.mp4")).to_contain_text("Cancelled")

    page.goto("about:blank")
    b_released.set()
    assert [served.job(job)["status"] for job in later] == [
        *["cancelled"] * 2,
        "failed",
        *["cancelled"] * 2,
    ]
    until(lambda: not served.job(later[2])["searchable"])
    assert [video["name"] for video in get("/videos").json()] == ["a.mp4"]
    assert [file.name for file in home.glob("uploads/*/*")] == ["a.mp4"]
    assert [*home.glob("unfinished/*")] == []
    page.goto(served.url)
    expect(row(page, "d.mp4")).to_contain_text("404")
    served.job(served.upload(shutil.copy(__file__, home / "e.mp4")))
    row(page, "d.mp4").get_by_role("button", name="Dismiss").click()
    page.reload()
    expect(row(page, "e.mp4")).to_contain_text("it is not a video")
    expect(row(page, "d.mp4")).to_have_count(0)


def test_a_quick_job_a_copy_and_a_deleted_video_are_called_so(page, served, clip, tmp_path):
    file, asked = clip("f"), len(served.captioner.requests)
    both = {"quick": True, "extract": "speech"}
    refused = served.client.post("/videos", params=both, files={"file": file.read_bytes()})
    assert "both quick and extract" in refused.json()["detail"]
    page.goto(served.url)
    page.get_by_label("Extract").select_option("Only pictures to search")
    page.set_input_files("[type=file]", file)
    expect(row(page, "f.mp4")).to_contain_text("Its pictures can be searched")
    expect(page.locator(".card")).to_contain_text("Only its quick pass is done")
    page.locator(".card").click()
    expect(page.locator("main")).to_contain_text("only its quick pass")
    assert len(served.captioner.requests) == asked

    own = shutil.copy(file, served.folder / "allowed" / "own.mp4")
    job = served.job(served.client.post("/jobs", json={"path": str(own), "quick": True}))
    assert (job["quick"], job["copy_of"], job["cancellable"]) == (True, "f.mp4", False)
    page.go_back()  # only now, or the library would give that job a row as well
    page.get_by_label("Extract").select_option("")
    page.set_input_files("[type=file]", shutil.copy(file, tmp_path / "again.mp4"))
    expect(row(page, "again.mp4")).to_contain_text("Already here as f.mp4")
    expect(page.locator(".card")).to_contain_text("riding")

    page.get_by_label("Select f.mp4").check()
    page.once("dialog", lambda asked: asked.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.locator(".tasks li", has_text="Deleted since")).to_have_count(2)
    expect(page.locator(".tasks a")).to_have_count(0)
    page.get_by_role("button", name="Dismiss all").click()
    expect(page.locator(".tasks li")).to_have_count(0)
    expect(page.locator("[type=file]")).to_be_focused()


def test_leaving_warns_while_a_file_is_unsent(page, served, clip):
    page.route("**/api/v1/videos", lambda _: None)  # the upload never ends
    page.goto(served.url)
    page.locator("h1").click()  # a browser only warns for a page that has been used
    page.set_input_files("[type=file]", clip("g"))
    expect(row(page, "g.mp4")).to_contain_text("Uploading")
    with page.expect_event("dialog") as warning:
        page.evaluate("setTimeout(() => location.reload())")
    assert warning.value.type == "beforeunload"
    warning.value.dismiss()
    row(page, "g.mp4").get_by_role("button", name="Cancel").click()
    expect(row(page, "g.mp4")).to_contain_text("Cancelled")
    page.reload()
    expect(row(page, "g.mp4")).to_have_count(0)
