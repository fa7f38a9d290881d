"""The parts that transformer networks are made of, as OpenVINO operations."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import openvino as ov
from openvino import opset13 as ops
from openvino.op.util import Variable, VariableInfo

from reelgraph.models.openvino.checkpoint import Checkpoint, Floats

Node = Any
_RESCORED = 8
MASKED = np.float32(-1e9)
"""Added to the attention scores of what a token must not see."""


class Layers:
    """Builds one network from a checkpoint, in float32. A subclass multiplies in fewer bits."""

    def __init__(self, weights: Checkpoint) -> None:
        self.weights = weights
        self._inputs: list[Node] = []
        self._kv_cache_writes: list[Node] = []

    def input(self, shape: Sequence[int], kind: type = np.float32) -> Node:
        """The network takes its inputs in the order they are made. A size of -1 is any."""
        self._inputs.append(ops.parameter(list(shape), kind))
        return self._inputs[-1]

    def network(self, *outputs: Node) -> ov.Model:
        return ov.Model([*map(ops.result, outputs)], self._kv_cache_writes, self._inputs)

    def linear(self, x: Node, *names: str) -> Node:
        """The named layers side by side, since one wide product is quicker than several."""
        weight = np.concatenate([self.weights[f"{name}.weight"] for name in names])
        biases = [self.weights[f"{name}.bias"] for name in names if f"{name}.bias" in self.weights]
        return self.multiply(x, weight, np.concatenate(biases) if biases else None, names[0])

    def multiply(self, x: Node, weight: Floats, bias: Floats | None, name: str) -> Node:
        return product(x, ops.constant(weight), bias)

    def embed(self, tokens: Node, name: str) -> Node:
        return ops.gather(ops.constant(self.weights[f"{name}.weight"]), tokens, 0)

    def layer_norm(self, x: Node, name: str) -> Node:
        normal = ops.mvn(x, np.array([-1]), True, 1e-6, "inside_sqrt")
        return normal * self._row(f"{name}.weight") + self._row(f"{name}.bias")

    def rms_norm(self, x: Node, name: str, epsilon: float) -> Node:
        mean = ops.reduce_mean(ops.power(x, number(2)), np.array([-1]), True)
        inverse = ops.power(ops.sqrt(mean + number(epsilon)), number(-1))
        return ops.constant(self._row(f"{name}.weight")) * (x * inverse)

    def with_kv_cache(self, new: Node, rows: Node) -> Node:
        """Keys or values, after those of earlier calls. `rows` picks the rows that go on."""
        _, heads, _, width = (size.get_max_length() for size in new.get_output_partial_shape(0))
        info = VariableInfo()
        info.variable_id, info.data_type = f"kv cache {len(self._kv_cache_writes)}", ov.Type.f32
        info.data_shape = ov.PartialShape([-1, heads, -1, width])
        cache = Variable(info)
        empty = ops.concat([ops.shape_of(rows), ops.constant(np.array([heads, 0, width]))], 0)
        past = ops.read_value(ops.broadcast(number(0), empty), cache)
        whole = ops.concat([ops.gather(past, rows, 0), new], 2)
        self._kv_cache_writes.append(ops.assign(whole, cache))
        return whole

    def _row(self, name: str) -> Floats:
        return self.weights[name][None, None]


class Compressed(Layers):
    """Weights in 8 bits, with a scale and a zero point for each row."""

    def multiply(self, x: Node, weight: Floats, bias: Floats | None, name: str) -> Node:
        return product(x, _dequantized(*_quantized(weight)), bias)

    def embed(self, tokens: Node, name: str) -> Node:
        return _dequantized_rows(_quantized(self.weights[f"{name}.weight"]), tokens)

    def lm_head(self, x: Node, name: str) -> Node:
        """Each token's logit, the likeliest few by a second byte of their weights.

        In 8 bits alone, this layer would change as many answers as all the others together.
        """
        weight = self.weights[f"{name}.weight"]
        levels, zeros, scales = coarse = _quantized(weight)
        rough = self._rough_logits(x, name, coarse)
        weight -= (levels.data - zeros.data.astype(np.float32)) * scales.data
        likeliest = ops.topk(rough, np.array(_RESCORED), 2, "max", "none").output(1)
        rows = _dequantized_rows(coarse, likeliest) + _dequantized_rows(
            _quantized(weight), likeliest
        )
        exact = ops.reduce_sum(rows * ops.unsqueeze(x, 2), [3])
        return ops.squeeze(ops.scatter_elements_update(rough, likeliest, exact, 2), [1])

    def _rough_logits(self, x: Node, name: str, quantized: list[Node]) -> Node:
        return product(x, _dequantized(*quantized), None)


def number(value: float) -> Node:
    """OpenVINO would take a NumPy scalar for an integer."""
    return ops.constant(np.array(value, np.float32))


def product(x: Node, weight: Node, bias: Floats | None) -> Node:
    rows = ops.matmul(x, weight, False, True)
    return rows if bias is None else rows + bias[None, None]


def parts(x: Node, *widths: int) -> list[Node]:
    """Undo `Layers.linear` of several layers."""
    return list(ops.variadic_split(x, -1, np.array(widths)).outputs())


def heads(x: Node, count: int) -> Node:
    """From rows, tokens and channels to rows, heads, tokens and channels."""
    return ops.transpose(ops.reshape(x, np.array([0, 0, count, 64]), True), [0, 2, 1, 3])


def attend(
    query: Node, key: Node, value: Node, bias: Node | None = None, scale: Node | None = None
) -> Node:
    """Takes `heads`, and joins them again."""
    mixed = ops.scaled_dot_product_attention(query, key, value, bias, scale)
    _, count, _, width = (size.get_max_length() for size in query.get_output_partial_shape(0))
    return ops.reshape(ops.transpose(mixed, [0, 2, 1, 3]), np.array([0, 0, count * width]), True)


def reshaped(x: Node, *shape: int) -> Node:
    return ops.reshape(x, np.array(shape), False)


def last_token(x: Node) -> Node:
    return ops.gather(x, np.array([-1]), 1)


def _quantized(weight: Floats) -> list[Node]:
    low = np.minimum(weight.min(1, keepdims=True), 0)
    scales = np.maximum(weight.max(1, keepdims=True) - low, 1e-12) / 255
    zeros = np.rint(-low / scales)
    levels = weight / scales + zeros
    np.rint(levels, out=levels).clip(0, 255, out=levels)
    return [ops.constant(part) for part in (levels.astype("u1"), zeros.astype("u1"), scales)]


def _dequantized_rows(quantized: list[Node], rows: Node) -> Node:
    return _dequantized(*(ops.gather(part, rows, 0) for part in quantized))


def _dequantized(levels: Node, zeros: Node, scales: Node) -> Node:
    return (ops.convert(levels, np.float32) - ops.convert(zeros, np.float32)) * scales
