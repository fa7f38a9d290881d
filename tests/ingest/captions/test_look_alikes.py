"""Frames that take an earlier frame's caption."""

from dataclasses import replace

import av
import numpy as np
import pytest

from reelgraph import Library
from reelgraph.ingest.captions.look_alikes import with_look_alikes
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import Frame
from tests.clips import write_clip
from tests.mock_server import chat

CAR = Detection("car", 0.99, (0.2, 0.1, 0.6, 0.9), track=0)
FIRST = Frame(1, 0, 2, "", detections=(CAR,))
SECOND = replace(FIRST, time=3, start=2, end=4)


def sources(frames, angles):
    pictures = np.array([(np.cos(angle), np.sin(angle)) for angle in angles])
    return [frame.caption_from for frame in with_look_alikes(frames, pictures)]


@pytest.mark.parametrize(
    ("change", "spared"),
    [
        ({}, True),
        ({"shot": 2, "detections": (replace(CAR, track=5),)}, True),
        ({"detections": (CAR, Detection("cup", 0.6, (0, 0, 0.1, 0.1)))}, True),
        ({"detections": (CAR, Detection("cup", 0.95, (0, 0, 0.1, 0.1)))}, False),
        ({"detections": (replace(CAR, track=1),)}, False),
        ({"detections": (replace(CAR, box=(0.2, 0.6, 0.6, 0.9)),)}, False),
        ({"detections": ()}, False),
        ({"slide": 1}, False),
    ],
)
def test_anything_new_earns_a_caption(change, spared):
    assert sources([FIRST, replace(SECOND, **change)], [0, 0.1]) == [None, 1 if spared else None]


@pytest.mark.parametrize(("shot", "source"), [(0, None), (2, 1)])
def test_a_person_who_moves_within_a_shot_may_be_doing_something_else(shot, source):
    first = replace(FIRST, shot=0, detections=(replace(CAR, kind="person"),))
    assert sources([first, replace(first, time=3, shot=shot)], [0, 0.1]) == [None, source]


def test_a_frame_is_held_against_those_that_were_captioned_so_that_drift_adds_up():
    frames = [replace(FIRST, time=time) for time in range(5)]
    assert sources(frames, [0, 0.25, 0.5, 0.3, 0.1]) == [None, 0, None, 2, 0]


@pytest.fixture
def interview(tmp_path):
    """A man in a car, a street, and the man again."""
    man, street = (
        [f.reformat(176, 144, "rgb24").to_ndarray() for f in av.open(str(file)).decode(video=0)]
        for file in map(footage, ("carphone_pristine.mp4", "bikes.mp4"))
    )
    shown = [*man[0:4:2], *street[0:2], *man[1:5:2], *street[100:102]]
    return write_clip(tmp_path / "a.mp4", [*range(8)], draw=shown.__getitem__)


def test_a_shot_that_comes_back_is_captioned_once_and_decoded_once(
    remote, server, interview, monkeypatch
):
    passes, real = [], VideoFile._decode
    monkeypatch.setattr(
        VideoFile, "_decode", lambda own, times: passes.append(len(times)) or real(own, times)
    )
    texts = ["A man is eating in a car.", "A street.", "A bicycle."]
    server.script += map(chat, texts)
    settings = remote | {"image_encoder": None, "extract": "captions,objects,screen"}
    with Library(**settings) as library:
        assert library.ingest(interview)[0].error is None
        frames = library.show(interview).frames
        assert [frame.caption for frame in frames] == [*texts[:2], texts[0], texts[2]]
        assert [frame.caption_from for frame in frames] == [None, None, frames[0].time, None]
        assert len([count for count in passes if count > 1]) == 1
        seen = [f for each in library.audit(interview) if each.name == "man" for f in each.frames]
        assert [frame.caption_from for frame in seen] == [None, frames[0].time]

    server.script += [chat("A man.")] * 4
    with Library(**settings, prompt="Who is there?") as library:
        library.ingest(interview)
        assert [frame.caption for frame in library.show(interview).frames] == ["A man."] * 4
