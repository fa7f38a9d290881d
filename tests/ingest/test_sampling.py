import numpy as np
import pytest
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.ingest.sampling import is_blank, sample
from reelgraph.ingest.video import VideoFile
from tests.clips import clock, footage, write_clip


def spans(path, count):
    return [(f.start, f.time, f.end) for f in sample(VideoFile(path), count)]


def test_frames_are_even_and_their_spans_tile_the_video(tmp_path):
    assert spans(write_clip(tmp_path / "a.mp4"), 3) == [(0, 1, 2), (2, 3, 4), (4, 5, 6)]


@pytest.mark.parametrize(("seconds", "frames"), [(6, 4), (20, 5), (600, 12)])
def test_the_default_count_follows_the_length(seconds, frames, tmp_path):
    path = write_clip(tmp_path / "a.mkv", range(seconds), draw=lambda time: clock(time % 6))
    assert len(spans(path, None)) == frames


def test_a_picture_is_sampled_once_however_many_are_asked_for(tmp_path):
    assert spans(write_clip(tmp_path / "one.mp4", [0]), 8) == [(0, 0, 0.1)]
    slides = spans(write_clip(tmp_path / "slides.mkv", [0, 1, 5]), 6)
    assert slides == [(0, 0, 0.85), (0.85, 1, 5.1)]


def test_samples_go_where_the_picture_is(tmp_path):
    path = write_clip(tmp_path / "a.mp4", draw=lambda time: clock(time) * (time >= 4))
    assert spans(path, 2) == [(4, 4.5, 5), (5, 5.5, 6)]


def test_a_brief_picture_in_a_black_video_is_found(tmp_path):
    path = write_clip(tmp_path / "a.mp4", draw=lambda time: clock(time) * (time == 1.2))
    assert spans(path, 4) == [(1.2, 1.2, 1.3)]


def test_a_blank_video_is_refused(tmp_path):
    path = write_clip(tmp_path / "white.mp4", draw=lambda time: clock(time) * 0 + 255)
    with pytest.raises(InputError, match=r"white\.mp4: every frame tried is blank"):
        spans(path, 4)


def test_flat_colour_is_blank_but_a_dark_scene_is_not():
    noise = np.random.default_rng(0).integers(0, 8, (64, 64, 3), np.uint8)
    assert is_blank(Image.fromarray(noise + np.array([0, 0, 200], np.uint8)))
    ((_, picture),) = VideoFile(footage("bikes.mp4")).pictures([5], 96)
    assert not is_blank(picture.point(lambda value: value // 6))
