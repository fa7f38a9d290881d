"""Timelines of real files, read back and also held to figures that were worked out on paper."""
# ruff: noqa: E501

import json
from fractions import Fraction
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree

import av
import numpy as np
import opentimelineio as otio
import pytest
from PIL import Image

from reelgraph import results
from reelgraph.errors import InputError
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.media import Media
from reelgraph.operations.editing.spans import Span
from reelgraph.operations.editing.timeline_file import write_timeline
from tests.clips import place, write_clip

FILM, NTSC, FAST_NTSC = (Fraction(rate, 1001) for rate in (24000, 30000, 60000))


def record(path, rate, timecode=None, *, sound=None, late=0, times=None):
    """Four seconds from a camera. `sound` is a layout, and `late` delays the pictures."""
    tick = Fraction(1, 600) if times else 1 / Fraction(rate)
    with av.open(str(path), "w") as container:
        stream = container.add_stream("mpeg2video" if path.suffix == ".mxf" else "libx264", rate)
        stream.width, stream.height, stream.codec_context.time_base = 64, 48, tick
        if timecode:
            container.metadata["timecode"] = timecode
        if sound:
            track = container.add_stream("aac", 8000, layout=sound)
            silence = np.zeros((track.channels, 32000), np.float32)
            samples = av.AudioFrame.from_ndarray(silence, format="fltp", layout=sound)
            samples.rate, samples.pts = 8000, 0
            container.mux(track.encode(samples) + track.encode())
        for stamp in times or range(round(4 * rate)):
            frame = av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8), "rgb24")
            frame.pts, frame.time_base = stamp + round(late / tick), tick
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def span(path, start, end, note="", still=False):
    file = VideoFile(path) if path.exists() else None
    size = {"width": file and file.width, "height": file and file.height}
    facts = {"duration": file.duration if file else 9, "version": 1, "still": still}
    video = results.Video(video=str(path), name=path.name, path=str(path), **facts, **size)
    return Span(video, file, start, end, note)


@pytest.fixture
def write(tmp_path):
    return lambda suffix, *spans: write_timeline(spans, tmp_path / f"cut.{suffix}")


def events(edl):
    """Each event's channels and timecodes, and the lines that say how to count them."""
    lines = edl.read_text().splitlines()
    return [
        line if line[0] == "F" else " ".join([line.split()[2], *line.split()[4:]])
        for line in lines
        if line[:1].isdigit() or line.startswith("FCM")
    ]


def numbers(xml, kind="video"):
    items = ElementTree.parse(xml).iterfind(f".//sequence/media/{kind}/track/clipitem")
    return [tuple(int(each.findtext(t)) for t in ("in", "out", "start", "end")) for each in items]


def ranges(path, **options):
    clips = otio.adapters.read_from_file(str(path), **options).video_tracks()[0].find_clips()
    return [(clip.source_range.start_time.value, clip.duration().value) for clip in clips]


@pytest.mark.parametrize(
    ("name", "rate", "timecode", "start", "first", "frames", "event"),
    [
        # Frame 1800 - 10 + 29 is in the second minute, which lacks the numbers ;00 and ;01.
        ("a.mov", NTSC, "00:00:59;20", 1790, 29, 61, "00:01:00;21 00:01:02;22 01:00:00;00 01:00:02;01"),
        # Ten hours drop 1080 numbers, and the tenth minute drops none.
        ("a.mp4", NTSC, "10:09:59;20", 1096892, 29, 61, "10:10:00;19 10:10:02;20 01:00:00;00 01:00:02;01"),
        ("a.mov", NTSC, "10:00:59:20", 1081790, 29, 61, "10:01:00:19 10:01:02:20 01:00:00:00 01:00:02:01"),
        ("a.mkv", FAST_NTSC, "01:00:59;40", 219364, 59, 121, "01:01:00;43 01:01:02;44 01:00:00;00 01:00:02;01"),
        ("a.mkv", FILM, "10:00:00:05", 864005, 24, 48, "10:00:01:05 10:00:03:05 01:00:00:00 01:00:02:00"),
        ("a.mxf", 25, "10:00:00:05", 900005, 25, 50, "10:00:01:05 10:00:03:05 01:00:00:00 01:00:02:00"),
        ("a.mp4", 50, None, 0, 50, 100, "00:00:01:00 00:00:03:00 01:00:00:00 01:00:02:00"),
    ],
)  # fmt: skip
def test_rate_and_timecode(tmp_path, write, name, rate, timecode, start, first, frames, event):
    moment, drop = span(record(tmp_path / name, rate, timecode), 1, 3), ";" in event
    edl, xml, own = (write(suffix, moment) for suffix in ("edl", "xml", "otio"))
    assert events(edl) == ["FCM: DROP FRAME" if drop else "FCM: NON-DROP FRAME", f"V {event}"]
    assert numbers(xml) == [(first, first + frames, 0, frames)]
    root = ElementTree.parse(xml)
    stated = ("string", "frame", "displayformat", "rate/timebase", "rate/ntsc")
    form = ["DF" if drop else "NDF", str(round(rate)), "TRUE" if rate % 1 else "FALSE"]
    file, sequence = (
        [root.findtext(f".//{holder}/timecode/{tag}") for tag in stated]
        for holder in ("file", "sequence")
    )
    assert file == [timecode or "00:00:00:00", str(start), *form]
    assert (sequence[0], sequence[2:]) == (event.split()[2], form)
    (clip,) = json.loads(own.read_text())["tracks"]["children"][0]["children"]
    begins = clip["source_range"]["start_time"]
    assert (begins["value"], begins["rate"]) == (start + first, float(rate))
    read_back = [ranges(own), ranges(xml), ranges(edl, rate=float(rate))]
    assert read_back == [[(start + first, frames)]] * 3


