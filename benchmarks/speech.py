"""Score and time speech: `python -m benchmarks.speech SPEECH WORK [--sizes small base]`.

SPEECH holds `fleurs/`, `keyboard.mp4` with its reference, and `rabbit-music-only.mp4`. The baseline
is the same Whisper through transformers' pipeline, in float32, with greedy decoding.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import jiwer
import numpy as np
import pysubs2
from faster_whisper import decode_audio
from scipy.signal import lfilter, sawtooth
from transformers import pipeline
from transformers.models.whisper.english_normalizer import BasicTextNormalizer

from benchmarks import talks
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.hub import fetch
from reelgraph.models.roles import Models
from reelgraph.operations.ingest.hearing import hearing
from reelgraph.results import silent
from reelgraph.scene.passages import Passage
from reelgraph.scene.text.terms import plain_words
from reelgraph.settings import Settings
from tests.talks import BLACK, RATE, write_talk


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("speech", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--sizes", nargs="*", default=["small", "base"])
    arguments = options.parse_args()
    made = [talks.make(name, arguments.work / "talks") for name in ("lecture", "meeting")]
    sets = fleurs(arguments.speech / "fleurs", arguments.work / "talks")
    sets["talks"] = [(talk.file, " ".join(each.text for each in talk.said)) for talk in made]
    for size in arguments.sizes:
        compare(Settings(transcriber=f"openai/whisper-{size}"), sets)

    ours = partial(heard, settings := Settings(), Models(settings))
    quiet = [arguments.speech / "rabbit-music-only.mp4", *no_speech(arguments.work / "talks")]
    print("Words from no speech:", {file.stem: [p.text for p in ours(file)] for file in quiet})
    print_starts(
        ours(arguments.speech / "keyboard.mp4"), arguments.speech / "keyboard.reference.vtt"
    )
    off = [
        min(abs(passage.start - sentence.start) for passage in passages)
        for talk in made
        for passages in [ours(talk.file)]
        for sentence in talk.said
    ]
    print(f"The talks' {len(off)} starts are off by {np.median(off):.2f} s, at most {max(off):.2f}")


def heard(settings: Settings, models: Models, file: Path) -> list[Passage]:
    """In a home of its own, which holds no earlier run's journal."""
    with tempfile.TemporaryDirectory() as home:
        own = settings.changed(home=home)
        with hearing("video", VideoFile(file), own, models, silent) as heard:
            return heard()


def compare(settings: Settings, sets: dict[str, list[tuple[Path, str]]]) -> None:
    models, plain = Models(settings), BasicTextNormalizer()
    baseline = pipeline("automatic-speech-recognition", str(fetch(settings.transcriber, settings)))

    def theirs(file: Path) -> str:
        sound = decode_audio(str(file))
        long = len(sound) > 30 * 16_000
        return baseline(sound, return_timestamps=long, generate_kwargs={"num_beams": 1})["text"]

    ways: dict[str, Callable[[Path], str]] = {
        "transformers": theirs,
        "Reelgraph": lambda file: " ".join(p.text for p in heard(settings, models, file)),
    }
    texts, seconds = defaultdict(list), defaultdict(float)
    for run in ways.values():
        run(sets["en"][-1][0])  # so that loading is not timed
    for name, rows in sets.items():
        for file, _ in rows:
            for way, run in ways.items():
                started = time.perf_counter()
                texts[way, name].append(plain(run(file)))
                seconds[way, name == "talks"] += time.perf_counter() - started
    groups = {name: [name] for name in sets} | {"not en": sorted({*sets} - {"en", "talks"})}
    print(f"| {settings.transcriber} |", " | ".join(groups), "| Sentences | Talks |")
    for way in ways:
        rates = [
            jiwer.wer(
                [plain(text) for name in own for _, text in sets[name]],
                [text for name in own for text in texts[way, name]],
            )
            for own in groups.values()
        ]
        times = [
            f"{seconds[way, long]:.0f} s, {seconds['transformers', long] / seconds[way, long]:.1f}x"
            for long in (False, True)
        ]
        print(
            f"| {way} |", " | ".join([*(f"{100 * r:.1f}" for r in rates), *times]), "|", flush=True
        )


def fleurs(folder: Path, work: Path) -> dict[str, list[tuple[Path, str]]]:
    """Each sentence as a clip, by its language."""
    sets = defaultdict(list)
    for file in sorted(folder.glob("*.ogg")):
        if not (clip := work / f"{file.stem}.mp4").exists():
            write_talk(clip, decode_audio(str(file), RATE), BLACK)
        sets[file.stem[:2]].append((clip, file.with_suffix(".txt").read_text(encoding="utf-8")))
    return sets


def no_speech(work: Path) -> Iterator[Path]:
    """Half a minute of each."""
    draws, now = np.random.default_rng(0), np.arange(30 * RATE) / RATE
    noise = draws.normal(size=len(now))
    notes = 220 * 2 ** (draws.choice([0, 2, 4, 5, 7, 9, 12], 75)[(now / 0.4).astype(int)] / 12)
    phase = 2 * np.pi * np.cumsum(notes * (1 + 0.01 * np.sin(2 * np.pi * 6 * now))) / RATE
    sounds = {
        "silence": 0 * now,
        "hiss": noise,
        "rumble": lfilter([1], [1, -0.99], noise),
        "hum": np.sign(np.sin(2 * np.pi * 50 * now)),
        "knocks": noise * np.exp(-30 * (now % 0.7)),
        "melody": lfilter([1], [1, -0.9], sawtooth(phase)) * np.exp(-4 * (now % 0.4)),
        "chords": sum(np.sin(ratio * phase / 2) for ratio in (1, 1.26, 1.5)),
    }
    for name, sound in sounds.items():
        level = 0.5 * sound / (np.abs(sound).max() or 1)
        yield write_talk(work / f"{name}.mp4", level.astype(np.float32), BLACK)


def print_starts(passages: list[Passage], reference: Path) -> None:
    """A cue may begin in the middle of a sentence. Those that begin a passage are compared."""
    for cue in pysubs2.load(str(reference)):
        for passage in passages:
            if plain_words(passage.text)[:2] == plain_words(cue.plaintext)[:2]:
                print(f"{passage.start - cue.start / 1000:+.2f} s: {passage.text}")


if __name__ == "__main__":
    main()
