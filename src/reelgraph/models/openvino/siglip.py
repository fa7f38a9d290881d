"""SigLIP's towers. SmolVLM's vision tower has the same shape."""

import numpy as np
from numpy.typing import NDArray
from openvino import opset13 as ops
from PIL.Image import Image, Resampling

from reelgraph.models.openvino.layers import (
    Layers,
    Node,
    attend,
    heads,
    last_token,
    number,
    parts,
    product,
    reshaped,
)
from reelgraph.models.openvino.pooling import Pooled
from reelgraph.models.openvino.quantization import prefers_convolution

WIDTH, PATCH, TEXT_TOKENS = 768, 16, 64
_LAYERS, _HEADS = range(12), 12
_UNPOOLED = 3
"""So many layers see every patch, and find out which are alike."""


def pixels(picture: Image, side: int, resampling: Resampling) -> NDArray[np.uint8]:
    return np.array(picture.convert("RGB").resize((side, side), resampling))


def patch_vectors(layers: Layers, tower: str, side: int, pooling: float = 0) -> Node:
    """From the `pixels` of one picture to a vector for each patch, row by row.

    `pooling` is the share of the picture that is pooled.
    """
    across = side // PATCH
    grid = reshaped(layers.input([side, side, 3], np.uint8), across, PATCH, across, PATCH, 3)
    patches = reshaped(ops.transpose(grid, [0, 2, 4, 1, 3]), 1, across**2, -1)
    x = ops.convert(patches, np.float32) * number(2 / 255) - number(1)
    weight, bias, positions = (
        layers.weights[f"{tower}.embeddings.{name}"]
        for name in ("patch_embedding.weight", "patch_embedding.bias", "position_embedding.weight")
    )
    x = (
        product(x, ops.constant(weight.reshape(WIDTH, -1)), bias)
        + _resampled(positions, across)[None]
    )
    if pooling:
        pooled = Pooled(_encoded(layers, x, tower, _LAYERS[:_UNPOOLED]), pooling)
        x = pooled.patches(_encoded(layers, pooled.tokens, tower, _LAYERS[_UNPOOLED:], pooled.bias))
    else:
        x = _encoded(layers, x, tower, _LAYERS)
    return layers.layer_norm(x, f"{tower}.post_layernorm")


def _resampled(positions: NDArray[np.float32], across: int) -> NDArray[np.float32]:
    """The position embeddings for a grid of another size than the model was trained at."""
    trained = round(len(positions) ** 0.5)
    if across == trained:
        return positions
    from scipy.ndimage import zoom

    grid, scale = positions.reshape(trained, trained, WIDTH), across / trained
    resampled = zoom(grid, (scale, scale, 1), mode="nearest", grid_mode=True)
    return np.asarray(resampled, np.float32).reshape(-1, WIDTH)


def picture_vector(layers: Layers, side: int) -> Node:
    """One learnt query attends to the patches."""
    x, head = patch_vectors(layers, "vision_model", side), "vision_model.head"
    weight, bias = (layers.weights[f"{head}.attention.in_proj_{n}"] for n in ("weight", "bias"))
    query = ops.constant(layers.weights[f"{head}.probe"] @ weight[:WIDTH].T + bias[:WIDTH])
    key, value = parts(layers.multiply(x, weight[WIDTH:], bias[WIDTH:], head), WIDTH, WIDTH)
    x = attend(*(heads(each, _HEADS) for each in (query, key, value)))
    x = layers.linear(x, f"{head}.attention.out_proj")
    return x + _mlp(layers, layers.layer_norm(x, f"{head}.layernorm"), head)


def text_vector(layers: Layers) -> Node:
    tokens = layers.input([1, TEXT_TOKENS], np.int64)
    x = layers.embed(tokens, "text_model.embeddings.token_embedding")
    x = x + layers.weights["text_model.embeddings.position_embedding.weight"][None]
    x = last_token(_encoded(layers, x, "text_model", _LAYERS))
    return layers.linear(layers.layer_norm(x, "text_model.final_layer_norm"), "text_model.head")


def _encoded(layers: Layers, x: Node, tower: str, numbers: range, bias: Node = None) -> Node:
    for at in numbers:
        name = f"{tower}.encoder.layers.{at}"
        normal = layers.layer_norm(x, f"{name}.layer_norm1")
        three = layers.linear(normal, *(f"{name}.self_attn.{role}_proj" for role in "qkv"))
        query, key, value = (heads(each, _HEADS) for each in parts(three, WIDTH, WIDTH, WIDTH))
        mixed = attend(query, key, value, bias)
        x = x + layers.linear(mixed, f"{name}.self_attn.out_proj")
        x = x + _mlp(layers, layers.layer_norm(x, f"{name}.layer_norm2"), name)
    return x


def _mlp(layers: Layers, x: Node, name: str) -> Node:
    # The two forms differ by 0.0005 at most. A convolution's kernel is slow at the model's own.
    wide = ops.gelu(layers.linear(x, f"{name}.mlp.fc1"), "erf" if prefers_convolution() else "tanh")
    return layers.linear(wide, f"{name}.mlp.fc2")