def test_mixed_rates_keep_each_files_timecode_and_sound(tmp_path, write, caplog):
    pal = record(tmp_path / "pal.mov", 25, "10:00:00:00", sound="stereo")
    film = record(tmp_path / "film.mov", FILM, "20:00:00:12")
    drop = record(tmp_path / "drop.mov", NTSC, "05:00:00;00", sound="mono")
    slow = record(tmp_path / "slow.mov", 120, "02:00:00:60")
    moments = [span(path, 1, 3) for path in (film, pal, drop, pal, slow)]

    assert ranges(write("otio", *moments)) == [
        (1728036, 48), (900025, 50), (539489, 61), (900025, 50), (864180, 240)
    ]  # fmt: skip
    _, sound = otio.adapters.read_from_file(str(tmp_path / "cut.otio")).tracks
    assert [each.name for each in sound] == ["", "pal.mov", "drop.mov", "pal.mov", ""]

    xml = write("xml", *moments)
    shown = [(26, 75, 0, 49), (25, 75, 49, 99), (25, 75, 99, 149), (25, 75, 149, 199)]
    assert numbers(xml) == [*shown, (25, 75, 199, 249)]
    assert numbers(xml, "audio") == [*shown[1:], shown[1], shown[3]]
    root = ElementTree.parse(xml)
    items = {item.get("id"): item for item in root.iter("clipitem")}
    assert {tuple(e.text for e in i.findall("rate/timebase")) for i in items.values()} == {("25",)}
    assert [each.text for each in root.iterfind(".//file/timecode/string")] == [
        "20:00:00:12", "10:00:00:00", "05:00:00;00", "02:00:00:30"
    ]  # fmt: skip
    second = root.find(".//sequence/media/video/track/clipitem[2]")
    linked = [items[each.text] for each in second.iterfind("link/linkclipref")]
    assert [(i.findtext("start"), i.findtext("sourcetrack/trackindex")) for i in linked] == [
        ("49", None), ("49", "1"), ("49", "2")
    ]  # fmt: skip
    assert (second.findtext("duration"), root.findtext(".//format//width")) == ("100", "64")
    assert len(otio.adapters.read_from_file(str(xml)).find_clips()) == 10
    assert not caplog.text

    edl = write("edl", *moments)
    assert events(edl) == [
        "FCM: NON-DROP FRAME",
        "V 20:00:01:12 20:00:03:11 01:00:00:00 01:00:01:24",
        "AA/V 10:00:01:00 10:00:03:00 01:00:01:24 01:00:03:24",
        "B 05:00:00:24 05:00:02:24 01:00:03:24 01:00:05:24",
        "AA/V 10:00:01:00 10:00:03:00 01:00:05:24 01:00:07:24",
        "V 02:00:01:12 02:00:03:12 01:00:07:24 01:00:09:24",
    ]
    assert "* SOURCE AT 29.97 FPS: 05:00:00;29 05:00:03;00" in edl.read_text()
    assert "An EDL has one rate, here 25, and film.mov has another" in caplog.text
    read_back = otio.adapters.read_from_file(str(edl), rate=25)
    assert [len(track.find_clips()) for track in read_back.tracks] == [5, 3, 2]


