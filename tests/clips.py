"""Small clips whose every picture tells its time."""

import io
import struct
from fractions import Fraction

import av
import numpy as np

WIDTH, HEIGHT = 160, 96


def clock(time):
    """Orange on top, and below it a grey that brightens with time."""
    pixels = np.full((HEIGHT, WIDTH, 3), round(20 + 30 * time), np.uint8)
    pixels[: HEIGHT // 2] = (230, 120, 40)
    return pixels


def place(number, visitor_at=None):
    """A still picture that is unlike any other number's, perhaps with a white figure in it."""
    colours = np.random.default_rng(number).integers(0, 200, (3, 5, 3), np.uint8)
    pixels = colours.repeat(HEIGHT // 3, axis=0).repeat(WIDTH // 5, axis=1)
    if visitor_at is not None:
        pixels[30:80, visitor_at : visitor_at + 24] = 255
    return pixels


def read_clock(picture):
    return (np.asarray(picture)[-picture.height // 4 :].mean() - 20) / 30


def write_clip(
    path, times=None, *, draw=clock, codec="libx264", offset=0, options=None, tune=None, sound=0
):
    """Six seconds at ten pictures a second, unless `times` says otherwise. `sound` is seconds."""
    times = [tenth / 10 for tenth in range(60)] if times is None else times
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=10)
        stream.height, stream.width, _ = draw(0).shape
        stream.gop_size = 10
        if tune:
            tune(stream)
        if sound:
            track = container.add_stream("aac", 8000, layout="mono")
            silence = np.zeros((1, round(8000 * sound)), np.float32)
            samples = av.AudioFrame.from_ndarray(silence, format="fltp", layout="mono")
            samples.rate, samples.pts = 8000, 0
            container.mux(track.encode(samples) + track.encode())
        for time in times:
            pixels = np.ascontiguousarray(draw(time))
            frame = av.VideoFrame.from_ndarray(pixels, "rgba" if pixels.shape[2] > 3 else "rgb24")
            frame.pts, frame.time_base = round((offset + time) * 10), Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def tuned(pix_fmt="yuv420p", **options):
    """A `tune` for `write_clip`."""

    def tune(stream):
        stream.pix_fmt, stream.options = pix_fmt, options

    return tune


def write_heic(path, pixels):
    """As a phone does, in tiles. No library of ours writes the format."""
    height, width, _ = pixels.shape
    tiles = [_hevc(half) for half in np.hsplit(pixels, 2)]
    items = [struct.pack(">4B2H", 0, 0, 0, 1, width, height), *(data for _, data in tiles)]

    def box(kind, layout, *values, inside=b""):
        body = struct.pack(f">{layout}", *values) + inside
        return struct.pack(">I4s", len(body) + 8, kind.encode()) + body

    def header(start):
        places = kinds = b""
        for number, item in enumerate(items, 1):
            places += struct.pack(">H2xH2I", number, 1, start, len(item))
            kinds += box("infe", "B3xH2x4sx", 2, number, b"hvc1" if number > 1 else b"grid")
            start += len(item)
        sizes = b"".join(box("ispe", "4x2I", side, height) for side in (width, width // 2))
        properties = box("ipco", "", inside=sizes + box("hvcC", "", inside=tiles[0][0]))
        properties += box("ipma", "4xIH2BH3BH3B", 3, 1, 1, 1, 2, 2, 2, 0x83, 3, 2, 2, 0x83)
        parts = [
            box("hdlr", "8x4s13x", b"pict"),
            box("pitm", "4xH", 1),
            box("iloc", "4xBxH", 0x44, len(items), inside=places),
            box("iinf", "4xH", len(items), inside=kinds),
            box("iref", "4x", inside=box("dimg", "4H", 1, 2, 2, 3)),
            box("iprp", "", inside=properties),
        ]
        brands = box("ftyp", "4s4x8s", b"heic", b"mif1heic")
        return brands + box("meta", "4x", inside=b"".join(parts))

    path.write_bytes(header(len(header(0)) + 8) + box("mdat", "", inside=b"".join(items)))
    return path


def _hevc(pixels):
    """One picture's decoder configuration and data."""
    with av.open(file := io.BytesIO(), "w", format="mp4") as container:
        # With B-frames allowed, x265 leaves a lone picture's decoding time uninitialised.
        options = {"x265-params": "log-level=none:bframes=0"}
        stream = container.add_stream("libx265", options=options)
        stream.height, stream.width, _ = pixels.shape
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
        container.mux(stream.encode(frame) + stream.encode())
    with av.open(io.BytesIO(file.getvalue())) as container:
        return container.streams.video[0].codec_context.extradata, bytes(next(container.demux()))
