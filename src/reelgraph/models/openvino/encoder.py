"""The two default text encoders, both MiniLM. They are so small that they multiply in float32."""

from abc import abstractmethod
from collections.abc import Iterator

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from sentencepiece import SentencePieceProcessor

from reelgraph.models.caching import CachedEncoder
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.layers import MASKED, Compressed, Layers, attend, heads, parts
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.settings import Settings

_HEADS, _WIDTH, _EPSILON = 12, 384, 1e-12
_BATCH_SIZE = 32
_START, _END, _UNKNOWN = 0, 2, 3
"""XLM-R puts these tokens first, which moves each of SentencePiece's own up by one."""


class _MiniLM(CachedEncoder):
    def __init__(self, converted: Converted) -> None:
        super().__init__()
        self._network = converted.network("encoder")

    @abstractmethod
    def _tokens(self, phrases: list[str]) -> list[list[int]]: ...

    def _encode(self, phrases: list[str]) -> list[Vectors]:
        ranked, vectors = sorted(phrases, key=len), dict[str, Vectors]()
        for start in range(0, len(ranked), _BATCH_SIZE):
            encoded = self._tokens(batch := ranked[start : start + _BATCH_SIZE])
            places = np.arange(max(map(len, encoded)))
            real = places < np.array([*map(len, encoded)])[:, None]
            ids = np.zeros(real.shape, np.int64)
            ids[real] = np.concatenate(encoded)
            (tokens,) = self._network(ids, places[None], np.where(real, 0, MASKED)[:, None, None])
            vectors.update(zip(batch, unit((tokens * real[..., None]).sum(1)), strict=True))
        return [vectors[phrase] for phrase in phrases]


class TunedEncoder(_MiniLM):
    """all-MiniLM-L6-v2."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        converted = Converted("encoder", settings, _english, progress)
        super().__init__(converted)
        self._tokenizer = converted.tokenizer()
        self._tokenizer.enable_truncation(256)
        self._tokenizer.no_padding()

    def _tokens(self, phrases: list[str]) -> list[list[int]]:
        return [each.ids for each in self._tokenizer.encode_batch(phrases)]


class TunedSearchEncoder(_MiniLM):
    """paraphrase-multilingual-MiniLM-L12-v2."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        converted = Converted("search_encoder", settings, _multilingual, progress)
        super().__init__(converted)
        # The same tokenizer as tokenizer.json holds, which takes many times as long to load.
        self._tokenizer = SentencePieceProcessor(str(converted.source / "sentencepiece.bpe.model"))

    def _tokens(self, phrases: list[str]) -> list[list[int]]:
        return [
            [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces[:126]), _END]
            for pieces in map(self._tokenizer.encode, phrases)
        ]


def _english(weights: Checkpoint, _: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    yield "encoder", compiled(_network(Layers(weights), Layers(weights), 6))


def _multilingual(weights: Checkpoint, _: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    """Its vocabulary is four fifths of its weights, and is kept in 8 bits."""
    yield "encoder", compiled(_network(Layers(weights), Compressed(weights), 12))


def _network(layers: Layers, vocabulary: Layers, depth: int) -> ov.Model:
    x = vocabulary.embed(layers.input([-1, -1], np.int64), "embeddings.word_embeddings")
    x = x + layers.embed(layers.input([1, -1], np.int64), "embeddings.position_embeddings")
    x = x + layers.weights["embeddings.token_type_embeddings.weight"][None, :1]
    x = layers.layer_norm(x, "embeddings.LayerNorm", _EPSILON)
    padding = layers.input([-1, 1, 1, -1])
    for at in range(depth):
        name = f"encoder.layer.{at}"
        three = layers.linear(x, *(f"{name}.attention.self.{n}" for n in ("query", "key", "value")))
        query, key, value = (
            heads(n, _HEADS, _WIDTH // _HEADS) for n in parts(three, *[_WIDTH] * 3)
        )
        x = x + layers.linear(attend(query, key, value, padding), f"{name}.attention.output.dense")
        x = layers.layer_norm(x, f"{name}.attention.output.LayerNorm", _EPSILON)
        wide = ops.gelu(layers.linear(x, f"{name}.intermediate.dense"), "erf")
        x = x + layers.linear(wide, f"{name}.output.dense")
        x = layers.layer_norm(x, f"{name}.output.LayerNorm", _EPSILON)
    return layers.network(x)
