"""Both back ends of the transcriber, on Whisper's smallest size."""

import subprocess
import sys

import pytest
from scipy.signal import resample_poly

from reelgraph.errors import ModelError, SettingsError
from reelgraph.models.roles import Models
from reelgraph.models.transcripts import SAMPLE_RATE, Hints, Transcript, Word, repeats_itself
from reelgraph.scene.text.terms import plain_words
from reelgraph.settings import Settings
from tests.talks import RATE, speech

FIRST, SECOND = "We are going to the market in the morning.", "Please close the window."


def sound(seconds, sentences):
    return resample_poly(speech(seconds, sentences), SAMPLE_RATE, RATE)


def text(transcript):
    return "".join(word.text for word in transcript.words)


def assert_hears(transcriber):
    both, one = transcriber.transcribe(
        [sound(7, {0: FIRST, 4: SECOND}), sound(2, {0: SECOND})], Hints()
    )
    assert (both.language, plain_words(text(both))) == ("en", plain_words(FIRST + SECOND))
    assert plain_words(text(one)) == plain_words(SECOND)
    (close,) = (word for word in both.words if word.text == " close")
    assert (close.start, close.end) == pytest.approx((4.4, 4.8), abs=0.35)
    assert 0.5 < close.chance <= 1


@pytest.fixture(scope="module", params=["auto", "transformers"])
def transcriber(request):
    settings = Settings.load(transcriber="openai/whisper-tiny", backend=request.param, device="cpu")
    return Models(settings).transcriber


def test_it_gives_each_sound_its_language_and_timed_words(transcriber):
    assert_hears(transcriber)


def test_it_takes_the_users_spelling_and_language(transcriber):
    said = [sound(4, {0: "We would like to thank Catherine for her help."})]
    plain, told = (
        text(*transcriber.transcribe(said, Hints("en", words))) for words in ([], ["Kathryn"])
    )
    assert ("Kathryn" in plain, "Kathryn" in told) == (False, True)
    assert transcriber.transcribe(said, Hints("de"))[0].language == "de"
    with pytest.raises(SettingsError, match="does not know 'zu'"):
        transcriber.transcribe(said, Hints("zu"))


def test_a_sound_that_is_too_short_to_tell_has_the_language_of_the_others():
    chances = [{"de": 0.95, "nl": 0.05}, {"de": 0.4, "nl": 0.6}, {"de": 0.1, "nl": 0.9}]
    assert Hints(usual="de").languages(chances) == ["de", "de", "nl"]
    assert Hints().languages(chances[:2]) == ["de", "de"]


def test_a_model_that_is_no_whisper_is_named():
    with pytest.raises(ModelError, match="transcriber"):
        _ = Models(Settings.load(transcriber=Settings().encoder, device="cpu")).transcriber


def test_speech_and_screen_bring_in_no_torch_and_no_telemetry():
    code = """
import os, sys
from reelgraph.ingest.speech import transcription
from reelgraph.models.ctranslate import transcriber
from reelgraph.models.onnx import text_reader
print("torch" in sys.modules, os.environ["ORT_DISABLE_TELEMETRY"])"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False 1\n"


def test_a_loop_is_told_from_a_chant_by_its_speed():
    chant = Transcript("en", [Word(0, 0, " one more time,", 1)] * 12)
    assert [repeats_itself(chant, seconds * SAMPLE_RATE) for seconds in (3, 15)] == [True, False]
