"""Pictures that are not decoded, drawn or decoded again, with the same results as if they were."""

import os

import av
import numpy as np
import pytest

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.kept import PICTURE_SIDE, KeptPictures
from reelgraph.ingest.video.shots import Survey
from reelgraph.models.footage import footage
from tests.clips import place, tuned, write_clip


@pytest.fixture
def decoded(monkeypatch):
    """The times of the pictures that come out of the decoder."""
    times, real = [], VideoFile._decoded

    def counting(*arguments):
        frames = real(*arguments)
        times.extend(frame.time for frame in frames)
        return frames

    monkeypatch.setattr(VideoFile, "_decoded", counting)
    return times


def noisy(pixels, time):
    noise = np.random.default_rng(round(time * 10)).normal(0, 3, (*pixels.shape[:2], 1))
    return (pixels + noise).clip(0, 255).astype(np.uint8)


def changes(tmp_path, draw):
    video = VideoFile(write_clip(tmp_path / "a.mp4", draw=draw, tune=tuned(crf="10")))
    drawings = video.drawings([at / 10 for at in range(60)], compare=True)
    return [each.time for each in drawings if not each.unchanged]


@pytest.mark.parametrize("threads", ["1", "4"])
def test_unwanted_pictures_are_skipped_and_the_wanted_are_exact(decoded, monkeypatch, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", threads)
    with av.open(str(footage("bikes.mp4"))) as file:
        every = [frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)]
    video, wanted = VideoFile(footage("bikes.mp4")), range(0, len(every), 7)
    decoded.clear()
    pictures = video.pictures([float((at + 0.5) / video.rate) for at in wanted], 2000)
    for at, (time, picture) in zip(wanted, pictures, strict=True):
        assert time == pytest.approx(at / video.rate, abs=0.001)
        assert np.array_equal(picture, every[at])
    assert len(decoded) < 0.8 * len(every)


def test_noise_is_no_change_but_one_stroke_for_one_picture_is(tmp_path):
    def draw(time):
        pixels = place(1)
        pixels[40:50, 70:72] = 255 if time == 3.3 else pixels[40, 70]
        return noisy(pixels, time)

    assert changes(tmp_path, draw) == [0, 3.3, 3.4]


def test_a_slow_change_adds_up(tmp_path):
    assert len(changes(tmp_path, lambda time: place(1) + round(5 * time))) >= 8


def test_a_change_of_colour_alone_is_one(tmp_path):
    red, green = (np.full((96, 160, 3), each, np.uint8) for each in ((255, 0, 0), (0, 130, 0)))
    assert changes(tmp_path, lambda time: red if time < 2 else green) == [0, 2]


def test_kept_pictures_are_not_decoded_again_and_are_the_same(tmp_path, decoded):
    video = VideoFile(write_clip(tmp_path / "a.mp4", draw=lambda time: place(int(time))))
    fresh = [*video.pictures([1, 2, 2.5, 4], PICTURE_SIDE)]
    video.kept = KeptPictures(tmp_path)
    Survey(video)
    video.kept = video.kept.only([1, 2, 4])
    decoded.clear()
    assert [*video.pictures([1, 2, 4], PICTURE_SIDE)] == [fresh[0], fresh[1], fresh[3]]
    assert decoded == []
    assert [*video.pictures([1, 2, 2.5, 4], PICTURE_SIDE)] == fresh
    assert os.listdir(tmp_path) == ["a.mp4"]


def test_pictures_that_cannot_be_kept_are_decoded_again(tmp_path):
    video = VideoFile(write_clip(tmp_path / "a.mp4"))
    fresh = [*video.pictures([1, 2], PICTURE_SIDE)]
    video.kept = KeptPictures(tmp_path / "gone")
    Survey(video)
    assert [*video.pictures([1, 2], PICTURE_SIDE)] == fresh
