"""Clips in which a Piper voice speaks, and slides are shown."""

from fractions import Fraction
from functools import cache

import av
import numpy as np
import pysubs2
from huggingface_hub import hf_hub_download
from PIL import Image, ImageDraw, ImageFont

import reelgraph.models  # noqa: F401 (it turns ONNX Runtime's telemetry off)

RATE = 22_050
BLACK = [(0, Image.new("RGB", (64, 64)))]
_PICTURES_A_SECOND = 4


@cache
def _voice(name):
    from piper import PiperVoice

    stem = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    files = [hf_hub_download("rhasspy/piper-voices", stem + suffix) for suffix in ("", ".json")]
    return PiperVoice.load(*files)


@cache
def spoken(text, voice="ljspeech"):
    """With no noise, the voice says it the same way each time."""
    from piper import SynthesisConfig

    chunks = _voice(voice).synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    return 0.6 * np.concatenate([chunk.audio_float_array for chunk in chunks])


def speech(seconds, sentences):
    """Silence, with each sentence at its time."""
    sound = np.zeros(round(seconds * RATE), np.float32)
    for time, text in sentences.items():
        sound[round(time * RATE) :][: len(spoken(text))] = spoken(text)
    return sound


def slide(title, bullets=(), *, ink="black", paper="white", font=ImageFont.load_default, size=30):
    picture = Image.new("RGB", (1280, 720), paper)
    pen = ImageDraw.Draw(picture)
    pen.text((80, 60), title, ink, font(56))
    for at, bullet in enumerate(bullets):
        top = 200 + 2 * size * at
        pen.ellipse((90, top + size // 2 - 4, 98, top + size // 2 + 4), ink)
        pen.text((120, top), bullet, ink, font(size))
    return picture


def write_talk(path, sound, pictures, *, seconds=None, late=0, layout="mono", rate=RATE):
    """`pictures` has the time at which each comes on. `sound` may have a row for each channel."""
    seconds = seconds or late + sound.shape[-1] / RATE
    with av.open(str(path), "w") as container:
        video = container.add_stream("libx264", _PICTURES_A_SECOND, {"preset": "veryfast"})
        video.width, video.height = pictures[0][1].size
        if sound is not None:
            track = container.add_stream("aac", rate, layout=layout)
            samples = av.AudioFrame.from_ndarray(np.atleast_2d(sound).copy(), "fltp", layout)
            samples.rate, samples.time_base = RATE, Fraction(1, RATE)
            samples.pts = round(late * RATE)
        packets = [] if sound is None else track.encode(samples) + track.encode()
        for at in range(round(seconds * _PICTURES_A_SECOND)):
            shown = [picture for time, picture in pictures if time * _PICTURES_A_SECOND <= at]
            frame = av.VideoFrame.from_image(shown[-1])
            frame.pts, frame.time_base = at, Fraction(1, _PICTURES_A_SECOND)
            packets += video.encode(frame)
        container.mux(sorted(packets + video.encode(), key=lambda p: p.dts * p.time_base))
    return path


def write_subtitles(path, texts, seconds):
    """One cue after another, each of that length."""
    file = pysubs2.SSAFile()
    for at, text in enumerate(texts):
        file.append(pysubs2.SSAEvent(1000 * seconds * at, 1000 * seconds * (at + 1), text))
    file.save(str(path))
    return path
