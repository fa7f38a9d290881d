import struct
from concurrent.futures import ThreadPoolExecutor

import av
import numpy as np
import pytest
from av.video.reformatter import ColorTrc
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.ingest.video import hdr
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.models.footage import footage
from reelgraph.settings import Settings
from tests.clips import HEIGHT, WIDTH, clock, place, read_clock, tuned, write_clip

TENTHS = [tenth / 10 for tenth in range(60)]


def _rotated(path, degrees, **flips):
    def stored(time):
        return np.rot90(clock(time)[:: -1 if flips else 1], -degrees // 90)

    return write_clip(
        path, draw=stored, tune=lambda stream: stream.set_display_rotation(degrees, **flips)
    )


def _joined(path, offset, draw=clock):
    """Two recordings in one stream, the second with a clock that starts at `offset`."""
    first = write_clip(path, TENTHS[:30], offset=50).read_bytes()
    path.write_bytes(first + write_clip(path, TENTHS[30:], draw=draw, offset=offset).read_bytes())
    return path


def _resized(path):
    return _joined(path, 50, draw=lambda time: clock(time).repeat(2, 0).repeat(2, 1))


def _interlaced(stream):
    stream.options = {"flags": "+ildct+ilme"}


def _reordered(stream):
    stream.options = {"x264-params": "bframes=3:b-adapt=0"}


def _anamorphic(path):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = 2

    return write_clip(path, draw=lambda time: clock(time)[:, ::2], tune=widen)


def _full_range(stream):
    stream.pix_fmt = "yuvj420p"


def _with_alpha(pixels, alpha):
    return np.dstack([pixels, np.broadcast_to(alpha, pixels.shape[:2])]).astype(np.uint8)


def _trimmed(path, before=0, after=0):
    """An edit list hides some seconds of another picture at either end."""

    def draw(time):
        return clock(time - before) if 0 <= round(time - before, 1) < 6 else place(0)

    def tune(stream):
        stream.gop_size = 999
        stream.options = {"sc_threshold": "0"}
        stream.metadata["timecode"] = "01:00:00:00"

    times = [tenth / 10 for tenth in range(10 * (before + 6 + after))]
    data = bytearray(write_clip(path, times, draw=draw, tune=tune, offset=-before).read_bytes())
    struct.pack_into(">I", data, data.index(b"elst") + 12, 6000)  # the edit's milliseconds
    path.write_bytes(data)
    return path


def _animation(path):
    first, *rest = (Image.fromarray(clock(time)) for time in TENTHS)
    first.save(path, save_all=True, append_images=rest, duration=100, lossless=True)
    return path


def _motion_photo(path, still_first):
    """Beside the moving picture is a larger stream of one frame."""
    still = write_clip(path.with_stem("still"), [0], draw=lambda _: place(0).repeat(2, 0))
    parts = [still, write_clip(path.with_stem("moving"))][:: 1 if still_first else -1]
    with av.open(str(path), "w") as output, av.open(parts[0]) as one, av.open(parts[1]) as other:
        streams = [output.add_stream_from_template(each.streams[0]) for each in (one, other)]
        for stream, source in zip(streams, (one, other), strict=True):
            stream.disposition = av.stream.Disposition.default.value
            for packet in source.demux():
                if packet.size:
                    packet.stream = stream
                    output.mux(packet)
    return path


def _reserved(stream):
    coding = stream.codec_context
    coding.color_primaries, coding.color_trc, coding.colorspace = 3, 3, 3


def _av1(path):
    """Run as root, SVT-AV1 gives its caller's thread a real-time priority, which starves others."""
    with ThreadPoolExecutor() as own:
        return own.submit(write_clip, path, codec="libsvtav1", tune=tuned(preset="12")).result()


KINDS = {
    "trimmed.MOV": lambda path: _trimmed(path, before=3),
    "end-trimmed.mov": lambda path: _trimmed(path, after=3),
    "both-trimmed.mp4": lambda path: _trimmed(path, before=2, after=2),
    "av1.mp4": _av1,
    "animated.gif": _animation,
    "animated.png": _animation,
    "animated.webp": _animation,
    "reserved-colour.mp4": lambda path: write_clip(path, tune=_reserved),
    "two-streams.mp4": lambda path: _motion_photo(path, still_first=False),
    "two-streams-still-first.mp4": lambda path: _motion_photo(path, still_first=True),
    "sound-runs-over.mp4": lambda path: write_clip(path, sound=6.5),
    "unused-alpha.avi": lambda path: write_clip(
        path, draw=lambda t: _with_alpha(clock(t), 0), codec="rawvideo", tune=tuned("bgra")
    ),
    "clean.mp4": write_clip,
    "turned-left.mp4": lambda path: _rotated(path, 90),
    "turned-right.mp4": lambda path: _rotated(path, -90),
    "upside-down.mp4": lambda path: _rotated(path, 180),
    "mirrored.mp4": lambda path: _rotated(path, 0, vflip=True),
    "mirrored-and-turned.mp4": lambda path: _rotated(path, 90, vflip=True),
    "clock-restarts.ts": lambda path: _joined(path, 0),
    "clock-leaps.ts": lambda path: _joined(path, 5000),
    "resized-midway.ts": _resized,
    "camcorder.mts": lambda path: write_clip(path, tune=_interlaced),
    "security-camera.h264": lambda path: write_clip(path, tune=_reordered),
    "reordered.avi": lambda path: write_clip(path, tune=_reordered),
    "fragmented.mp4": lambda path: write_clip(
        path, options={"movflags": "frag_keyframe+empty_moov"}
    ),
    "screen-capture.flv": write_clip,
    "wrong-suffix.avi": lambda path: write_clip(path.with_suffix(".mp4")).rename(path),
    "anamorphic.mp4": _anamorphic,
    "variable-rate.mkv": lambda path: write_clip(
        path, [t / 10 for t in range(60) if t < 20 or t % 5 == 0 or t == 59]
    ),
    "no-duration.webm": lambda path: write_clip(path, codec="libvpx", options={"live": "1"}),
    "late-start.ts": lambda path: write_clip(path, offset=100),
    "dash-camera.avi": lambda path: write_clip(path, codec="mjpeg", tune=_full_range),
    "odd name.MP4": lambda path: write_clip(path).rename(path.with_name("été 你好 #1: 50%d.MP4")),
}


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_of_file_reads_as_the_clean_one(name, tmp_path):
    video = VideoFile(KINDS[name](tmp_path / name))
    assert (video.width, video.height, video.partial) == (WIDTH, HEIGHT, False)
    assert video.duration == pytest.approx(6, abs=0.11)
    wanted = [0, 0.5, 1.2, 3.5, 5.5]
    for asked, (time, picture) in zip(wanted, video.pictures(wanted, WIDTH), strict=True):
        assert time == pytest.approx(asked, abs=0.01)
        assert picture.size == (WIDTH, HEIGHT)
        assert read_clock(picture) == pytest.approx(asked, abs=0.09)


def test_a_still_stays_on_screen_until_the_next_picture(tmp_path):
    video = VideoFile(write_clip(tmp_path / "slides.mkv", [0, 1, 5]))
    assert [time for time, _ in video.pictures([0.9, 2, 4.9, 5, 99], 32)] == [0, 1, 1, 5, 5]


def test_a_screen_recording_keeps_its_odd_size_and_its_still_minute(tmp_path):
    def draw(time):
        return np.pad(place(0) if time == 1 else clock(time % 60), ((0, 1), (0, 1), (0, 0)))

    times = [*TENTHS[:11], *(61 + time for time in TENTHS[:9])]
    tune = tuned("yuv444p", bf="0")
    video = VideoFile(write_clip(tmp_path / "still-middle.mp4", times, draw=draw, tune=tune))
    assert (video.duration, video.width, video.height) == (61.9, WIDTH + 1, HEIGHT + 1)
    assert (1, 1, 61) in [(f.time, f.start, f.end) for f in sample(video, Settings()).frames]


@pytest.mark.parametrize("name", ["still-end.mkv", "still-end.mp4", "still-end.ts"])
def test_the_last_picture_is_held_while_the_sound_goes_on(name, tmp_path):
    video = VideoFile(write_clip(tmp_path / name, TENTHS[:10], sound=30))
    assert (video.duration, video.partial) == (pytest.approx(30, abs=0.15), False)
    ((time, picture),) = video.pictures([29], WIDTH)
    assert (time, read_clock(picture)) == pytest.approx((0.9, 0.9), abs=0.09)
    for settings in (Settings(), Settings(frames=4)):
        assert sample(video, settings).frames[-1].end == video.duration


ALPHA = {
    "prores.mov": ("prores_ks", "yuva444p10le"),
    "animation.mov": ("qtrle", "argb"),
    "vp9.webm": ("libvpx-vp9", "yuva420p"),
    "vp8.webm": ("libvpx", "yuva420p"),
    "lossless.avi": ("ffv1", "bgra"),
    "sticker.webp": ("libwebp_anim", "yuva420p"),
}


def _left_half_shown(path, draw):
    """Two seconds, of which the first half second is wholly transparent."""
    codec, pix_fmt = ALPHA[path.name]
    left = 255 * (np.arange(WIDTH) < WIDTH // 2)
    return write_clip(
        path,
        TENTHS[:20],
        draw=lambda time: _with_alpha(draw(time), left * (time >= 0.5)),
        codec=codec,
        tune=tuned(pix_fmt, **{"auto-alt-ref": "0"} if codec.startswith("libvpx") else {}),
    )


@pytest.mark.parametrize("name", ALPHA)
def test_what_is_transparent_is_a_plain_background(name, tmp_path):
    video = VideoFile(_left_half_shown(tmp_path / name, clock))
    ((_, picture),) = video.pictures([1.5], WIDTH)
    assert read_clock(picture.crop((0, 0, 70, HEIGHT))) == pytest.approx(1.5, abs=0.15)
    assert np.abs(np.asarray(picture, int)[:, 90:] - 128).max() < 4


@pytest.mark.parametrize("shade", [0, 255])
def test_a_title_held_in_the_alpha_alone_is_not_blank(shade, tmp_path):
    flat = np.full((HEIGHT, WIDTH, 3), shade)
    video = VideoFile(_left_half_shown(tmp_path / "animation.mov", lambda _: flat))
    assert [(f.start, f.end) for f in sample(video, Settings()).frames] == [(0.5, 2)]


def test_a_stream_of_jpegs_is_no_photograph(tmp_path):
    path = write_clip(tmp_path / "camera.mjpeg", codec="mjpeg", tune=_full_range)
    assert VideoFile(path).duration == 60 / 25


def test_skipping_to_keyframes_gives_the_pictures_of_a_full_decode():
    video = VideoFile(footage("bikes.mp4"))
    with av.open(str(video.path)) as container:
        expected = [(f.time, f.to_ndarray(format="rgb24")) for f in container.decode(video=0)][::61]
    pictures = video.pictures([time for time, _ in expected], 1000)
    for (time, pixels), (found, picture) in zip(expected, pictures, strict=True):
        assert found == pytest.approx(time)
        assert np.abs(pixels.astype(int) - np.asarray(picture)).mean() < 1


@pytest.mark.parametrize(
    ("curve", "white"), [(ColorTrc.ARIB_STD_B67, 0.75), (ColorTrc.SMPTE2084, 0.58)]
)
def test_hdr_grey_and_white_land_where_they_do_in_ordinary_video(curve, white):
    """BT.2408 puts a grey card at 38% of either signal, and white at 75% of HLG or 58% of PQ."""
    pixels = np.asarray(hdr.tone_map(np.array([[[0.38] * 3, [white] * 3]]), curve))
    assert pixels[0, 0] == pytest.approx([109] * 3, abs=4)
    assert pixels[0, 1] == pytest.approx([255] * 3, abs=1)


def test_a_file_marked_as_hdr_is_tone_mapped(tmp_path):
    def mark(stream):
        stream.pix_fmt = "yuv420p10le"
        stream.options = {"x264-params": "transfer=smpte2084"}

    white = np.full((HEIGHT, WIDTH, 3), round(0.58 * 255), np.uint8)
    video = VideoFile(write_clip(tmp_path / "hdr.mkv", [0], draw=lambda _: white, tune=mark))
    ((_, picture),) = video.pictures([0], 32)
    assert np.asarray(picture).min() > 245


@pytest.mark.parametrize("name", ["cut.mp4", "cut.mkv", "cut.ts"])
def test_a_cut_off_download_is_partial(name, tmp_path):
    noise = np.random.default_rng(0)
    path = write_clip(
        tmp_path / name,
        draw=lambda _: noise.integers(0, 255, (HEIGHT, WIDTH, 3), np.uint8),
        options={"movflags": "faststart"} if name.endswith("mp4") else None,
    )
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 + 1])
    video = VideoFile(path)
    assert video.partial
    assert 2 < video.duration < 4


