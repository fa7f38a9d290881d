"""Sound as it really comes, on the pictures' clock. A beep at two seconds marks the time."""

from fractions import Fraction

import av
import numpy as np
import pytest
from av.stream import Disposition

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sound import Sound, mono
from tests.talks import BLACK, RATE, write_talk

NOW = np.arange(4 * RATE) / RATE


def beep(at):
    return (0.5 * np.sin(2 * np.pi * 440 * NOW) * (np.abs(NOW - at - 0.25) < 0.25)).astype("f4")


def beeps(path):
    """When the first begins and the last ends."""
    video = VideoFile(path)
    sound = Sound(video, 16_000)
    loud = np.flatnonzero(np.abs(mono(np.hstack([*sound.between(0, video.duration)]))) > 0.1)
    assert not sound.damaged
    return pytest.approx((loud[0] / 16_000, loud[-1] / 16_000), abs=0.08)


@pytest.mark.parametrize(
    ("layout", "channels", "rate"),
    [
        ("mono", [1], 8000),
        ("stereo", [0, 1], 44_100),
        ("stereo", [1, -1], 48_000),
        ("5.1", [0, 0, 1, 0, 0, 0], 48_000),
        ("7.1", [0, 0, 0, 0, 1, 0, 0, 0], 96_000),
    ],
)
def test_any_channel_at_any_rate_is_heard(layout, channels, rate, tmp_path):
    sound = np.outer(channels, beep(2)).astype("f4")
    assert beeps(write_talk(tmp_path / "a.mp4", sound, BLACK, layout=layout, rate=rate)) == (2, 2.5)


@pytest.mark.parametrize("suffix", ["mp4", "mkv", "ts"])
def test_sound_that_starts_late_is_late(suffix, tmp_path):
    assert beeps(write_talk(tmp_path / f"a.{suffix}", beep(0.5), BLACK, late=1.5)) == (2, 2.5)


def test_a_gap_in_the_sound_moves_nothing_after_it(tmp_path):
    whole = write_talk(tmp_path / "whole.mkv", beep(2), BLACK)
    with av.open(str(whole)) as source, av.open(str(tmp_path / "gap.mkv"), "w") as target:
        streams = {each: target.add_stream_from_template(each) for each in source.streams}
        for packet in (each for each in source.demux() if each.size):
            if not (packet.stream.type == "audio" and 0.5 < packet.pts * packet.time_base < 1.5):
                packet.stream = streams[packet.stream]
                target.mux(packet)
    assert beeps(tmp_path / "gap.mkv") == (2, 2.5)


def test_of_several_tracks_the_default_one_is_heard(tmp_path):
    with av.open(str(tmp_path / "two.mkv"), "w") as file:
        video = file.add_stream("libx264", 1, width=64, height=64)
        tracks = [file.add_stream("flac", RATE, layout="mono") for _ in range(2)]
        tracks[1].disposition = Disposition.default
        for track, time in zip(tracks, (1, 2), strict=True):
            frame = av.AudioFrame.from_ndarray(beep(time)[None], "fltp", "mono")
            frame.rate, frame.pts, frame.time_base = RATE, 0, Fraction(1, RATE)
            file.mux(track.encode(frame) + track.encode())
        file.mux(video.encode(av.VideoFrame.from_image(BLACK[0][1])) + video.encode())
    assert beeps(tmp_path / "two.mkv") == (2, 2.5)


def test_a_broadcast_may_change_its_channels_midway(tmp_path):
    first = write_talk(tmp_path / "1.ts", np.stack([beep(2)] * 2), BLACK, layout="stereo")
    second = write_talk(tmp_path / "2.ts", np.stack([beep(2)] * 6), BLACK, layout="5.1")
    (tmp_path / "both.ts").write_bytes(first.read_bytes() + second.read_bytes())
    assert beeps(tmp_path / "both.ts") == (2, 6.55)
