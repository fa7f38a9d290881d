import os

import pytest

from reelgraph import DatabaseError, Library
from reelgraph.ingest import stamps
from reelgraph.ingest.identity import content_id
from reelgraph.ingest.stamps import Stamps
from tests.clips import write_clip


def test_a_file_is_read_again_only_when_it_has_changed(tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(stamps, "content_id", lambda path: read.append(path) or content_id(path))

    def same_id(path):
        with Stamps(tmp_path / "home") as known:
            return known.content_id(path) == content_id(path)

    first, moved, twin = (tmp_path / name for name in ("a.mp4", os.fsdecode(b"\xff.mp4"), "c.mp4"))
    first.write_bytes(b"one")
    twin.write_bytes(b"two")
    os.utime(twin, ns=(0, first.stat().st_mtime_ns))
    assert [same_id(first), same_id(first), same_id(first.rename(moved))] == [True] * 3
    assert read == [first]
    os.utime(moved, (1, 1))
    assert [same_id(twin), same_id(moved)] == [True] * 2
    assert read == [first, twin, moved]


def test_a_damaged_file_of_stamps_is_named(tmp_path):
    (tmp_path / "stamps.sqlite3").write_text("not a database" * 20)
    with pytest.raises(DatabaseError, match=r"stamps\.sqlite3.*delete it"):
        Stamps(tmp_path)


def test_commands_read_an_unchanged_file_once(remote, tmp_path, monkeypatch):
    read, clip = [], write_clip(tmp_path / "clip.mp4")
    monkeypatch.setattr(stamps, "content_id", lambda path: read.append(path) or content_id(path))
    with Library(**remote) as library:
        library.ingest(clip)
        assert library.ingest(clip)[0].status == "unchanged"
        assert library.caption(clip).video == library.find(clip).video == content_id(clip)
    assert read == [clip]
