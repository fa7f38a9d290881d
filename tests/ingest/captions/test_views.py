"""What the captioner is shown and asked."""

import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageDraw

from reelgraph import Library
from reelgraph.ingest.captions.views import View, windows
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import Frame
from reelgraph.settings import Settings
from tests.clips import write_clip
from tests.test_end_to_end import PEOPLE

MAN = (Detection("person", 0.99, (0, 0, 1, 1), 0),)


def frames(count, gap=2, **more):
    return [Frame(t * gap, t * gap, (t + 1) * gap, "", **more) for t in range(count)]


def contexts(shown, **settings):
    views = [view for window in windows(shown, Settings(**settings)) for view in window]
    assert [view.time for view in views] == [frame.time for frame in shown]
    return {view.time: view.context for view in views if view.context}


def test_the_middle_frame_of_each_window_is_shown_with_the_others():
    assert contexts(frames(4)) == {4: (0, 2, 6)}
    assert contexts(frames(5)) == {2: (0,), 6: (4, 8)}
    assert contexts(frames(4), frames_together=2) == {2: (0,), 6: (4,)}


@pytest.mark.parametrize(
    "change", [{"shot": 1}, {"time": 9}, {"start": 3}, {"detections": ()}], ids=str
)
def test_a_window_ends_at_a_cut_a_gap_or_where_people_leave(change):
    first, second = frames(2, detections=MAN)
    assert contexts([first, second]) == {2: (0,)}
    assert contexts([first, replace(second, **change)]) == {}


def test_frames_go_alone_where_nothing_moves_and_to_other_captioners():
    assert contexts(frames(4, still=True)) == {}
    assert contexts(frames(4), captioner="another") == {}
    assert contexts(frames(4), captioner_url="http://localhost/v1") == {}


def test_only_the_default_prompt_gives_way_and_only_where_the_detector_found_nobody():
    faint = (Detection("person", 0.2, (0, 0, 1, 1)),)
    views = [View.of(Frame(0, 0, 1, "", detections=d)) for d in (MAN, None, (), faint)]
    assert ["happening" in v.prompt(Settings()) for v in views] == [True, True, False, False]
    assert {view.prompt(Settings(prompt="Say.")) for view in views} == {"Say."}


def test_an_endpoint_can_be_shown_several_frames_and_the_audit_tells_which(
    remote, server, tmp_path
):
    with Library(**remote, frames_together=4) as library:
        library.ingest(clip := write_clip(tmp_path / "clip.mp4"))
        assert [str(each).count("data:image/jpeg") for each in server.requests] == [1, 1, 4, 1]
        times = [frame.time for frame in library.show(clip).frames]
        shown = [frame.context for frame in library.audit(clip)[0].frames]
        assert shown == [[], [], [*times[:2], times[3]], []]
    with Library(**remote, frames_together=4, threshold=0.9) as library:
        library.ingest(clip, frames=4)
        assert len(server.requests) == 4
        assert [frame.context for frame in library.show(clip).frames] == shown


def test_a_slide_is_described_as_what_it_is(library, tmp_path):
    slide = Image.new("RGB", (640, 360), "white")
    text = "How to learn\n\n- Sleep well\n- Test yourself\n- Take breaks"
    ImageDraw.Draw(slide).text((60, 40), text, "black", font_size=40)
    clip = write_clip(tmp_path / "slide.mp4", draw=lambda _: np.array(slide))
    said = [library.caption(clip).text, library.caption(clip, paragraph=True).text]
    (frame,) = library.show(clip).frames
    for text in (*said, frame.caption):
        assert not re.search(PEOPLE, text)
        assert re.search(r"\b(slide|screen|text|list|page|sign|whiteboard)\b", text)
