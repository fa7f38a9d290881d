"""Where someone speaks, packed into windows for the transcriber. Silence and music are left out."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain

import numpy as np

from reelgraph.ingest.video.sound import Samples, mono
from reelgraph.models.transcripts import SAMPLE_RATE, Word

_BLOCK_SECONDS = 60
"""So much sound is in memory at a time."""
_SILENT, _USUAL_PEAK, _MOST_GAIN = 0.001, 0.5, 30
_SHORTEST_WINDOW, _LONGEST_WINDOW = 10, 18
_MARGIN = 0.3
"""Seconds that are kept on each side of a voice, which may begin and end too softly to detect."""
_SLICE, _FEWEST_SLICES = 4096, 40
_BANDS, _SWELL = (200, 500, 1000, 2000, 3500), 2
"""Hertz, and the factor by which a band's power may vary by chance from slice to slice."""
_VOICE = {
    "min_speech_duration_ms": 150,
    "min_silence_duration_ms": 120,
    "speech_pad_ms": 0,
    "max_speech_duration_s": _LONGEST_WINDOW - 2 * _MARGIN,
}


@dataclass(frozen=True)
class Utterance:
    """A voice between two pauses."""

    start: float
    end: float
    samples: Samples
    since: float
    """When the samples begin, which is a little before the voice does."""


@dataclass(frozen=True)
class Window:
    """Utterances end to end."""

    utterances: Sequence[Utterance]

    @property
    def start(self) -> float:
        return self.utterances[0].start

    @property
    def samples(self) -> Samples:
        return np.concatenate([each.samples for each in self.utterances])

    def placed(self, words: Iterable[Word]) -> Iterator[Word]:
        """On the video's clock. A transcriber lets a word begin in the pause before it."""
        offsets = [*accumulate(map(_seconds, self.utterances[:-1]), initial=0.0)]
        for word in words:
            late_in_word = max(word.end - 0.1, (word.start + word.end) / 2)
            at = max(0, bisect_right(offsets, late_in_word) - 1)
            own, shift = self.utterances[at], self.utterances[at].since - offsets[at]
            start, end = (round(min(max(t + shift, own.start), own.end), 2) for t in word[:2])
            yield Word(start, end, word.text, round(word.chance, 3))


def windows(stereo: Iterable[Samples]) -> Iterator[Window]:
    """Each ends at the longest pause that it can, since a sentence is most likely to end there."""
    held: list[Utterance] = []
    for utterance in _utterances(stereo):
        held.append(utterance)
        while len(held) > 1 and sum(map(_seconds, held)) > _LONGEST_WINDOW:
            lengths = [*accumulate(map(_seconds, held))]
            ends = [at for at in range(1, len(held)) if lengths[at - 1] >= _SHORTEST_WINDOW]
            cut = max(ends or [len(held) - 1], key=lambda at: held[at].start - held[at - 1].end)
            yield Window(held[:cut])
            held = held[cut:]
    if held:
        yield Window(held)


def _utterances(stereo: Iterable[Samples]) -> Iterator[Utterance]:
    """What is still being said at the end of a block is carried into the next."""
    sound, offset = np.zeros(0, np.float32), 0
    margin = round(_MARGIN * SAMPLE_RATE)
    for block, is_last in _blocks(stereo):
        sound = np.concatenate([sound, block])
        spans, done = _voiced(sound), 0
        following = chain((start for start, _ in spans[1:]), [len(sound) + 2 * margin])
        for (start, end), next_start in zip(spans, following, strict=False):
            first = max(start - margin, done)
            if not is_last and end + 3 * margin > len(sound):
                done = first
                break
            done = min(end + margin, (end + next_start) // 2)
            start_time, end_time, since = ((offset + n) / SAMPLE_RATE for n in (start, end, first))
            yield Utterance(start_time, end_time, sound[first:done].copy(), since)
        else:
            done = max(done, len(sound) - 2 * margin)
        sound, offset = sound[done:], offset + done


def _blocks(stereo: Iterable[Samples]) -> Iterator[tuple[Samples, bool]]:
    """In mono, and turned up if quiet. Each comes with whether it is the last."""
    pieces, count = [np.zeros((2, 0), np.float32)], 0

    def block() -> Samples:
        sound = mono(np.hstack(pieces))
        peak = float(np.abs(sound).max(initial=0))
        return sound if peak < _SILENT else sound * min(max(1, _USUAL_PEAK / peak), _MOST_GAIN)

    for piece in stereo:
        if count >= _BLOCK_SECONDS * SAMPLE_RATE:
            yield block(), False
            pieces, count = [], 0
        pieces.append(piece)
        count += piece.shape[1]
    yield block(), True


def _voiced(sound: Samples) -> list[tuple[int, int]]:
    """By Silero's detector, which comes with faster-whisper. Silence does not even load it."""
    if np.abs(sound).max(initial=0) < _SILENT or _is_steady(sound):
        return []
    from faster_whisper.vad import get_speech_timestamps

    return [(span["start"], span["end"]) for span in get_speech_timestamps(sound, **_VOICE)]


def _is_steady(sound: Samples) -> bool:
    """As a hum or a hiss is. A voice makes one of its bands swell, however faint it is."""
    if (count := len(sound) // _SLICE) < _FEWEST_SLICES:
        return False
    slices = np.vstack([sound[: count * _SLICE].reshape(count, _SLICE), sound[-_SLICE:]])
    spectra = np.abs(np.fft.rfft(slices)) ** 2
    bands = np.add.reduceat(spectra, np.array(_BANDS) * _SLICE // SAMPLE_RATE, axis=1)[:, :-1]
    return bool((bands.max(axis=0) <= _SWELL * np.quantile(bands, 0.2, axis=0)).all())


def _seconds(utterance: Utterance) -> float:
    return len(utterance.samples) / SAMPLE_RATE
