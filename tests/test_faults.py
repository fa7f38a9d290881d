"""Kills, races and full disks, against the real database. The fixture checks the graph after each.

Frames go to a mock endpoint.
"""

import json
import random
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest

from reelgraph import Library
from reelgraph.graphstore.server.process import LocalServer
from reelgraph.ingest.identity import content_id
from tests.invariants import assert_whole
from tests.mock_server import HANG, chat
from tests.serving import until

_INGESTING = """
import json, sys
from reelgraph import Library

library = Library(**json.loads(sys.argv[1]), progress=lambda job, *_: print(job, flush=True))
print(json.dumps([each.status for each in library.ingest(sys.argv[2])]), flush=True)
"""


@pytest.fixture
def mocked(remote):
    with Library(**remote) as library:
        yield library


def ingesting(settings, folder):
    line = [sys.executable, "-c", _INGESTING, json.dumps(settings), folder]
    return subprocess.Popen(line, stdout=subprocess.PIPE, text=True)


def statuses(process):
    return json.loads(process.communicate()[0].splitlines()[-1])


def stored(library):
    return [
        (video.name, video.version, len(library.show(video.video).frames))
        for video in library.list()
    ]


ALL = [(f"{at}.mp4", 1, 4) for at in range(6)]


def test_a_command_killed_at_any_moment_is_finished_by_the_next(remote, library, database, folder):
    chance = random.Random(0)
    for stage in ["Captioning", "Parsing", "Storing", "Storing", "Storing"]:
        with ingesting(remote, folder) as process:
            assert any(line.startswith(stage) for line in process.stdout)
            time.sleep(chance.uniform(0, 0.05))
            process.kill()
        assert_whole(database)
    assert "failed" not in statuses(ingesting(remote, folder))
    assert stored(library) == ALL


def test_two_processes_store_each_video_once(remote, server, library, folder):
    ends = map(statuses, [ingesting(remote, folder), ingesting(remote, folder)])
    assert [sorted(pair) for pair in zip(*ends, strict=True)] == [["ingested", "unchanged"]] * 6
    assert (stored(library), len(server.requests)) == (ALL, 24)


def test_neo4j_killed_in_a_write_loses_nothing(mocked, folder, home):
    def kill_during_the_third(label, done, total):
        if (label, done) == ("Storing", 0) and next(stores) == 2:
            threading.Timer(0.02, process.kill).start()

    stores, process = iter(range(99)), LocalServer(home).process()
    mocked._progress = kill_during_the_third
    failed = [each.error for each in mocked.ingest(folder) if each.error]
    assert all("Run again" in error for error in failed)
    mocked.ingest(folder)
    assert stored(mocked) == ALL


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="limits another process")
def test_a_disk_that_fills_up_is_named_and_the_next_run_works(mocked, folder, home, tmp_path):
    """A limit on the size of files stands in for it, since that needs no privilege."""
    mocked.ingest(folder / "0.mp4")
    mocked.backup(tmp_path / "all.zip")
    backup, own = (tmp_path / "all.zip").read_bytes(), psutil.Process()
    usual = own.rlimit(psutil.RLIMIT_FSIZE)
    own.rlimit(psutil.RLIMIT_FSIZE, (100, usual[1]))
    try:
        (thumbnails,) = mocked.ingest(folder / "1.mp4")
        with pytest.raises(OSError, match="too large"):
            mocked.backup(tmp_path / "all.zip")
    finally:
        own.rlimit(psutil.RLIMIT_FSIZE, usual)
    assert "Free some disk space" in thumbnails.error
    assert (tmp_path / "all.zip").read_bytes() == backup

    LocalServer(home).process().rlimit(psutil.RLIMIT_FSIZE, (100, 100))
    (graph,) = mocked.ingest(folder / "1.mp4")
    assert "Check the free space" in graph.error
    mocked.ingest(folder)
    assert stored(mocked) == ALL


def test_ctrl_c_keeps_finished_videos_and_frames(remote, server, library, folder, monkeypatch):
    for name, value in remote.items():
        monkeypatch.setenv(f"REELGRAPH_{name.upper()}", value)
    server.script = [chat("A dog.")] * 10 + [HANG]
    line = [sys.executable, "-m", "reelgraph", "ingest", folder]
    with subprocess.Popen(
        line, stderr=subprocess.PIPE, text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    ) as running:  # fmt: skip
        until(lambda: len(server.requests) == 11)
        running.send_signal(signal.SIGINT)
        assert "Traceback" not in running.communicate(timeout=60)[1]
    assert (running.returncode, stored(library)) == (130, ALL[:2])
    with Library() as again:
        again.ingest(folder)
    assert (stored(library), len(server.requests)) == (ALL, 24 + 1)


def test_prune_leaves_a_running_ingest_its_work_and_clears_a_killed_ones(
    remote, server, library, folder, home
):
    def captioning(name):
        asked, server.script = len(server.requests), [chat("A dog.")] * 2 + [HANG]
        process = ingesting(remote, folder / name)
        until(lambda: len(server.requests) == asked + 3)
        return process

    def journals():
        return {file.name[:16] for file in home.glob("unfinished/*.jsonl")}

    with captioning("0.mp4") as killed:
        killed.kill()
    with captioning("1.mp4") as running:
        assert len(journals()) == 2
        library.prune()
        assert journals() == {content_id(folder / "1.mp4")}
        running.kill()
    library.prune()
    assert journals() == set()
