"""The captioner's language model, which keeps a KV cache from call to call."""

import numpy as np
import openvino as ov
from openvino import opset13 as ops

from reelgraph.models.openvino.checkpoint import Floats, Tokens
from reelgraph.models.openvino.layers import (
    MASKED,
    Compressed,
    Node,
    attend,
    heads,
    last_token,
    number,
    parts,
)
from reelgraph.models.openvino.runtime import Network

_LAYERS, _HEADS, _KEY_HEADS, _HEAD = 32, 15, 5, 64
_EPSILON, _ROPE_THETA = 1e-5, 100_000


def logits(language_model: Network, vectors: Floats, start: int, rows: Tokens) -> Floats:
    """Of each next token, after `vectors` that go on from position `start` of earlier `rows`."""
    count = vectors.shape[1]
    frequencies = float(_ROPE_THETA) ** -(np.arange(0, _HEAD, 2) / _HEAD)
    angles = np.outer(np.arange(start, start + count), np.tile(frequencies, 2))[None, None]
    causal_mask = np.triu(np.full((count, start + count), MASKED), start + 1)[None, None]
    cos_sin = (np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32))
    return language_model(vectors, *cos_sin, causal_mask, rows.astype(np.int32))[0]


def network(layers: Compressed, model: str) -> ov.Model:
    x = layers.input([-1, -1, _HEADS * _HEAD])
    cos, sin = layers.input([1, 1, -1, _HEAD]), layers.input([1, 1, -1, _HEAD])
    causal_mask, rows = layers.input([1, 1, -1, -1]), layers.input([-1], np.int32)

    # OpenVINO fuses these two, and attention with its KV cache, if they are written just so.
    def with_rotary_embedding(x: Node) -> Node:
        front = ops.slice(x, [0], [_HEAD // 2], [1], [3])
        back = ops.slice(x, [_HEAD // 2], [2**63 - 1], [1], [3])
        return x * cos + ops.concat([back * number(-1), front], -1) * sin

    def cached_and_repeated(x: Node) -> Node:
        copies = np.array([1, 1, _HEADS // _KEY_HEADS, 1, 1])
        x = ops.unsqueeze(layers.with_kv_cache(x, rows), 2)
        x = ops.broadcast(x, copies, broadcast_spec="BIDIRECTIONAL")
        return ops.reshape(x, np.array([0, _HEADS, -1, _HEAD]), True)

    counts = (_HEADS, _KEY_HEADS, _KEY_HEADS)
    for at in range(_LAYERS):
        name = f"{model}.layers.{at}"
        normal = layers.rms_norm(x, f"{name}.input_layernorm", _EPSILON)
        three = layers.linear(normal, *(f"{name}.self_attn.{role}_proj" for role in "qkv"))
        query, key, value = map(heads, parts(three, *(n * _HEAD for n in counts)), counts)
        query, key = with_rotary_embedding(query), with_rotary_embedding(key)
        mixed = attend(query, cached_and_repeated(key), cached_and_repeated(value), causal_mask)
        if at == _LAYERS - 1:  # no layer is left to read the others
            x, mixed = last_token(x), last_token(mixed)
        x = x + layers.linear(mixed, f"{name}.self_attn.o_proj")
        normal = layers.rms_norm(x, f"{name}.post_attention_layernorm", _EPSILON)
        gate, up = (layers.linear(normal, f"{name}.mlp.{part}_proj") for part in ("gate", "up"))
        x = x + layers.linear(ops.swish(gate) * up, f"{name}.mlp.down_proj")
    x = layers.rms_norm(x, f"{model}.norm", _EPSILON)
    return layers.network(layers.lm_head(x, "lm_head"))
