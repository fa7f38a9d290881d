"""The default captioner, SmolVLM2-500M-Video-Instruct: SigLIP's tower, and a small Llama."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from PIL.Image import Image, Resampling

from reelgraph.models.answers import ANSWER_START, MAX_TOKENS, whole_sentences
from reelgraph.models.openvino import llama, siglip
from reelgraph.models.openvino.calibration import calibrated
from reelgraph.models.openvino.checkpoint import Checkpoint, Floats, Tokens
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.decoding import greedy, steadied
from reelgraph.models.openvino.layers import Layers, Node, reshaped
from reelgraph.models.openvino.quantization import compressed
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.settings import Settings

_SIDE = 512
_SQUARE = 4
"""A square of this many patches a side becomes one token."""
_EDGE, _END = "<fake_token_around_image>", "<end_of_utterance>"
_ROWS = 8
"""Pictures answered at once. More would take memory and save little."""


class TunedCaptioner:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        converted = Converted("captioner", settings, _networks, progress)
        self._sight = converted.network("sight")
        self._words = converted.network("words")
        self._speech = converted.network("speech")
        self._tokenizer = converted.tokenizer()
        self._running = threading.Lock()
        (self._end,) = self._tokenizer.encode(_END, add_special_tokens=False).ids
        # The model's chat template, with its processor's marks around a picture.
        self._opening = self._vectors("<|im_start|>User:")
        self._before, self._after = self._vectors(f"{_EDGE}<global-img>"), self._vectors(_EDGE)
        closing = self._vectors(f"{_END}\nAssistant: {ANSWER_START}")
        self._tokenizer.encode_special_tokens = True  # a mark in the user's prompt is only text
        self._question = np.concatenate([self._vectors(settings.prompt), closing])

    def caption(self, pictures: Sequence[Image]) -> list[str]:
        captions = []
        with self._running:
            for start in range(0, len(pictures), _ROWS):
                captions += self.answer([[self.see(p)] for p in pictures[start : start + _ROWS]])
        return captions

    def see(self, picture: Image) -> Floats:
        (tokens,) = self._sight(siglip.pixels(picture, _SIDE, Resampling.LANCZOS))
        return np.concatenate([self._before, tokens[0], self._after])

    def answer(self, seen: Sequence[Sequence[Floats]]) -> list[str]:
        """An answer for each row of pictures. The rows are of one length."""
        prompts = np.array([np.concatenate([self._opening, *row, self._question]) for row in seen])
        self._speech.forget()
        first = llama.scores(self._speech, prompts, 0, np.arange(len(seen)))

        def step(tokens: Tokens, rows: Tokens, at: int) -> Floats:
            (vectors,) = self._words(tokens)
            return llama.scores(self._speech, vectors[:, None], prompts.shape[1] + at, rows)

        written = greedy(first, steadied(step, self._speech.threads), self._end, MAX_TOKENS)
        return [whole_sentences(ANSWER_START + self._tokenizer.decode(own)) for own in written]

    def _vectors(self, text: str) -> Floats:
        return self._words(np.array(self._tokenizer.encode(text, add_special_tokens=False).ids))[0]


def _networks(weights: Checkpoint, progress: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    def patches(layers: Layers) -> Node:
        return siglip.patch_vectors(layers, "model.vision_model", _SIDE, pooling=True)

    layers = calibrated(weights, patches, _SIDE, progress)
    across = _SIDE // siglip.PATCH // _SQUARE
    squares = ops.transpose(reshaped(patches(layers), across, _SQUARE, across, -1), [0, 2, 1, 3])
    tokens = layers.linear(
        reshaped(squares, 1, across**2, -1), "model.connector.modality_projection.proj"
    )
    yield "sight", compiled(layers.network(tokens))
    layers = Layers(weights)
    words = layers.embed(layers.input([-1], np.int64), "model.text_model.embed_tokens")
    yield "words", compiled(layers.network(words))
    yield "speech", compiled(llama.network(compressed(weights), "model.text_model"))
