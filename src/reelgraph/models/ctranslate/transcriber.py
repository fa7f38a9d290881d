"""Whisper in 8 bits.

Whisper was trained on sounds that are padded to 30 seconds, and its encoder's cost grows with the
square of that length. So a sound is first tried with little padding. Only where the model is
unsure of the result is it tried again with all of it.
"""

import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer
from faster_whisper.transcribe import get_suppressed_tokens
from numpy.typing import NDArray

from reelgraph.errors import ModelError, one_line
from reelgraph.models.backend import threads
from reelgraph.models.ctranslate.conversion import converted
from reelgraph.models.transcripts import (
    SAMPLE_RATE,
    Hints,
    Transcript,
    Word,
    is_invented,
    most_tokens,
    repeats_itself,
)
from reelgraph.results import Progress
from reelgraph.settings import Settings

_BATCH_SIZE = 6
_PADDING, _SHORTEST, _WHOLE = 2, 10, 30
"""Seconds."""
_SURE = -0.3
"""The mean logarithm of the tokens' chances."""


class _Attempt(NamedTuple):
    transcript: Transcript
    log_chance: float
    no_speech: float

    @property
    def repeats(self) -> bool:
        return repeats_itself(self.transcript)


class TunedTranscriber:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        self._name, self._lock = settings.transcriber, threading.Lock()
        folder = converted(settings, progress)
        try:
            self._whisper = WhisperModel(
                str(folder), device="cpu", compute_type="int8", cpu_threads=threads()
            )
        except RuntimeError as error:
            raise ModelError(
                f"Cannot load the transcriber in {folder}: {one_line(error)}. "
                "If that is a tuned copy, delete it."
            ) from error

    def transcribe(self, sounds: Sequence[NDArray[np.float32]], hints: Hints) -> list[Transcript]:
        hints.check(self._name, self._whisper.supported_languages)
        attempts: dict[int, _Attempt] = {}

        def attempt(places: list[int], padding: int, **search: Any) -> None:
            places = sorted(places, key=lambda at: -len(sounds[at]))
            for first in range(0, len(places), _BATCH_SIZE):
                own = places[first : first + _BATCH_SIZE]
                usual = hints.usual or (attempts[places[0]].transcript.language if first else None)
                found = self._attempt(
                    [sounds[at] for at in own], padding, hints._replace(usual=usual), search
                )
                attempts.update(zip(own, found, strict=True))

        with self._lock:
            attempt([*range(len(sounds))], _PADDING)
            attempt([at for at, a in attempts.items() if a.log_chance < _SURE or a.repeats], _WHOLE)
            attempt([at for at, a in attempts.items() if a.repeats], _WHOLE, no_repeat_ngram_size=4)
        return [
            transcript._replace(words=[]) if is_invented(*signs) else transcript
            for transcript, *signs in map(attempts.__getitem__, range(len(sounds)))
        ]

    def _attempt(
        self, sounds: list[NDArray[np.float32]], padding: int, hints: Hints, search: dict[str, Any]
    ) -> list[_Attempt]:
        whisper, longest = self._whisper, max(map(len, sounds)) / SAMPLE_RATE
        length = SAMPLE_RATE * min(max(round(longest + padding), _SHORTEST), _WHOLE)
        padded = (np.pad(sound, (0, length - len(sound))) for sound in sounds)
        encoded = whisper.encode(
            np.stack([whisper.feature_extractor(s, padding=0) for s in padded])
        )
        languages = self._languages(encoded, len(sounds), hints)
        tokenizers = [
            Tokenizer(whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language)
            for language in languages
        ]
        earlier = tokenizers[0].encode(hints.prompt)
        prompts = [
            whisper.get_prompt(each, earlier, without_timestamps=True) for each in tokenizers
        ]
        most = len(prompts[0]) + most_tokens(max(map(len, sounds)))
        found = whisper.model.generate(
            encoded,
            prompts,
            beam_size=1,
            max_length=min(2 * most, whisper.max_length),  # of which CTranslate2 writes half
            suppress_tokens=get_suppressed_tokens(tokenizers[0], [-1]),
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )
        texts = [[t for t in each.sequences_ids[0] if t < tokenizers[0].eot] for each in found]
        frames = [max(2, len(sound) // whisper.feature_extractor.hop_length) for sound in sounds]
        timed = {
            language: whisper.find_alignment(own, [t or [own.eot] for t in texts], encoded, frames)
            for language, own in dict(zip(languages, tokenizers, strict=True)).items()
        }
        return [
            _Attempt(
                Transcript(language, [*map(_word, timed[language][at])]),
                each.scores[0],
                each.no_speech_prob,
            )
            for at, (language, each) in enumerate(zip(languages, found, strict=True))
        ]

    def _languages(self, encoded: Any, count: int, hints: Hints) -> list[str]:
        if hints.language or not self._whisper.model.is_multilingual:
            return [hints.language or "en"] * count
        found = self._whisper.model.detect_language(encoded)
        return hints.languages([{token[2:-2]: chance for token, chance in own} for own in found])


def _word(timed: dict[str, Any]) -> Word:
    start, end, chance = (float(timed[key]) for key in ("start", "end", "probability"))
    return Word(start, end, timed["word"], chance)
