"""Where the detector is run, and the tracks and frames that come of it, on drawn figures.

The real detector knows no drawn figures, so one that finds their colours stands in for it here.
tests/operations/test_objects.py runs the real one on real footage.
"""

from dataclasses import replace

import numpy as np
import pytest

from reelgraph.ingest.objects import detection, following
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.results import silent
from reelgraph.scene.boxes import Detection
from reelgraph.scene.paths import box_at
from reelgraph.settings import Settings
from tests.clips import write_clip

WIDTH, HEIGHT = 320, 180
RED, GREEN, BLUE = (250, 0, 0), (0, 250, 0), (0, 0, 250)


class FigureDetector:
    kinds = frozenset({"person"})

    def __init__(self):
        self.looks = 0

    def detect(self, pictures, side):
        self.looks += len(pictures)
        return [[*self._figures(np.asarray(picture, int))] for picture in pictures]

    def _figures(self, pixels):
        for colour in (RED, GREEN, BLUE):
            rows, columns = np.nonzero(np.abs(pixels - colour).max(axis=2) < 60)
            if len(rows) > 400:
                corners = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
                box = np.round(np.divide(corners, (WIDTH, HEIGHT) * 2), 4)
                yield Detection("person", 0.99, tuple(box.tolist()))


def walker(colour, start, end, backwards=False):
    def left(time):
        share = (time - start) / (end - start)
        return 0.9 * (1 - share if backwards else share) if 0 <= share <= 1 else None

    return colour, left


@pytest.fixture
def find(tmp_path):
    def run(seconds, *figures, pillar=False, **settings):
        def draw(time):
            pixels = np.full((HEIGHT, WIDTH, 3), 120, np.uint8)
            pixels[150:] = 70
            for colour, left in figures:
                if (share := left(time)) is not None:
                    pixels[60:140, round(share * WIDTH) :][:, :32] = colour
            if pillar:
                pixels[:, 130:190] = 200
            return pixels

        times = [tenth / 10 for tenth in range(10 * seconds)]
        video = VideoFile(write_clip(tmp_path / "clip.mp4", times, draw=draw))
        detector, chosen = FigureDetector(), sample(video, Settings(**settings))
        frames, tracks = detection.find_objects(video, chosen, detector, silent)
        shown = {each.track for frame in frames for each in frame.detections} - {None}
        assert shown == {*range(len(tracks))}
        assert all(frame.start <= frame.time <= frame.end for frame in frames)
        assert [frame.end for frame in frames[:-1]] == [frame.start for frame in frames[1:]]
        return frames, tracks, detector.looks

    return run


def test_where_nothing_moves_one_look_serves_for_the_whole_time(find):
    (frame,), (track,), looks = find(60, (RED, lambda time: 0.4))
    assert (looks, frame.still, track.times) == (1, True, (0, 59.9))
    assert (track.enters, track.leaves) == (False, False)
    assert find(60)[1:] == ([], 1)


def test_the_detector_runs_only_while_someone_is_there(find):
    _, (track,), looks = find(60, walker(RED, 20, 26))
    assert (track.start, track.end) == pytest.approx((20, 26), abs=0.5)
    assert (track.enters, track.leaves, track.fixed_camera) == (True, True, True)
    assert box_at(track.times, track.boxes, 23)[0] == pytest.approx(0.45, abs=0.02)
    assert len(track.times) <= 3
    assert looks <= 25


def test_two_who_pass_each_other_behind_a_pillar_keep_their_tracks(find):
    _, tracks, _ = find(12, walker(RED, 1, 11), walker(BLUE, 1, 11, backwards=True), pillar=True)
    assert sorted((round(t.boxes[0][0], 1), round(t.boxes[-1][0], 1)) for t in tracks) == [
        (0, 0.9),
        (0.9, 0),
    ]


def test_a_long_shot_is_followed_in_parts_with_the_same_result(find, monkeypatch):
    figures = walker(RED, 1, 11), walker(BLUE, 3, 12, backwards=True)
    whole = [(track.start, track.end) for track in find(14, *figures)[1]]
    monkeypatch.setattr(following, "_LOOKS_AT_ONCE", 7)
    assert [(track.start, track.end) for track in find(14, *figures)[1]] == whole
    assert len(whole) == 2


def test_one_who_passes_between_two_frames_earns_a_frame_unless_their_number_is_set(find):
    def pacing(time):
        return 0.3 + 0.05 * abs(time % 8 - 4)

    figures = (GREEN, pacing), (RED, lambda time: 0.8 if 6.6 <= time <= 9.4 else None)
    planned = [frame.time for frame in find(16, figures[0])[0]]
    frames, tracks, _ = find(16, *figures)
    (earned,) = [frame.time for frame in frames if frame.time not in planned]
    assert (len(tracks), 6.6 <= earned <= 9.4) == (2, True)
    assert sum(frame.weight for frame in frames) == pytest.approx(4, abs=0.05)
    frames, tracks, _ = find(16, *figures, frames=4)
    assert (len(frames), len(tracks)) == (4, 1)


def test_near_the_limits_frames_and_detections_thin_out_and_nothing_is_refused(find, monkeypatch):
    figures = walker(RED, 1, 5), walker(BLUE, 4, 9), walker(GREEN, 8, 15), walker(RED, 12, 16)
    monkeypatch.setattr("reelgraph.ingest.video.sampling.MAX_FRAMES", 2)
    monkeypatch.setattr(detection, "MOST_DETECTIONS", 2)
    frames, tracks, _ = find(16, *figures)
    assert ([len(frame.detections) for frame in frames], len(tracks)) == ([1, 1], 2)


@pytest.mark.parametrize("speaker", [False, True])
def test_slides_of_bare_text_get_one_look_unless_a_speaker_is_found(tmp_path, speaker):
    def draw(time):
        pixels = np.full((HEIGHT, WIDTH, 3), 230, np.uint8)
        pixels[20 : 30 + 12 * int(time // 3), 20:200] = 150
        pixels[140:, 290:] = RED if speaker else 230
        return pixels

    video, detector = (
        VideoFile(write_clip(tmp_path / "a.mp4", range(16), draw=draw)),
        FigureDetector(),
    )
    chosen = sample(video, Settings())
    chosen = chosen._replace(frames=[replace(frame, only_text=True) for frame in chosen.frames])
    frames, tracks = detection.find_objects(video, chosen, detector, silent)
    assert len(frames) > 1
    assert (len(tracks), detector.looks > 1) == (speaker, speaker)
    assert {frame.only_text for frame in frames} == {not speaker}
