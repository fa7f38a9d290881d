"""Whisper in 8 bits.

Whisper was trained on sounds that are padded to 30 seconds, and its encoder's cost grows with the
square of that length. So a sound gets little padding, and only if that fails is it tried again with
all of it. Likewise a beam search runs only where greedy decoding is unsure.
"""

import threading
import weakref
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

import ctranslate2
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
_SURE, _FAILED = -0.25, -0.7
"""Means of the logarithms of the tokens' chances."""
_MAY_BE_SILENT = 0.3
_BEAMS = 4
_OPENING = 200
"""Of the encoder's steps, of which there are 50 in a second."""

_Sound = NDArray[np.float32]


class _Attempt(NamedTuple):
    transcript: Transcript
    log_chance: float
    no_speech: float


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
        weakref.finalize(self, _unload, self._whisper.model).atexit = False

    def transcribe(self, sounds: Sequence[_Sound], hints: Hints) -> list[Transcript]:
        hints.check(self._name, self._whisper.supported_languages)
        places = sorted(range(len(sounds)), key=lambda at: -len(sounds[at]))
        done: dict[int, Transcript] = {}
        with self._lock:
            for first in range(0, len(places), _BATCH_SIZE):
                own = places[first : first + _BATCH_SIZE]
                attempts = self._attempt([sounds[at] for at in own], _PADDING, hints)
                for at, attempt in zip(own, attempts, strict=True):
                    done[at] = self._mended(attempt, sounds[at], hints)
                hints = hints._replace(usual=hints.usual or done[places[0]].language)
            ctranslate2.clear_cpu_allocator_cache()
        return [done[at] for at in range(len(sounds))]

    def _mended(self, attempt: _Attempt, sound: _Sound, hints: Hints) -> Transcript:
        lost = attempt.log_chance < _FAILED and attempt.no_speech < _MAY_BE_SILENT
        if lost or repeats_itself(attempt.transcript, len(sound)):
            (attempt,) = self._attempt([sound], _WHOLE, hints)
        if repeats_itself(attempt.transcript, len(sound)):
            (attempt,) = self._attempt([sound], _WHOLE, hints, no_repeat_ngram_size=4)
        invented = is_invented(attempt.log_chance, attempt.no_speech)
        return attempt.transcript._replace(words=[]) if invented else attempt.transcript

    def _attempt(
        self, sounds: list[_Sound], padding: int, hints: Hints, **search: Any
    ) -> list[_Attempt]:
        whisper, longest = self._whisper, max(map(len, sounds))
        seconds = min(max(round(longest / SAMPLE_RATE + padding), _SHORTEST), _WHOLE)
        encoded = np.concatenate([self._encoded(sound, seconds) for sound in sounds])
        languages = self._languages(encoded, hints)
        tokenizers = [
            Tokenizer(whisper.hf_tokenizer, whisper.model.is_multilingual, "transcribe", language)
            for language in languages
        ]
        earlier = tokenizers[0].encode(hints.prompt)
        prompts = [whisper.get_prompt(own, earlier, without_timestamps=True) for own in tokenizers]
        generate = partial(
            whisper.model.generate,
            # CTranslate2 writes half as many tokens as this.
            max_length=min(2 * (len(prompts[0]) + most_tokens(longest)), whisper.max_length),
            suppress_tokens=get_suppressed_tokens(tokenizers[0], [-1]),
            return_scores=True,
            return_no_speech_prob=True,
            **search,
        )
        found = generate(_view(encoded), prompts, beam_size=1)
        if unsure := [at for at, each in enumerate(found) if _FAILED < each.scores[0] < _SURE]:
            again = generate(_view(encoded[unsure]), [prompts[n] for n in unsure], beam_size=_BEAMS)
            for at, better in zip(unsure, again, strict=True):
                found[at] = better
        return [
            _Attempt(
                Transcript(language, self._words(each.sequences_ids[0], own, steps, len(sound))),
                each.scores[0],
                each.no_speech_prob,
            )
            for language, own, each, steps, sound in zip(
                languages, tokenizers, found, encoded, sounds, strict=True
            )
        ]

    def _encoded(self, sound: _Sound, seconds: int) -> NDArray[np.float32]:
        """One at a time is quicker than a batch, which would not fit the processor's cache."""
        padded = np.pad(sound, (0, SAMPLE_RATE * seconds - len(sound)))
        return np.array(self._whisper.encode(self._whisper.feature_extractor(padded, padding=0)))

    def _languages(self, encoded: NDArray[np.float32], hints: Hints) -> list[str]:
        if hints.language or not self._whisper.model.is_multilingual:
            return [hints.language or "en"] * len(encoded)

        def detect(steps: NDArray[np.float32]) -> list[str]:
            found = self._whisper.model.detect_language(_view(steps))
            return hints.languages(
                [{token[2:-2]: chance for token, chance in own} for own in found]
            )

        if hints.usual and {*detect(encoded[:, :_OPENING])} == {hints.usual}:
            return [hints.usual] * len(encoded)
        return detect(encoded)

    def _words(
        self, tokens: list[int], tokenizer: Tokenizer, steps: NDArray[np.float32], samples: int
    ) -> list[Word]:
        if not (text := [token for token in tokens if token < tokenizer.eot]):
            return []
        frames = max(2, samples // self._whisper.feature_extractor.hop_length)
        (timed,) = self._whisper.find_alignment(tokenizer, [text], _view(steps[None]), frames)
        return [*map(_word, timed)]


def _view(steps: NDArray[np.float32]) -> Any:
    return ctranslate2.StorageView.from_array(np.ascontiguousarray(steps))


def _word(timed: dict[str, Any]) -> Word:
    start, end, chance = (float(timed[key]) for key in ("start", "end", "probability"))
    return Word(start, end, timed["word"], chance)


def _unload(model: ctranslate2.models.Whisper) -> None:
    """Otherwise the weights' memory would only pass to CTranslate2's own cache."""
    model.unload_model()
    ctranslate2.clear_cpu_allocator_cache()
