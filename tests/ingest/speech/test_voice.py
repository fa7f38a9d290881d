import numpy as np
import pytest
from scipy.signal import resample_poly

from reelgraph.ingest.speech.voice import windows
from reelgraph.models.transcripts import SAMPLE_RATE, Word
from tests.talks import RATE, speech, spoken

SENTENCE = "The train leaves early in the morning, so please do not be late."


def found(sound):
    sound = resample_poly(sound, SAMPLE_RATE, RATE).astype(np.float32)
    return [*windows(np.array_split(np.stack([sound, sound]), 500, axis=1))]


@pytest.mark.parametrize("level", [1, 0.01])
def test_each_voice_is_in_one_short_window_and_silence_in_none(level):
    starts, length = [*range(1, 66, 5), 100, 118], len(spoken(SENTENCE)) / RATE
    packed = found(level * speech(125, dict.fromkeys(starts, SENTENCE)))
    voices = [each for window in packed for each in window.utterances]
    assert all(len(window.samples) <= 19 * SAMPLE_RATE for window in packed)
    assert sum(len(w.samples) for w in packed) / SAMPLE_RATE < len(starts) * (length + 0.7)
    for start in starts:  # those at 56 and 118 lie across the ends of blocks
        own = [each for each in voices if start - 0.3 < each.start < start + length]
        assert (own[0].start, own[-1].end) == pytest.approx((start, start + length), abs=0.3)
    assert sum(each.end - each.start for each in voices) < len(starts) * length


def test_words_get_back_the_silence_that_was_left_out():
    (window,) = found(speech(50, {3: "Good morning.", 40: "Good night."}))
    joint = len(window.utterances[0].samples) / SAMPLE_RATE
    early, late = window.placed(
        [Word(0, 0.6, " Good", 1), Word(joint - 0.3, joint + 0.6, " Good", 1)]
    )
    assert (early.start, late.start, late.end) == pytest.approx((3, 40, 40.3), abs=0.2)


def test_silence_and_noise_have_no_voice():
    assert found(np.zeros(RATE)) == found(np.random.default_rng(0).normal(0, 0.2, 20 * RATE)) == []
    assert [*windows([])] == []


def test_steady_noise_is_not_listened_to_but_a_faint_word_in_it_is(monkeypatch):
    heard = []
    monkeypatch.setattr(
        "faster_whisper.vad.get_speech_timestamps", lambda sound, **_: heard.append(sound) or []
    )
    hiss = np.random.default_rng(0).normal(0, 0.05, 50 * RATE)
    hum = 0.2 * np.sin(2 * np.pi * 250 * np.arange(len(hiss)) / RATE)
    found(hiss + hum)
    assert heard == []
    word = speech(50, {30: "Help."})
    found(hiss + word * 0.025 / spoken("Help.").std())  # half as loud as the hiss
    assert len(heard) == 1
