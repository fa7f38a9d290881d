import pytest

from reelgraph.ingest.video.clips import cut
from reelgraph.ingest.video.file import VideoFile
from tests.clips import read_clock, write_clip


def test_a_clip_begins_at_its_time_and_not_at_a_keyframe(tmp_path):
    source = VideoFile(write_clip(tmp_path / "late.ts", offset=100))
    cut(source, 2.6, 4.1, tmp_path / "cut.mp4")
    clip = VideoFile(tmp_path / "cut.mp4")
    shown = [read_clock(picture) for _, picture in clip.pictures([0, 1.4], 200)]
    assert (clip.duration, shown) == (1.5, pytest.approx([2.6, 4], abs=0.15))
    assert sorted(file.name for file in tmp_path.iterdir()) == ["cut.mp4", "late.ts"]
