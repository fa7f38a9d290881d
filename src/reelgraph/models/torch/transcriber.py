"""Timed words from any Whisper, run through transformers."""

import threading
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
import torch
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray
from transformers import WhisperForConditionalGeneration, WhisperProcessor

from reelgraph.models.hub import fetch
from reelgraph.models.torch.batching import AdaptiveBatcher
from reelgraph.models.torch.runtime import choose_device, fastest_dtype, using
from reelgraph.models.transcripts import (
    SAMPLE_RATE,
    Hints,
    Transcript,
    Word,
    is_invented,
    most_tokens,
    repeats_itself,
)
from reelgraph.settings import Settings

_BATCH_SIZES = {"cpu": 2, "mps": 4, "cuda": 12}
_Sounds = Sequence[NDArray[np.float32]]


class WhisperTranscriber:
    def __init__(self, settings: Settings) -> None:
        self._name, self._lock = settings.transcriber, threading.Lock()
        device, folder = choose_device(settings.device), fetch(settings.transcriber, settings)
        with using(self._name):
            self._processor = WhisperProcessor.from_pretrained(folder)
            self._model = WhisperForConditionalGeneration.from_pretrained(
                folder, dtype=fastest_dtype(device)
            ).to(device)
        tokens = getattr(self._model.generation_config, "lang_to_id", {})
        self._languages = {token[2:-2]: number for token, number in tokens.items()}
        """A model that knows only English has none."""
        self._batcher = AdaptiveBatcher(self._name, _BATCH_SIZES[device])

    def transcribe(self, sounds: _Sounds, hints: Hints) -> list[Transcript]:
        hints.check(self._name, self._languages or ["en"])
        with self._lock, using(self._name), torch.no_grad():
            found = self._batcher.map(partial(self._batch, hints=hints), sounds)
            return [
                self._batch([sound], hints, no_repeat_ngram_size=4)[0]
                if repeats_itself(transcript, len(sound))
                else transcript
                for sound, transcript in zip(sounds, found, strict=True)
            ]

    def _batch(self, sounds: _Sounds, hints: Hints, **search: Any) -> list[Transcript]:
        model = self._model
        given = self._processor(
            [*sounds], sampling_rate=SAMPLE_RATE, return_attention_mask=True, return_tensors="pt"
        ).to(model.device, model.dtype)
        encoded = model.get_encoder()(given.input_features)
        starts = torch.full((len(sounds), 1), model.config.decoder_start_token_id)
        first = model(encoder_outputs=encoded, decoder_input_ids=starts.to(model.device)).logits
        languages = self._languages_of(first[:, 0].float(), hints)
        if self._languages:
            search |= {"language": languages, "task": "transcribe"}
        if hints.prompt:
            prompt = self._processor.get_prompt_ids(hints.prompt, return_tensors="pt")
            search["prompt_ids"] = prompt.to(model.device)
        found = model.generate(
            encoder_outputs=encoded,
            attention_mask=given.attention_mask,
            max_new_tokens=most_tokens(max(map(len, sounds))),
            num_beams=1,
            return_token_timestamps=True,
            return_dict_in_generate=True,
            force_unique_generate_call=True,
            **search,
        )
        tokens = found["sequences"]
        logits = model(encoder_outputs=encoded, decoder_input_ids=tokens[:, :-1]).logits
        chances = logits.float().softmax(-1).gather(2, tokens[:, 1:, None])[..., 0]
        rows = zip(
            languages,
            tokens[:, 1:].tolist(),
            chances.tolist(),
            found["token_timestamps"].tolist(),
            first[:, 0].float().softmax(-1).tolist(),
            strict=True,
        )
        return [self._transcript(*row) for row in rows]

    def _languages_of(self, logits: torch.Tensor, hints: Hints) -> list[str]:
        if hints.language or not self._languages:
            return [hints.language or "en"] * len(logits)
        rows = logits[:, [*self._languages.values()]].softmax(-1).tolist()
        return hints.languages([dict(zip(self._languages, row, strict=True)) for row in rows])

    def _transcript(
        self,
        language: str,
        tokens: list[int],
        chances: list[float],
        times: list[float],
        first: list[float],
    ) -> Transcript:
        """`times` has one more than the others: each token lies between two of them."""
        backend = self._processor.tokenizer.backend_tokenizer
        tokenizer = Tokenizer(backend, bool(self._languages), "transcribe", language)
        begins = tokens.index(tokenizer.no_timestamps) + 1
        own = [at for at in range(begins, len(tokens)) if tokens[at] < tokenizer.eot]
        log_chances = np.log([chances[at] for at in own]).tolist()
        if not own or is_invented(np.mean(log_chances).item(), first[tokenizer.no_speech]):
            return Transcript(language, [])
        texts, pieces = tokenizer.split_to_word_tokens([tokens[at] for at in own])
        borders = pairwise(accumulate(map(len, pieces), initial=0))
        words = [
            Word(times[own[a]], times[own[b - 1] + 1], text, np.exp(log_chances[a:b]).mean().item())
            for text, (a, b) in zip(texts, borders, strict=True)
        ]
        return Transcript(language, words)
