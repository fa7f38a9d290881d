"""Multiplying bytes by bytes, on processors with VNNI and without."""

import numpy as np
from numpy.typing import NDArray
from openvino import opset13 as ops

from reelgraph.models.openvino.checkpoint import Checkpoint, Floats
from reelgraph.models.openvino.layers import Compressed, Node, number, product, reshaped
from reelgraph.models.openvino.runtime import Network, compiled, instructions

_BLOCK, _TRIAL = 64, 512


def compressed(weights: Checkpoint) -> Compressed:
    """Layers whose activations are rounded as they come, by OpenVINO if it can: it is finer."""
    return Compressed(weights) if _openvino_rounds(Compressed(weights)) else Rotated(weights)


def prefers_convolution() -> bool:
    """With neither VNNI nor AVX-512, OpenVINO's product is half as fast as its convolution."""
    kernel, vnni = instructions()
    return not vnni and "brgemm" not in kernel


def levels_between(x: Node, first: Node, last: Node) -> Node:
    return ops.fake_quantize(x, first, last, number(0), number(255), 256)


def product_of_levels(levels: Node, weight: Floats, lowest: Floats, bias: Floats | None) -> Node:
    """`levels` are whole numbers from 0 to 255, which count each channel from its `lowest`."""
    _, vnni = instructions()
    scales = np.abs(weight).max(1, keepdims=True) / (127 if vnni else 64)
    rounded = np.rint(weight / scales)
    offset = (rounded * scales) @ lowest + (0 if bias is None else bias)
    multiply = _as_convolution if prefers_convolution() else _as_product
    return multiply(levels, rounded.astype("i1"), scales, offset)


class Rotated(Compressed):
    """Each token has one step for all its channels.

    A few channels are far wider than the rest, and would leave those no levels. So activations and
    weights are first rotated alike, which spreads them out and leaves the product as it was.
    The float kernel is slower, and a row's last bits there depend on its place in the batch.
    Past 1,024 inputs they depend on the threads too, which then share each sum.
    """

    def multiply(self, x: Node, weight: Floats, bias: Floats | None, name: str) -> Node:
        from scipy.linalg import hadamard  # only making a copy needs SciPy, which is slow to import

        rotation = (hadamard(_BLOCK) / _BLOCK**0.5).astype(np.float32)
        outputs, inputs = weight.shape
        weight = (weight.reshape(-1, _BLOCK) @ rotation).reshape(outputs, inputs) / 127
        blocks = product(_in_tokens_of(x, _BLOCK), ops.constant(rotation), None)
        tokens = _in_tokens_of(blocks, inputs)
        widest = ops.reduce_max(ops.absolute(tokens), [2], True) + number(1e-12)
        levels = levels_between(tokens / widest, number(-128 / 127), number(1))
        sums = product_of_levels(levels, weight, np.full(inputs, -128, np.float32), None)
        shape = [ops.gather(ops.shape_of(x), [0], 0), ops.constant(np.array([-1, outputs]))]
        rows = ops.reshape(sums, ops.concat(shape, 0), False) * widest
        return rows if bias is None else rows + bias[None, None]

    def _rough_logits(self, x: Node, name: str, quantized: list[Node]) -> Node:
        return self.linear(x, name)


def _openvino_rounds(layers: Compressed) -> bool:
    """It needs VNNI and, in some versions, AVX-512. Otherwise it ignores the option silently."""
    rows, weight = np.random.default_rng(0).standard_normal((2, _TRIAL, _TRIAL), np.float32)
    model = layers.network(layers.multiply(layers.input([-1, -1, _TRIAL]), weight, None, ""))
    (asked,), (plain,) = (Network(m)(rows[None]) for m in (compiled(model), compiled(model, 0)))
    return not np.allclose(asked, plain, atol=0.01)


def _in_tokens_of(x: Node, width: int) -> Node:
    return ops.reshape(x, np.array([0, -1, width]), True)


def _as_product(levels: Node, weight: NDArray[np.int8], scales: Floats, bias: Floats) -> Node:
    return product(levels, ops.convert(weight, np.float32) * scales, bias)


def _as_convolution(levels: Node, weight: NDArray[np.int8], scales: Floats, bias: Floats) -> Node:
    outputs, inputs = weight.shape
    strip = ops.transpose(reshaped(levels, 1, -1, 1, inputs), [0, 3, 1, 2])
    kernel = ops.convert(weight[..., None, None], np.float32) * scales[..., None, None]
    strip = ops.convolution(strip, kernel, [1, 1], [0, 0], [0, 0], [1, 1])
    strip += bias[None, :, None, None]
    # At a fixed size the first costs nothing. At any other, only the second has a quick kernel.
    if levels.get_output_partial_shape(0).is_static:
        strip = ops.transpose(strip, [0, 2, 3, 1])
    else:
        strip = ops.transpose(reshaped(strip, 1, 1, outputs, -1), [0, 3, 1, 2])
    return reshaped(strip, 1, -1, outputs)
