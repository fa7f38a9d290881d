"""Small clips whose every picture tells its time."""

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


def write_clip(path, times=None, *, draw=clock, codec="libx264", offset=0, options=None, tune=None):
    """Six seconds at ten pictures a second, unless `times` says otherwise."""
    times = [tenth / 10 for tenth in range(60)] if times is None else times
    with av.open(str(path), "w", options=options) as container:
        stream = container.add_stream(codec, rate=10)
        stream.height, stream.width, _ = draw(0).shape
        stream.gop_size = 10
        if tune:
            tune(stream)
        for time in times:
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(draw(time)), format="rgb24")
            frame.pts, frame.time_base = round((offset + time) * 10), Fraction(1, 10)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path
