"""Servers that each test starts and ends itself."""

import json
import shutil
import signal
import socket
from pathlib import Path

import pytest

from reelgraph import DatabaseError, InputError, Library
from reelgraph.api.jobs import Jobs
from reelgraph.graphstore import writes
from reelgraph.operations.ingest import building
from reelgraph.settings import Settings
from tests.clips import write_clip
from tests.mock_server import HANG
from tests.serving import Served, until


@pytest.fixture
def clips(tmp_path):
    return [write_clip(tmp_path / f"{n}.mp4", range(n + 1)) for n in range(4)]


def test_jobs_queue_cancel_and_survive_a_kill(remote, server, clips, tmp_path, home, command):
    remote = remote | {"extract": "captions"}
    server.script = [HANG, HANG]
    with Served(tmp_path / "log", queue_length=3, **remote) as first:
        jobs = [first.upload(clip) for clip in clips[:3]]
        full = first.upload(clips[3])
        assert (full.status_code, full.headers["Retry-After"]) == (429, "30")
        until(lambda: server.requests)
        assert first.job(jobs[0], "running")["status"] == "running"
        assert first.client.get("/videos").json() == []  # reads go on meanwhile
        assert first.client.delete(f"/jobs/{jobs[1].json()['job']}").json()["status"] == "cancelled"
        assert "Another server is using" in command("serve", "--port", 0, status=1).stderr
        first.process.kill()

    server.script = []
    with Served(tmp_path / "log", **remote) as second:
        assert [second.job(job)["status"] for job in jobs] == ["done", "cancelled", "done"]
        server.script, asked = [(503, "busy", {"Retry-After": "2"})], len(server.requests)
        running = second.upload(clips[3])
        until(lambda: len(server.requests) > asked)
        second.client.delete(f"/jobs/{running.json()['job']}")
        assert second.job(second.upload(clips[0]))["status"] == "done"
        assert second.job(running)["status"] == "cancelled"
        assert [video["name"] for video in second.client.get("/videos").json()] == [
            "0.mp4",
            "2.mp4",
        ]
    assert sorted(file.name for file in home.glob("uploads/*/*")) == ["0.mp4", "2.mp4"]


def test_a_queued_job_keeps_its_choice_and_its_progress_rises_through_every_task(tmp_path):
    settings = Settings.load(home=tmp_path, image_encoder="none")
    with Jobs(settings) as jobs:
        jobs.add("2", tmp_path / "new.mp4", ("objects",))
    released = {"job": "1", "name": "old.mp4", "status": "queued", "path": "old.mp4", "attempts": 0}
    (tmp_path / "jobs" / "1.json").write_text(json.dumps(released))
    tasks = ["Scanning a", "Detecting in a", "Encoding", "Captioning a", "Parsing", "Describing a"]
    asked, reached = [], []

    class Reporting:
        def ingest(self, path, extract):
            asked.append((path.name, extract))
            for label in tasks if extract else ():
                jobs.report(label, 1, 2)
                reached.append(jobs.get("2").progress)
            raise InputError("That is all.")

    with Jobs(settings) as jobs:
        jobs.start(Reporting())
        until(lambda: jobs.get("2").status == "failed")
    assert asked == [("old.mp4", None), ("new.mp4", ("objects",))]
    assert (len(reached), reached) == (len(tasks), sorted({*reached}))


@pytest.fixture
def queue(remote, clips):
    """Runs one uploaded clip as a job, in this process, where its store can be meddled with."""
    settings = Settings.load(**remote)
    with Jobs(settings) as jobs, Library(**remote) as library:

        def add(job):
            (settings.uploads / job).mkdir(parents=True)
            jobs.add(job, Path(shutil.copy(clips[1], settings.uploads / job)), None)
            return settings.uploads / job

        jobs.start(library)
        yield jobs, library, add
    shutil.rmtree(settings.home / "jobs")
    shutil.rmtree(settings.uploads)


def test_a_failed_store_keeps_its_upload_only_if_it_went_through(queue, monkeypatch):
    def failing(*arguments):
        if outcomes.pop(0) == "stored":
            store(*arguments)
        raise DatabaseError("The connection was lost.")

    (jobs, library, add), store, outcomes = queue, writes.store_version, ["lost", "stored"]
    monkeypatch.setattr(writes, "store_version", failing)
    lost = add("a1")
    until(lambda: not lost.exists())
    assert (jobs.get("a1").status, library.list()) == ("failed", [])
    stored, copy = add("a2"), add("a3")
    until(lambda: jobs.get("a3").status == "done")
    assert (jobs.get("a2").status, stored.exists(), copy.exists()) == ("failed", True, False)


@pytest.mark.parametrize(
    ("module", "step", "status"),
    [(building, "analyse", "cancelled"), (writes, "store_version", "done")],
)
def test_a_job_can_be_cancelled_until_it_stores_whatever_progress_says(
    queue, monkeypatch, module, step, status
):
    """This library reports no progress at all."""

    def cancelling(*arguments):
        assert jobs.get("b1").cancellable == (status == "cancelled")
        jobs.cancel("b1")
        return original(*arguments)

    (jobs, library, add), original = queue, getattr(module, step)
    monkeypatch.setattr(module, step, cancelling)
    upload = add("b1")
    until(lambda: jobs.get("b1").status == status and jobs._running is None)
    assert upload.exists() == bool(library.list()) == (status == "done")


@pytest.mark.usefixtures("database")
def test_a_token_guards_all_but_health(tmp_path):
    with Served(tmp_path / "log", token="s3cret", allowed_hosts="a.example,b.example") as served:
        get, right = served.client.get, {"Authorization": "Bearer s3cret"}
        assert get("/health").json() == {"status": "ok"}
        assert get("/videos").status_code == 401
        assert get("/videos", headers={"Authorization": "Bearer s3cre"}).status_code == 401
        assert get("/videos", headers=right | {"Host": "b.example"}).status_code == 200
        assert get("/videos", headers=right | {"Host": "c.example"}).status_code == 403
        assert "s3cret" not in served.client.post("/session", headers=right).headers["Set-Cookie"]
        assert get("/videos").status_code == 200


@pytest.mark.usefixtures("database")
def test_stopping_cuts_off_an_open_request_and_logs_no_error(tmp_path, home):
    head = "POST /api/v1/videos HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n"
    with socket.socket() as client, Served(tmp_path / "log") as served:
        client.connect(("127.0.0.1", served.client.base_url.port))
        client.sendall(f"{head}Content-Type: multipart/form-data; boundary=x\r\n\r\n".encode())
        until(lambda: [*home.glob("uploads/*.part")])
        served.process.send_signal(signal.SIGINT)
        served.process.wait()
    assert "error" not in (tmp_path / "log").read_text().lower()
    assert [*home.glob("uploads/*.part")] == []


def test_a_port_that_is_taken_is_named(command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = command("serve", "--port", taken.getsockname()[1], status=1)
    assert "Choose another --port" in result.stderr
