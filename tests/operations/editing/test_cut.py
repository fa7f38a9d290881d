"""Clips and timelines of what a library holds."""

from contextlib import nullcontext

import opentimelineio as otio
import pytest
from typer.testing import CliRunner

from reelgraph import Library
from reelgraph.cli import app
from reelgraph.errors import InputError, NotFoundError, SettingsError
from reelgraph.ingest.video.file import VideoFile
from tests.clips import write_clip

RIDING = "a man is riding a horse"


@pytest.fixture
def ride(tmp_path, import_captions):
    path = write_clip(tmp_path / "ride.mp4")
    import_captions(str(path), "a bird on a fence", "a bird on a fence", RIDING, RIDING)
    return path


def clips_of(path):
    return [*otio.adapters.read_from_file(str(path)).video_tracks()[0].find_clips()]


def test_what_is_found_or_chosen_is_written(library, ride, import_captions, tmp_path, caplog):
    import_captions("told", RIDING)
    found = library.search(RIDING, timeline=(path := tmp_path / "found.OTIO"))
    clips = {clip.name: clip for clip in clips_of(path)}
    assert [*clips] == [moment.name for moment in found]
    assert clips["told"].media_reference.is_missing_reference
    (moment,) = (each for each in found if each.name == ride.name)
    used = clips[ride.name].source_range
    assert clips[ride.name].media_reference.target_url == ride.as_uri()
    assert (used.start_time.value, used.duration.value) == (15, round(10 * moment.end) - 15)
    assert clips[ride.name].markers[0].name == moment.evidence.event

    *cuts, timeline = library.cut([moment, ("ride", 5, 99)], clips=tmp_path / "c", timeline=path)
    lengths = [moment.end - moment.start, 1]
    assert [VideoFile(cut).duration for cut in cuts] == lengths
    assert [clip.duration().to_seconds() for clip in clips_of(timeline)] == lengths

    earlier = path.read_bytes()
    assert library.search(RIDING, tag="unused", timeline=path) == []
    assert "Nothing was found" in caplog.text
    for start, end in ((2, 1), (-1, 1), (7, 8), (float("nan"), 1), (1, float("nan"))):
        with pytest.raises(SettingsError, match="Give a start from 0 to 6 s"):
            library.cut([(ride, start, end)], timeline=path)
    ride.write_bytes(b"another video")
    with pytest.raises(NotFoundError, match=r"ride\.mp4 has no file"):
        library.cut([moment], clips=tmp_path / "d", timeline=path)
    assert (path.read_bytes(), (tmp_path / "d").exists()) == (earlier, False)


def test_only_a_timeline_of_ours_is_replaced(library, import_captions, tmp_path):
    import_captions("told", RIDING, RIDING)
    for name in ("a.otio", "a.xml", "a.edl"):
        (path := tmp_path / name).touch()
        library.cut([("told", 0, 1)] * 20, timeline=path)
        longer = path.stat().st_size
        library.cut([("told", 0, 1)], timeline=path)
        assert 0 < path.stat().st_size < longer


def test_a_bad_target_is_refused_before_the_database_is_asked(tmp_path):
    (sidecar := tmp_path / "C0001M01.XML").write_text("<NonRealTimeMeta/>")
    (tmp_path / "folder.edl").mkdir()
    with Library(tmp_path / "home") as library:
        for target, error, words in (
            ({"timeline": tmp_path / "a.fcpxml"}, SettingsError, "must end in .otio, .xml or .edl"),
            ({"timeline": ""}, SettingsError, "must end in"),
            ({"timeline": tmp_path / "no" / "a.edl"}, InputError, "its folder does not exist"),
            ({"timeline": sidecar}, InputError, "so it was left alone"),
            ({"timeline": tmp_path / "folder.edl"}, InputError, "so it was left alone"),
            ({"clips": sidecar}, InputError, "Name a folder"),
        ):
            with pytest.raises(error, match=words):
                library.search("a dog", **target)
        with pytest.raises(SettingsError, match="Give a folder for the clips"):
            library.cut([("a", 0, 1)])
        with pytest.raises(SettingsError, match="from 1 to 1,000 moments"):
            library.cut([], clips=tmp_path)
    assert sidecar.read_text() == "<NonRealTimeMeta/>"
    assert not (tmp_path / "home").exists()


def test_the_command_fails_if_it_writes_no_timeline(library, ride, tmp_path, monkeypatch):
    monkeypatch.setattr("reelgraph.cli.search.library", lambda _: nullcontext(library))
    search = ["search", RIDING, "--timeline", str(path := tmp_path / "a.edl")]
    none = CliRunner().invoke(app, [*search, "--tag", "unused"])
    assert (none.exit_code, none.stdout, path.exists()) == (1, "no match\n", False)
    found = CliRunner().invoke(app, search)
    assert (found.exit_code, found.stdout.splitlines()[-1]) == (0, f"timeline: {path}")
    assert "* FROM CLIP NAME: ride.mp4" in path.read_text()