def test_an_edl_says_where_drop_frame_begins_and_ends(tmp_path, write):
    drop = span(record(tmp_path / "drop.mov", NTSC, "02:00:00;00"), 0, 1.001)
    plain = span(record(tmp_path / "plain.mov", NTSC, "02:00:00:00"), 0, 1.001)
    assert events(write("edl", drop, plain, drop)) == [
        "FCM: DROP FRAME",
        "V 02:00:00;00 02:00:01;00 01:00:00;00 01:00:01;00",
        "FCM: NON-DROP FRAME",
        "V 02:00:00:00 02:00:01:00 01:00:01;00 01:00:02;00",
        "FCM: DROP FRAME",
        "V 02:00:00;00 02:00:01;00 01:00:02;00 01:00:03;00",
    ]


def test_a_file_begins_with_its_first_picture_or_sound(tmp_path, write):
    broadcast = record(tmp_path / "a.ts", 25, late=100)
    after_sound = record(tmp_path / "b.mov", 25, "10:00:00:00", sound="mono", late=1)
    padded = record(tmp_path / "c.mkv", 25, sound="mono")
    moments = [span(path, 1, 2) for path in (broadcast, after_sound, padded)]
    assert ranges(write("otio", *moments)) == [(25, 25), (900050, 25), (25, 25)]


def test_uneven_and_unusual_rates_are_counted_by_time(tmp_path, write):
    uneven = [20 * at + 5 * (at % 3 == 1) for at in range(120)]
    phone = span(record(tmp_path / "phone.mp4", 30, times=uneven), 2, 3)
    assert phone.file.rate > 60
    pictures = [Image.fromarray(place(at)) for at in range(20)]
    pictures[0].save(tmp_path / "a.webp", save_all=True, append_images=pictures[1:], duration=200)
    moments = [phone, span(write_clip(tmp_path / "ten.mp4"), 2, 3), span(tmp_path / "a.webp", 2, 3)]
    assert ranges(write("otio", *moments)) == [(60, 30), (20, 10), (10, 5)]
    assert ranges(write("xml", *moments)) == [(60, 30)] * 3
    assert ranges(write("edl", *moments), rate=30) == [(60, 30)] * 3


def test_a_timecode_that_does_not_fit_is_reported(tmp_path, caplog):
    for at, timecode in enumerate(("soon", "01:00:00:25", "24:00:00:00")):
        assert Media.of(VideoFile(record(tmp_path / f"{at}.mkv", 25, timecode))).start == 0
        assert f"its timecode {timecode!r} cannot be used at 25 frames" in caplog.text


def test_a_still_is_held_and_a_lost_file_is_offline(tmp_path, write, caplog):
    Image.fromarray(place(1)).save(photo := tmp_path / "photo.jpg")
    moments = [span(photo, 0, 0.04, still=True), span(tmp_path / "lost.mov", 2, 2)]
    for suffix, options in (("otio", {}), ("xml", {}), ("edl", {"rate": 25})):
        path = write(suffix, *moments)
        assert ranges(path, **options) == [(0, 125), (50, 1)]
        still, lost = otio.adapters.read_from_file(str(path), **options).find_clips()
        assert still.media_reference.target_url == f"file://{photo}"
        assert (lost.name, lost.media_reference.is_missing_reference) == ("lost.mov", True)
    assert "lost.mov has no file, so it is offline" in caplog.text


def test_names_and_notes_stay_text(tmp_path):
    path = record(tmp_path / "été  & <b>#1 100%25?\n002 AX V C.mov", 25)
    moment = span(path, 1, 2, "]]> &amp; \0\uffff\r\n003\u2028* FROM CLIP: x")
    for suffix, options in (("otio", {}), ("xml", {}), ("edl", {"rate": 25})):
        written = write_timeline([moment], tmp_path / f"a\n1 & b.{suffix}")
        timeline = otio.adapters.read_from_file(str(written), **options)
        (clip,) = timeline.find_clips()
        assert (timeline.name, clip.name) == ("a 1 & b", path.name.replace("\n", " "))
        assert unquote(urlparse(clip.media_reference.target_url).path) == str(path)
        notes = clip.metadata["cmx_3600"]["comments"] if options else [clip.markers[0].name]
        assert notes[0].endswith("]]> &amp;     003 * FROM CLIP: x")


def test_an_edl_that_would_overflow_is_refused_and_the_earlier_one_kept(tmp_path, write):
    moment = span(tmp_path / "lost.mov", 0, 1)
    earlier = write("edl", *[moment] * 999).read_text()
    assert "\n999  AX " in earlier
    for moments in ([moment] * 1000, [span(tmp_path / "lost.mov", 0, 23 * 3600)]):
        with pytest.raises(InputError, match="at most 999 moments and 23 hours"):
            write("edl", *moments)
    assert [file.read_text() for file in tmp_path.iterdir()] == [earlier]
