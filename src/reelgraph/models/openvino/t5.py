"""The built-in parser, decoder and narrator: Flan-T5-small, with an adapter merged in."""

from collections.abc import Iterator

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from reelgraph.models.caching import MAX_INPUT_TOKENS, CachedTextModel
from reelgraph.models.openvino.checkpoint import Checkpoint, Floats, Tokens
from reelgraph.models.openvino.conversion import Converted
from reelgraph.models.openvino.decoding import Step, beam_search, greedy, padded_for_threads
from reelgraph.models.openvino.layers import (
    MASKED,
    Compressed,
    Layers,
    Node,
    attend,
    heads,
    number,
    parts,
)
from reelgraph.models.openvino.quantization import compressed
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.settings import Settings

_LAYERS, _HEADS, _HEAD, _EPSILON = 8, 6, 64, 1e-6
_BUCKETS, _MAX_DISTANCE = 32, 128
_START, _END = 0, 1
_LANES = 16
"""Padding in whole vectors leaves the order of sums alone. Otherwise a text's last bits would
depend on its batch, and rounding to 8 bits magnifies those."""


class TunedTextModel(CachedTextModel):
    def __init__(self, role: str, settings: Settings, progress: Progress) -> None:
        super().__init__()
        converted = Converted(role, settings, _networks, progress)
        self._encoder, self._decoder = converted.network("encoder"), converted.network("decoder")
        self._tokenizer = converted.tokenizer()
        self._tokenizer.enable_truncation(MAX_INPUT_TOKENS)
        self._tokenizer.enable_padding(pad_to_multiple_of=_LANES)

    def _generate(self, texts: list[str], max_tokens: int, beams: int) -> list[list[str]]:
        if beams == 1:
            found = [[own] for own in greedy(*self._start_decoding(texts), _END, max_tokens)]
        else:
            found = [
                beam_search(*self._start_decoding([text]), _END, max_tokens, beams)
                for text in texts
            ]
        return [[self._tokenizer.decode(tokens) for tokens in own] for own in found]

    def _start_decoding(self, texts: list[str]) -> tuple[Floats, Step]:
        """Encode the texts. Gives the first tokens' scores, and the way to the later ones'."""
        encoded = self._tokenizer.encode_batch([" ".join(text.split()) for text in texts])
        padding = np.where([each.attention_mask for each in encoded], 0, MASKED)[:, None, None]
        positions = np.arange(padding.shape[-1])
        offsets = positions[None] - positions[:, None]
        buckets = (offsets > 0) * _BUCKETS // 2 + _bucket(np.abs(offsets), _BUCKETS // 2)
        tokens = np.array([each.ids for each in encoded])
        cross_attention = [padding, *self._encoder(tokens, buckets, padding)]
        owners = np.arange(len(texts))
        self._decoder.reset_kv_cache()

        def step(tokens: Tokens, rows: Tokens, at: int) -> Floats:
            nonlocal owners, cross_attention
            if not np.array_equal(owners[rows], owners):
                owners, cross_attention = owners[rows], [each[rows] for each in cross_attention]
            behind = _bucket(np.arange(at + 1, -1, -1), _BUCKETS)[None]
            outputs = self._decoder(
                tokens[:, None], behind, rows.astype(np.int32), *cross_attention
            )
            return outputs[0]

        padded = padded_for_threads(step, self._decoder.threads)
        return padded(np.full(len(texts), _START), np.arange(len(texts)), -1), padded


def _bucket(distances: Tokens, count: int) -> Tokens:
    """Half of the buckets hold one distance each, and the rest ever more."""
    near = count // 2
    far = near + np.log(np.maximum(distances, 1) / near) / np.log(_MAX_DISTANCE / near) * near
    return np.where(distances < near, distances, np.minimum(far, count - 1)).astype(np.int64)


def _networks(weights: Checkpoint, _: Progress) -> Iterator[tuple[str, ov.CompiledModel]]:
    yield "encoder", compiled(_encoder(compressed(weights)))
    yield "decoder", compiled(_decoder(compressed(weights)))


def _encoder(layers: Layers) -> ov.Model:
    """The encoder, as far as the keys and values that each layer of the decoder attends to."""
    x = layers.embed(layers.input([-1, -1], np.int64), "shared")
    bias = _position_bias(layers, "encoder") + layers.input([-1, 1, 1, -1])
    for at in range(_LAYERS):
        name = f"encoder.block.{at}.layer"
        mixed = attend(*_query_key_value(layers, x, f"{name}.0"), bias, number(1))
        x = x + layers.linear(mixed, f"{name}.0.SelfAttention.o")
        x = x + _feed_forward(layers, x, f"{name}.1")
    x = layers.rms_norm(x, "encoder.final_layer_norm", _EPSILON)
    names = [
        f"decoder.block.{at}.layer.1.EncDecAttention.{k}" for at in range(_LAYERS) for k in "kv"
    ]
    return layers.network(*(heads(layers.linear(x, name), _HEADS) for name in names))


def _decoder(layers: Compressed) -> ov.Model:
    """The decoder, for one token of each row."""
    x = layers.embed(layers.input([-1, 1], np.int64), "shared")
    bias, rows = _position_bias(layers, "decoder"), layers.input([-1], np.int32)
    padding = layers.input([-1, 1, 1, -1])
    for at in range(_LAYERS):
        name = f"decoder.block.{at}.layer"
        query, *new = _query_key_value(layers, x, f"{name}.0")
        key, value = (layers.with_kv_cache(each, rows) for each in new)
        x = x + layers.linear(
            attend(query, key, value, bias, number(1)), f"{name}.0.SelfAttention.o"
        )
        normal = layers.rms_norm(x, f"{name}.1.layer_norm", _EPSILON)
        query = heads(layers.linear(normal, f"{name}.1.EncDecAttention.q"), _HEADS)
        key, value = (layers.input([-1, _HEADS, -1, _HEAD]) for _ in "kv")
        mixed = attend(query, key, value, padding, number(1))
        x = x + layers.linear(mixed, f"{name}.1.EncDecAttention.o")
        x = x + _feed_forward(layers, x, f"{name}.2")
    x = layers.rms_norm(x, "decoder.final_layer_norm", _EPSILON)
    return layers.network(layers.lm_head(x, "lm_head"))


def _position_bias(layers: Layers, stack: str) -> Node:
    table = layers.weights[f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
    return ops.gather(np.ascontiguousarray(table.T)[None], layers.input([-1, -1], np.int64), 2)


def _query_key_value(layers: Layers, x: Node, name: str) -> tuple[Node, Node, Node]:
    normal = layers.rms_norm(x, f"{name}.layer_norm", _EPSILON)
    three = layers.linear(normal, *(f"{name}.SelfAttention.{role}" for role in "qkv"))
    query, key, value = (heads(each, _HEADS) for each in parts(three, *[_HEADS * _HEAD] * 3))
    return query, key, value


def _feed_forward(layers: Layers, x: Node, name: str) -> Node:
    normal = layers.rms_norm(x, f"{name}.layer_norm", _EPSILON)
    gate, up = (layers.linear(normal, f"{name}.DenseReluDense.wi_{at}") for at in (0, 1))
    return layers.linear(ops.gelu(gate, "tanh") * up, f"{name}.DenseReluDense.wo")