def test_an_interrupted_recording_is_refused(tmp_path):
    path = write_clip(tmp_path / "no-index.mp4")
    path.write_bytes(path.read_bytes().partition(b"moov")[0][:-4])
    with pytest.raises(InputError, match=r"no-index\.mp4: its index is missing"):
        VideoFile(path)


def test_sound_alone_is_refused(tmp_path):
    with av.open(str(tmp_path / "song.mp3"), "w") as container:
        stream = container.add_stream("libmp3lame", rate=8000, layout="mono")
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), layout="mono")
        frame.rate = 8000
        container.mux(stream.encode(frame) + stream.encode())
    with pytest.raises(InputError, match=r"song\.mp3: it has no video"):
        VideoFile(tmp_path / "song.mp3")


@pytest.mark.parametrize("name", ["notes.txt", "notes.mp4"])
def test_text_is_refused(name, tmp_path):
    (tmp_path / name).write_text("Not a video.\n" * 500)
    with pytest.raises(InputError, match=name):
        VideoFile(tmp_path / name)


def test_a_playlist_opens_no_other_file_or_address(tmp_path, server):
    clip = write_clip(tmp_path / "private.ts")
    playlists = {
        f"{at}.m3u8": f"#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{target}\n#EXT-X-ENDLIST\n"
        for at, target in enumerate([clip, f"{server.url}/clip.ts"])
    }
    for name, text in (playlists | {"list.mp4": "ffconcat version 1.0\nfile private.ts\n"}).items():
        (tmp_path / name).write_text(text)
        with pytest.raises(InputError):
            VideoFile(tmp_path / name)
    assert server.requests == []
