"""Recording from a camera on loopback. No database or model takes part."""

import logging
import os
import signal
from datetime import UTC, datetime, timedelta

import av
import psutil
import pytest
from PIL import Image

from reelgraph import InputError, SettingsError
from reelgraph.ingest.stream.address import Address, looks_like_address
from reelgraph.ingest.stream.recorder import Recorder
from reelgraph.ingest.stream.segment_files import start_of
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.recording_time import recorded_at
from reelgraph.ingest.video.sound import Sound
from tests.camera import KEY, Camera
from tests.clips import clock, read_clock, write_clip
from tests.serving import until


@pytest.fixture
def door(tmp_path, caplog, capfd):
    caplog.set_level(logging.INFO, "reelgraph")
    yield tmp_path / "door"
    said = "".join(
        [*map(logging.LogRecord.getMessage, caplog.get_records("call")), *capfd.readouterr()]
    )
    said += str([(file, file.read_bytes()) for file in tmp_path.glob("door/*")])
    assert "s3cr" not in said
    assert KEY not in said


def segments(folder):
    return sorted(folder.glob("door-*"))


def pictures(file):
    with av.open(str(file)) as container:
        return sum(1 for _ in container.decode(video=0))


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_stream_that_is_cut_off_and_comes_back_loses_no_picture(door, caplog, scheme):
    began = datetime.now(UTC) - timedelta(seconds=1)
    with Camera(seconds=8) as camera, Recorder(Address.parse(camera.url(scheme)), door, 3):
        for connections in (1, 2):
            camera.on = True
            until(lambda n=connections: len(segments(door)) == 3 * n - 1)
            camera.cut_off()
            until(lambda n=connections: len(segments(door)) == 3 * n)
        until(lambda: caplog.text.count("Not recording 127.0.0.1") >= 2)
    files = segments(door)
    assert [pictures(file) for file in files] == [30, 30, 20] * 2
    assert len({file.read_bytes() for file in files}) == len(files)
    assert caplog.text.count("Recording 127.0.0.1") == 2
    for file in files:
        assert began <= start_of(file) <= datetime.now(UTC)
        assert datetime.fromisoformat(recorded_at(file)) == start_of(file).replace(microsecond=0)
    second = VideoFile(files[1])
    ((_, picture),) = second.pictures([1], 160)
    assert (second.duration, second.partial) == (pytest.approx(3, abs=0.11), False)
    assert read_clock(picture) == pytest.approx(4, abs=0.15)
    assert second.has_sound == (scheme == "rtsp")
    if second.has_sound:
        assert max(abs(piece).max() for piece in Sound(second, 8000).between(1, 2)) > 0.1


def test_a_jump_of_the_cameras_clock_makes_no_gap(door):
    with Camera(seconds=9) as camera, Recorder(Address.parse(camera.url()), door, 60):
        camera.jump_at = 7
        until(lambda: camera.served)
        camera.cut_off()
        (file,) = until(lambda: segments(door))
    assert (pictures(file), VideoFile(file).duration) == (90, pytest.approx(9, abs=0.11))


def test_mjpeg_is_timed_by_its_arrival_and_a_stop_finishes_the_segment(door):
    with Camera(60) as camera, Recorder(Address.parse(camera.url(path="mjpeg")), door, 1):
        until(lambda: segments(door))
    first, *rest = segments(door)
    assert pictures(first) < 25  # which is what FFmpeg takes a second to hold
    assert all(map(pictures, rest))
    assert [file.name for file in door.glob(".*")] == [".lock"]


def test_what_a_killed_process_had_written_is_kept(door, caplog):
    with Camera(seconds=9) as camera, Recorder(Address.parse(camera.url()), door, 60):
        until(lambda: any(file.read_bytes().count(b"moof") >= 7 for file in door.glob(".door-*")))
        (child,) = (
            c for c in psutil.Process().children() if "stream.connection" in c.cmdline()[-1]
        )
        camera.on = False
        os.kill(child.pid, signal.SIGKILL)
        (file,) = until(lambda: segments(door))
        until(lambda: "the recording process died" in caplog.text)
    assert pictures(file) >= 60
    assert recorded_at(file)


def refusal(url, folder):
    with Recorder(Address.parse(url), folder, 1) as recorder, pytest.raises(InputError) as caught:
        until(recorder.check)
    return str(caught.value)


@pytest.mark.parametrize("scheme", ["http", "rtsp"])
def test_a_wrong_password_is_not_tried_again(door, scheme):
    with Camera() as camera:
        assert refusal(camera.url(scheme, password="s3crooked"), door) == (
            f"Cannot record 127.0.0.1:{camera.server_address[1]}: it refused the login. "
            "Check the user and the password."
        )


def test_a_file_on_a_server_is_no_stream(door, server, tmp_path):
    class Binary(bytes):
        def encode(self):
            return self

    clip = write_clip(tmp_path / "clip.mp4", options={"movflags": "faststart"})
    Image.fromarray(clock(0)).save(snapshot := tmp_path / "snapshot.jpg")
    for file in (clip, snapshot):
        server.otherwise = 200, Binary(file.read_bytes()), {}
        assert "not a live stream" in refusal(f"{server.url}/{file.name}?key={KEY}", door)


def test_one_name_has_one_recorder(door):
    with (
        Camera() as camera,
        Recorder(address := Address.parse(camera.url()), door, 1),
        pytest.raises(InputError, match="Another command is recording door"),
    ):
        Recorder(address, door, 1).__enter__()


@pytest.mark.parametrize(
    "text",
    [
        "rtsp://admin:123/s3cr@127.0.0.1/live",
        "rtsp://admin:s3cr#t@127.0.0.1/live",
        "rtsp:/admin:s3cr@127.0.0.1/live",
        "admin:s3cr@127.0.0.1/live",
        "127.0.0.1/live?key=s3cr",
        "rtmp://admin:s3cr@127.0.0.1/live",
        "http://admin:s3cr@[::1/live",
        "file:///s3cr.mp4",
    ],
)
def test_a_faulty_address_is_not_repeated(text):
    assert looks_like_address(text)
    with pytest.raises(SettingsError, match="Cannot use that address") as caught:
        Address.parse(text)
    assert "s3cr" not in str(caught.value)
