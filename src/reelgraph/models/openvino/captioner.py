"""The default captioner, SmolVLM2-500M-Video-Instruct: SigLIP's tower, and a small Llama."""

import math
import threading
from collections.abc import Iterator, Sequence

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from PIL.Image import Image, Resampling

from reelgraph.models.answers import (
    ANSWER_START,
    MAX_TOKENS,
    Question,
    in_like_batches,
    whole_sentences,
)
from reelgraph.models.openvino import llama, pooling, siglip
from reelgraph.models.openvino.calibration import calibrated
from reelgraph.models.openvino.checkpoint import Checkpoint, Floats, Tokens
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.decoding import greedy, padded_for_threads
from reelgraph.models.openvino.layers import Layers, Node, reshaped
from reelgraph.models.openvino.quantization import compressed
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.settings import Settings

_SIDE = 512
_SHUFFLE = 4
"""Pixel shuffle: a square of this many patches a side becomes one token."""
_IMAGE_MARK, _END = "<fake_token_around_image>", "<end_of_utterance>"
_BATCH_SIZE = 12
"""Questions answered at once. More would take memory and save little."""


class TunedCaptioner:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        converted = Converted("captioner", settings, _networks, progress)
        self._vision_tower = converted.network("vision_tower")
        self._embeddings = converted.network("embeddings")
        self._language_model = converted.network("language_model")
        self._tokenizer = converted.tokenizer()
        self._lock = threading.Lock()
        (self._end,) = self._tokenizer.encode(_END, add_special_tokens=False).ids
        # The model's chat template, with its processor's marks around a picture.
        self._prompt_start = self._embed("<|im_start|>User:")
        self._image_start = self._embed(f"{_IMAGE_MARK}<global-img>")
        self._image_end = self._embed(_IMAGE_MARK)
        self._closing = self._embed(f"{_END}\nAssistant: {ANSWER_START}")
        self._tokenizer.encode_special_tokens = True  # a mark in the user's prompt is only text

    def caption(self, questions: Sequence[Question]) -> list[str]:
        with self._lock:
            pictures = {id(each): each for question in questions for each in question.pictures}
            seen = {key: self.see(picture) for key, picture in pictures.items()}

            def prompt(question: Question) -> Floats:
                whole = self.prompt([seen[id(each)] for each in question.pictures], question.prompt)
                return whole if question.for_caption else whole[:-1]  # which is `ANSWER_START`

            answers = in_like_batches([*map(prompt, questions)], len, self._answer_in_batches)
        return [
            answer if question.for_caption else answer.removeprefix(ANSWER_START).strip()
            for question, answer in zip(questions, answers, strict=True)
        ]

    def see(self, picture: Image) -> Floats:
        (tokens,) = self._vision_tower(siglip.pixels(picture, _SIDE, Resampling.LANCZOS))
        return np.concatenate([self._image_start, tokens[0], self._image_end])

    def prompt(self, seen: Sequence[Floats], text: str) -> Floats:
        return np.concatenate([self._prompt_start, *seen, self._embed(text), self._closing])

    def _answer_in_batches(self, prompts: list[Floats]) -> list[str]:
        batches = np.array_split(np.array(prompts), math.ceil(len(prompts) / _BATCH_SIZE))
        return [answer for batch in batches for answer in self.answer(batch)]

    def answer(self, prompts: Floats) -> list[str]:
        self._language_model.reset_kv_cache()
        first = llama.logits(self._language_model, prompts, 0, np.arange(len(prompts)))

        def step(tokens: Tokens, rows: Tokens, at: int) -> Floats:
            (vectors,) = self._embeddings(tokens)
            return llama.logits(self._language_model, vectors[:, None], prompts.shape[1] + at, rows)

        padded = padded_for_threads(step, self._language_model.threads)
        outputs = greedy(first, padded, self._end, MAX_TOKENS)
        return [whole_sentences(ANSWER_START + self._tokenizer.decode(own)) for own in outputs]

    def _embed(self, text: str) -> Floats:
        tokens = self._tokenizer.encode(text, add_special_tokens=False).ids
        return self._embeddings(np.array(tokens))[0]


def vision_tower(weights: Checkpoint, progress: Progress, pooled: float) -> ov.CompiledModel:
    def patches(layers: Layers) -> Node:
        return siglip.patch_vectors(layers, "model.vision_model", _SIDE, pooled)

    layers = calibrated(weights, patches, _SIDE, progress)
    across = _SIDE // siglip.PATCH // _SHUFFLE
    squares = ops.transpose(reshaped(patches(layers), across, _SHUFFLE, across, -1), [0, 2, 1, 3])
    tokens = layers.linear(
        reshaped(squares, 1, across**2, -1), "model.connector.modality_projection.proj"
    )
    return compiled(layers.network(tokens))


def _networks(weights: Checkpoint, progress: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    yield "vision_tower", vision_tower(weights, progress, pooling.SHARE)
    layers = Layers(weights)
    embeddings = layers.embed(layers.input([-1], np.int64), "model.text_model.embed_tokens")
    yield "embeddings", compiled(layers.network(embeddings))
    yield "language_model", compiled(llama.network(compressed(weights), "model.text_model"))
