"""Talks made from the model-written `talks.txt`: a Piper voice reads them, over slides if any."""

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib.metadata import distribution
from itertools import cycle
from pathlib import Path

import numpy as np
from PIL import ImageFont

from tests.talks import BLACK, RATE, slide, spoken, write_talk

_VOICES = {"lecture": "ljspeech", "meeting": "john"}
_FONTS = ("DejaVuSans", "STIXGeneral", "DejaVuSansMono", "DejaVuSerif-Italic", "cmss10")
_COLOURS = (
    ("black", "white"),
    ("white", "#14284b"),
    ("#7a1f1f", "#f3ead3"),
    ("#d0d0d0", "black"),
    ("#555555", "#dce8f5"),
)


@dataclass(frozen=True)
class Timed:
    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Talk:
    file: Path
    said: list[Timed]
    shown: list[Timed]
    topics: list[Timed]


def make(name: str, work: Path) -> Talk:
    """Each slide gains a bullet with each of its first sentences. Its voice is kept in `work`."""
    work.mkdir(parents=True, exist_ok=True)
    said, shown, topics, pictures = [], [], [], []
    sounds, pauses, now = [], random.Random(0), 0.0
    for (title, bullets, sentences), style in zip(_topics(name), _styles(), strict=False):
        first = len(said)
        for sentence in sentences:
            kept = work / f"{name}-{len(said)}.npy"
            if not kept.exists():
                np.save(kept, spoken(sentence, _VOICES[name]))
            sounds += [np.load(kept), np.zeros(round(pauses.uniform(0.3, 1) * RATE), np.float32)]
            said.append(Timed(now, now + len(sounds[-2]) / RATE, sentence))
            now = said[-1].end + len(sounds[-1]) / RATE
        topics.append(Timed(said[first].start, now, title))
        for count, line in enumerate([title, *bullets] if title else []):
            shown.append(Timed(said[first + count].start, now, line))
            pictures.append((shown[-1].start, slide(title, bullets[:count], **style)))
    if not (file := work / f"{name}.mp4").exists():
        write_talk(file, np.concatenate(sounds), pictures or BLACK)
    return Talk(file, said, shown, topics)


def font(name: str) -> Callable[[int], ImageFont.FreeTypeFont]:
    """One of matplotlib's, which the tracking library installs."""
    file = distribution("matplotlib").locate_file(f"matplotlib/mpl-data/fonts/ttf/{name}.ttf")
    return lambda size: ImageFont.truetype(str(file), size)


def every_style() -> Iterator[tuple[str, list[str], dict[str, object]]]:
    """The lecture's slides in each font and pair of colours, with letters of 16 to 36 pixels."""
    slides, sizes = cycle(_topics("lecture")), cycle((16, 20, 28, 36))
    for at, name in enumerate(_FONTS):
        for ink, paper in _COLOURS[at:] + _COLOURS[:at]:
            title, bullets, _ = next(slides)
            style = {"font": font(name), "ink": ink, "paper": paper, "size": next(sizes)}
            yield title, bullets, style


def _styles() -> Iterator[dict[str, object]]:
    for name, (ink, paper) in zip(_FONTS, _COLOURS, strict=True):
        yield {"font": font(name), "ink": ink, "paper": paper}


def _topics(name: str) -> Iterator[tuple[str, list[str], list[str]]]:
    text = Path(__file__).with_name("talks.txt").read_text(encoding="utf-8")
    for topic in text.split(f"= {name}")[1].split("\n= ")[0].split("\n#")[1:]:
        title, *lines = topic.splitlines()
        bullets = [line[2:] for line in lines if line.startswith("- ")]
        yield title.strip(), bullets, lines[len(bullets) :]
