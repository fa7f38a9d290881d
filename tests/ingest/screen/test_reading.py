"""The real text reader on drawn clips."""

from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from reelgraph.ingest.screen.paragraphs import screen_passages
from reelgraph.ingest.screen.reading import ScreenReading
from reelgraph.ingest.screen.slides import find_slides
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.shots import Survey
from reelgraph.models.footage import footage
from reelgraph.models.roles import Models
from reelgraph.settings import Settings
from tests.talks import slide, write_talk

BULLETS = ["Order XR-2000 by Friday", "Call Okonkwo about the lease", "Revenue grew in the north"]


class Counting:
    """The real reader, with a note of each line that it is asked to read."""

    def __init__(self):
        self.find, self.lines = self._real().find, 0

    @staticmethod
    @cache
    def _real():
        return Models(Settings.load()).text_reader

    def read(self, picture, lines):
        self.lines += len(lines)
        return self._real().read(picture, lines)


@pytest.fixture
def read(tmp_path):
    def run(pictures, seconds=None):
        if seconds:
            pictures = write_talk(tmp_path / "clip.mp4", None, pictures, seconds=seconds)
        video, run.reader = VideoFile(pictures), Counting()
        reading = ScreenReading(lambda: run.reader)
        Survey(video, onlooker=reading.glance)
        lines = reading.finish(video.duration)
        run.passages = screen_passages(lines)
        run.slides = [(each.start, each.end) for each in find_slides(lines)]
        return [(passage.start, passage.end, passage.text) for passage in run.passages]

    return run


def written(picture, text, at=(300, 620), **style):
    picture = picture.copy()
    ImageDraw.Draw(picture).text(at, text, font=ImageFont.load_default(36), **style)
    return picture


def test_a_slide_that_grows_repeats_nothing_and_each_line_is_read_once(read):
    assert read([(3 * n, slide("Next steps", BULLETS[:n])) for n in range(4)], 60) == [
        (3 * n, 60, text) for n, text in enumerate(["Next steps", *BULLETS])
    ]
    assert (read.reader.lines, read.slides) == (4, [(0, 60)])
    assert read.passages[0].box == pytest.approx((0.06, 0.09, 0.28, 0.18), abs=0.03)


def test_slides_that_differ_by_one_word_or_digit_are_told_apart(read):
    other = ["Order XR-2008 by Friday", BULLETS[1], "Revenue grew in the south"]
    found = read([(0, slide("Next steps", BULLETS)), (4, slide("Next steps", other))], 8)
    assert [(end, text) for start, end, text in found if start == 0] == [
        (8, "Next steps"),
        *zip((4, 8, 4), BULLETS, strict=True),
    ]
    assert [text for start, _, text in found if start == 4] == other[::2]
    assert read.slides == [(0, 4), (4, 8)]


def test_a_line_that_is_typed_or_briefly_hidden_is_one_passage(read):
    empty, command = Image.new("RGB", (1280, 720)), "print the monthly report"
    pictures = [(at, written(empty, command[: 5 + 7 * at])) for at in range(4)]
    assert read([*pictures, (6, empty), (7, pictures[-1][1])], 10) == [(0, 10, command)]


def test_subtitles_over_moving_pictures_are_read_whole_and_are_no_slides(read):
    texts = ["We never left the city,\nand nobody asked why", "Then the rain came"]
    style = {"fill": "white", "stroke_width": 2, "stroke_fill": "black"}
    pictures = VideoFile(footage("bigbuckbunny.mp4")).pictures(np.arange(0, 5, 0.25), 1280)
    shown = [(at / 4, written(p, texts[at >= 12], **style)) for at, (_, p) in enumerate(pictures)]
    assert read(shown, 5) == [(0, 3, texts[0].replace("\n", " ")), (3, 5, texts[1])]
    assert read.slides == []


def test_a_slide_under_a_shaking_camera_is_read_once(read):
    shifts = np.random.default_rng(0).integers(-9, 9, (48, 2)).tolist()
    sheet = slide("Next steps", BULLETS)
    shaken = [
        (at / 4, sheet.rotate(0, translate=s, fillcolor="white")) for at, s in enumerate(shifts)
    ]
    found = read(shaken, 12)
    assert sorted(text for *_, text in found) == sorted(["Next steps", *BULLETS])
    assert all(start <= 1 and end >= 9 for start, end, _ in found)


def test_a_clock_is_not_read_at_every_tick(read):
    empty = Image.new("RGB", (1280, 720))
    found = read([(at, written(empty, f"Gate 2 10:15:{at:02}")) for at in range(30)], 30)
    assert len(found) == read.reader.lines == 3
    assert read.slides == []


@pytest.mark.parametrize("size", [12, 260])
def test_letters_may_be_tiny_or_huge(read, size):
    assert read([(0, slide("", ["The End"], size=size))], 2) == [(0, 2, "The End")]


def test_a_photograph_is_read_and_footage_without_text_gives_none(read, tmp_path):
    slide("Wet paint").save(tmp_path / "sign.png")
    assert [text for *_, text in read(tmp_path / "sign.png")] == ["Wet paint"]
    assert read(footage("bikes.mp4")) == read(footage("carphone_pristine.mp4")) == []


def test_a_picture_that_stands_is_soon_left_alone_until_a_letter_changes(read, monkeypatch):
    inspected, real = [], ScreenReading._inspect
    monkeypatch.setattr(
        ScreenReading,
        "_inspect",
        lambda own, now, *more: inspected.append(now) or real(own, now, *more),
    )
    pictures = [(0, slide("Rooms", ["Meet in room 18"])), (20, slide("Rooms", ["Meet in room 13"]))]
    assert read(pictures, 40)[-2:] == [(0, 20, "Meet in room 18"), (20, 40, "Meet in room 13")]
    assert len(inspected) <= 12


def test_a_crisp_thing_that_is_no_text_is_soon_taken_for_a_photograph(read, monkeypatch):
    looks, real = [], ScreenReading._look
    monkeypatch.setattr(
        ScreenReading, "_look", lambda *given: looks.append(given[-1]) or real(*given)
    )
    wall = Image.linear_gradient("L").resize((640, 360)).convert("RGB")

    def fence(left):
        picture = wall.copy()
        for bar in range(left, left + 60, 12):
            ImageDraw.Draw(picture).rectangle((bar, 200, bar + 5, 340), "black")
        return picture

    pictures = [(at, fence(67 * at)) for at in range(8)]
    pictures.append((8, written(wall, "Closed on Monday", (100, 280), fill="black")))
    assert [text for *_, text in read(pictures, 20)] == ["Closed on Monday"]
    assert sum(looks) == 2
