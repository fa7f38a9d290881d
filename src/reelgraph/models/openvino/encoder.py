"""The default encoder, all-MiniLM-L6-v2. It is so small that it stays in float32."""

from collections.abc import Iterator

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from reelgraph.models.caching import CachedEncoder
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.layers import MASKED, Layers, attend, heads, parts
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.settings import Settings

_LAYERS, _HEADS, _WIDTH, _EPSILON = 6, 12, 384, 1e-12
_MAX_TOKENS, _BATCH_SIZE = 256, 32


class TunedEncoder(CachedEncoder):
    def __init__(self, settings: Settings, progress: Progress) -> None:
        super().__init__()
        converted = Converted("encoder", settings, _networks, progress)
        self._network = converted.network("encoder")
        self._tokenizer = converted.tokenizer()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._tokenizer.enable_padding()

    def _encode(self, phrases: list[str]) -> list[Vectors]:
        ranked, vectors = sorted(phrases, key=len), dict[str, Vectors]()
        for start in range(0, len(ranked), _BATCH_SIZE):
            encoded = self._tokenizer.encode_batch(batch := ranked[start : start + _BATCH_SIZE])
            real = np.array([each.attention_mask for each in encoded])
            (tokens,) = self._network(
                np.array([each.ids for each in encoded]),
                np.arange(real.shape[1])[None],
                np.where(real, 0, MASKED)[:, None, None],
            )
            vectors.update(zip(batch, unit((tokens * real[..., None]).sum(1)), strict=True))
        return [vectors[phrase] for phrase in phrases]


def _networks(weights: Checkpoint, _: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    layers = Layers(weights)
    x = layers.embed(layers.input([-1, -1], np.int64), "embeddings.word_embeddings")
    x = x + layers.embed(layers.input([1, -1], np.int64), "embeddings.position_embeddings")
    x = x + weights["embeddings.token_type_embeddings.weight"][None, :1]
    x = layers.layer_norm(x, "embeddings.LayerNorm", _EPSILON)
    padding = layers.input([-1, 1, 1, -1])
    for at in range(_LAYERS):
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
    yield "encoder", compiled(layers.network(x))
