import av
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


def test_a_clip_of_a_held_picture_has_that_picture_and_the_sound(tmp_path):
    source = VideoFile(write_clip(tmp_path / "cam:10:30 %03d.mkv", [0, 1], sound=30))
    cut(source, 20, 22, tmp_path / "-take:%d.mp4")
    clip = VideoFile(tmp_path / "-take:%d.mp4")
    ((_, picture),) = clip.pictures([1], 200)
    assert (clip.duration, read_clock(picture)) == pytest.approx((2, 1), abs=0.15)
    with av.open(clip.path) as container:
        samples = sum(frame.samples for frame in container.decode(audio=0))
    assert samples / 48_000 == pytest.approx(2, abs=0.3)
