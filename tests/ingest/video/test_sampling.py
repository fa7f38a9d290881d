import numpy as np
import pytest
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.ingest.video.shots import is_blank
from reelgraph.models.footage import footage
from reelgraph.settings import Settings
from tests.clips import clock, place, write_clip


def frames(path, **settings):
    return sample(VideoFile(path), Settings(**settings)).frames


def spans(path, count=None, **settings):
    return [(f.start, f.time, f.end) for f in frames(path, frames=count, **settings)]


def test_frames_are_even_and_their_spans_tile_the_video(tmp_path):
    assert spans(write_clip(tmp_path / "a.mp4"), 3) == [(0, 1, 2), (2, 3, 4), (4, 5, 6)]


def test_every_shot_gets_a_frame_that_spans_just_it(tmp_path):
    cuts = (0.6, 7, 7.8, 20)
    path = write_clip(
        tmp_path / "a.mp4", np.arange(300) / 10, draw=lambda t: place(sum(t >= c for c in cuts))
    )
    found = frames(path)
    assert [f.end for f in found] == [*cuts, 30] == [*(f.start for f in found[1:]), 30]
    assert [f.shot for f in found] == [0, 1, 2, 3, 4]
    assert found[0].weight < 1 < found[1].weight < found[3].weight


def test_the_cuts_of_real_footage_are_found_and_its_motion_is_none():
    assert frames(footage("bikes.mp4"))[-1].shot >= 3
    assert {frame.shot for frame in frames(footage("carphone_pristine.mp4"))} == {0}


@pytest.mark.parametrize("lamp", [0.3, np.linspace(0.2, 0.6, 160)[:, None]], ids=["even", "a side"])
def test_a_light_switched_off_and_on_is_no_cut(lamp, tmp_path):
    video = VideoFile(footage("bikes.mp4"))
    one, other = (np.asarray(p.resize((160, 96))) for _, p in video.pictures([0.5, 4], 160))

    def draw(time):
        picture = one if time < 9 else other
        return (picture * lamp).astype(np.uint8) if 3 <= time < 6 or time >= 9 else picture

    found = frames(write_clip(tmp_path / "a.mp4", np.arange(120) / 10, draw=draw))
    assert [frame.shot for frame in found] == [int(frame.time >= 9) for frame in found]
    assert found[-1].shot == 1  # a cut to a darker picture is still a cut


def test_a_still_camera_costs_one_frame_and_a_brief_visitor_two_more(tmp_path):
    still = write_clip(tmp_path / "still.mkv", range(600), draw=lambda _: place(0))
    ((start, _, end),) = spans(still)
    assert (start, end) == (0, pytest.approx(600, abs=1))
    visited = write_clip(
        tmp_path / "a.mkv", range(600), draw=lambda t: place(0, 60 if t in (301, 302) else None)
    )
    before, visit, after = frames(visited)
    assert (visit.start, visit.end) == (301, 303)
    assert before.weight > 20 * visit.weight < after.weight


def test_a_count_an_interval_or_a_budget_overrides_the_content(tmp_path):
    path = write_clip(tmp_path / "a.mp4", np.arange(300) / 10, draw=lambda t: place(int(t // 2)))
    assert len(spans(path)) == 15
    assert len(spans(path, 4)) == 4
    assert [time for _, time, _ in spans(path, every=10)] == [5, 15, 25]
    assert len(spans(path, per_minute=10)) == 5
    assert spans(path, 3)[0] == (4, 5, 6)  # a frame stands for no other shot


def test_an_interval_that_makes_too_many_frames_is_refused(tmp_path):
    path = write_clip(tmp_path / "a.mkv", range(100), draw=lambda _: place(0))
    with pytest.raises(InputError, match="over the limit of 5,000"):
        spans(path, every=0.01)


def test_a_picture_is_sampled_once_however_many_are_asked_for(tmp_path):
    assert spans(write_clip(tmp_path / "one.mp4", [0]), 8) == [(0, 0, 0.1)]
    slides = spans(write_clip(tmp_path / "slides.mkv", [0, 1, 5]), 6)
    assert slides == [(0, 0, 0.85), (0.85, 1, 5.1)]


def test_samples_go_where_the_picture_is(tmp_path):
    path = write_clip(tmp_path / "a.mp4", draw=lambda time: clock(time) * (time >= 4))
    assert spans(path, 2) == [(4, 4.5, 5), (5, 5.5, 6)]


def test_a_brief_picture_in_a_black_video_is_found(tmp_path):
    path = write_clip(tmp_path / "a.mp4", draw=lambda time: clock(time) * (time == 1.2))
    assert spans(path, 4) == spans(path) == [(1.2, 1.2, 1.3)]


@pytest.mark.parametrize("count", [None, 4])
def test_a_blank_video_is_refused(count, tmp_path):
    path = write_clip(tmp_path / "white.mp4", draw=lambda time: clock(time) * 0 + 255)
    with pytest.raises(InputError, match=r"white\.mp4: every frame tried is blank"):
        spans(path, count)


def test_flat_colour_is_blank_but_a_dark_scene_is_not():
    noise = np.random.default_rng(0).integers(0, 8, (64, 64, 3), np.uint8)
    assert is_blank(Image.fromarray(noise + np.array([0, 0, 200], np.uint8)))
    ((_, picture),) = VideoFile(footage("bikes.mp4")).pictures([5], 96)
    assert not is_blank(picture.point(lambda value: value // 6))
