import hashlib
import json
import os
import shutil

import pytest

from reelgraph import DatabaseError, InputError, SettingsError
from reelgraph.ingest.identity import content_id
from reelgraph.operations.ingest.pipeline import Ingestion
from reelgraph.operations.watch import folder as folder_watch
from reelgraph.operations.watch import survey
from tests.clips import clock, write_clip
from tests.mock_server import chat
from tests.serving import until


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox" / "trip").mkdir(parents=True)
    return tmp_path / "inbox"


def clip(path, shade=0):
    """It appears whole, as when it is moved in."""
    hidden = write_clip(path.with_name(f".{path.name}"), draw=lambda t: clock(t + shade / 4))
    return hidden.rename(path)


def places(library, inbox):
    return {os.path.relpath(video.path, inbox): video.missing for video in library.list()}


def test_it_catches_up_and_follows_what_comes_moves_and_goes(library, watching, inbox, captioner):
    clip(inbox / "trip" / "a.mp4")
    with watching(inbox) as rows:
        until(lambda: rows)
        clip(inbox / "b.mp4", 1)
        until(lambda: len(rows) == 2)
        assert all("horse" in cover.caption for cover in library.covers().covers)
        captioner.requests.clear()

        (inbox / "trip").rename(inbox / "tour")
        (inbox / "b.mp4").rename(inbox / "tour" / "c.mp4")
        until(lambda: places(library, inbox) == {"tour/a.mp4": False, "tour/c.mp4": False})
        (inbox / "tour" / "c.mp4").unlink()
        until(lambda: places(library, inbox) == {"tour/a.mp4": False, "tour/c.mp4": True})

        inbox.rename(unplugged := inbox.with_name("unplugged"))
        until(lambda: places(library, inbox)["tour/a.mp4"])
    assert [(row.name, row.status) for row in rows] == [
        ("a.mp4", "ingested"),
        ("b.mp4", "ingested"),
    ]
    with watching(inbox) as rows:
        unplugged.rename(inbox)
        until(lambda: not places(library, inbox)["tour/a.mp4"])
        clip(inbox / "back.mp4", 1)
        until(lambda: places(library, inbox) == {"tour/a.mp4": False, "back.mp4": False})
    assert (rows, captioner.requests) == ([], [])
    assert library.audit("back.mp4", "horse")


def test_a_file_is_left_until_it_stops_growing(library, watching, inbox, tmp_path, monkeypatch):
    whole, file = clip(tmp_path / "whole.mp4").read_bytes(), inbox / "a.mp4"
    pieces, look = [whole[at : at + 1000] for at in range(0, len(whole), 1000)], survey.stamp_of

    def grow_and_look(path):
        with file.open("ab") as growing:
            growing.write(pieces.pop(0) if pieces else b"")
        return look(path)

    file.write_bytes(pieces.pop(0))
    assert len(pieces) >= 2
    monkeypatch.setattr(folder_watch, "stamp_of", grow_and_look)
    with watching(inbox) as rows:
        until(lambda: rows)
    assert [(row.video, row.partial) for row in rows] == [(content_id(file), False)]


def test_a_restart_reads_no_unchanged_file(library, watching, inbox, monkeypatch):
    """Nor does it try a bad file again, or bring back a video that was deleted."""
    shutil.copy(clip(inbox / "kept.mp4"), inbox / "copy.mp4")
    clip(inbox / "unwanted.mp4", 1)
    (inbox / "bad.mp4").write_text("not a video")
    (inbox / "empty.mp4").touch()
    with watching(inbox) as rows:
        until(lambda: len(rows) == 4)
    assert [row.status for row in rows] == ["failed", "ingested", "failed", "ingested"]
    assert "bad.mp4: it" in rows[0].error
    assert "empty.mp4: the file is empty" in rows[2].error
    library.delete("unwanted.mp4")
    (inbox / "unwanted.mp4").rename(inbox / "trip" / "unwanted.mp4")

    read, digest = [], hashlib.file_digest
    monkeypatch.setattr(hashlib, "file_digest", lambda f, n: read.append(f.name) or digest(f, n))
    clip(inbox / "trip" / "z.mp4", 2)  # which is taken last
    with watching(inbox) as rows:
        until(lambda: rows)
        assert read == [str(inbox / "trip" / "z.mp4")]
        clip(inbox / "bad.mp4", 3)
        os.utime(inbox / "trip" / "unwanted.mp4")
        until(lambda: len(rows) == 3)
    assert {row.name for row in rows if row.video} == {"z.mp4", "bad.mp4", "unwanted.mp4"}


@pytest.mark.parametrize("raced", [False, True])
def test_a_stored_video_keeps_its_current_version(
    library, watching, inbox, captioner, tmp_path, monkeypatch, raced
):
    """Also if another command stores it just after the watch has looked for it."""
    library.ingest(file := clip(tmp_path / "a.mp4"))
    row = {"video": "a.mp4", "time": 1, "caption": "a man riding a horse"}
    (tmp_path / "own.jsonl").write_text(json.dumps(row))
    library.import_captions(tmp_path / "own.jsonl")
    captioner.requests.clear()
    file.rename(inbox / "a.mp4")
    misses, follow = [None] * raced, Ingestion.follow
    monkeypatch.setattr(Ingestion, "follow", lambda *a: misses.pop() if misses else follow(*a))
    with watching(inbox) as rows:
        until(lambda: "a.mp4" in places(library, inbox))
    assert (rows, captioner.requests, library.find("a.mp4").version) == ([], [], 2)


def test_a_failure_that_is_not_the_files_fault_is_retried(
    library, watching, inbox, captioner, caplog, monkeypatch
):
    faults, read = [DatabaseError("Cannot reach Neo4j.")], survey.places

    def fail_once(database):
        if faults:
            raise faults.pop()
        return read(database)

    monkeypatch.setattr(survey, "places", fail_once)
    monkeypatch.setattr(folder_watch, "_RETRY_SECONDS", 0)
    monkeypatch.setattr(captioner, "otherwise", (404, "no such model", {}))
    clip(inbox / "a.mp4")
    with watching(inbox) as rows:
        until(lambda: rows)
        captioner.otherwise = chat("A man is riding a brown horse.")
        until(lambda: rows[-1].video)
    assert [row.status for row in rows] == ["failed", "ingested"]
    assert rows[0].error.endswith("It will be tried again.")
    assert "Cannot reach Neo4j. Still watching" in caplog.text


def test_what_cannot_be_watched_is_refused_at_once(library, inbox):
    with pytest.raises(InputError, match="no such folder"):
        library.watch(inbox / "mistyped")
    with pytest.raises(InputError, match="not a folder"):
        library.watch(clip(inbox / "a.mp4"))
    with pytest.raises(SettingsError, match="keep_days with a folder"):
        library.watch(inbox, keep_days=1)
    for wrong in ({"name": "../up"}, {"segment": 0}, {"keep_days": 0}):
        with pytest.raises(SettingsError, match=next(iter(wrong))):
            library.watch("rtsp://127.0.0.1/live", **wrong)
