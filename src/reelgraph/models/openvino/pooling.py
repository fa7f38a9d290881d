"""Sky, walls and black bars need fewer tokens than a face does.

This is the part of the tuning that rewords most captions, and `benchmarks.pooling` judges it.
Pooling only the keys and values changes far more of them.
"""

import numpy as np
from openvino import opset13 as ops

from reelgraph.models.openvino.layers import Node, parts, reshaped

SHARE = 0.5
"""Of the squares of two by two patches, the plainest so many become one token each."""


class Pooled:
    """One picture's patch vectors, as fewer `tokens`."""

    def __init__(self, patches: Node, share: float) -> None:
        _, count, self._width = patches.get_output_shape(0)
        self._across, self._squares = round(count**0.5) // 2, count // 4
        self._plain = plain = round(self._squares * share)
        squares = reshaped(self._regrouped(patches, 2, self._across), -1, 4, self._width)
        means = ops.reduce_mean(squares, [1], True)
        details = squares - means
        self._order = self._ranked(ops.reduce_sum(details * details, [1, 2]))
        pooled, whole = parts(self._order, plain, self._squares - plain)
        self._details = ops.gather(details, pooled, 0)
        kept = (ops.gather(means, pooled, 0), ops.gather(squares, whole, 0))
        self.tokens = ops.concat([reshaped(each, 1, -1, self._width) for each in kept], 1)
        sizes = np.array([4] * plain + [1] * (count - 4 * plain), np.float32)
        self.bias = ops.constant(np.log(sizes)[None, None, None])
        """For attention, so that a pooled token weighs as much as its four did."""

    def patches(self, tokens: Node) -> Node:
        """A vector for each patch again. A pooled one gets back what set it apart."""
        pooled, whole = parts(reshaped(tokens, -1), self._plain * self._width, -1)
        pooled = reshaped(pooled, -1, 1, self._width) + self._details
        squares = ops.concat([pooled, reshaped(whole, -1, 4, self._width)], 0)
        squares = ops.gather(squares, self._ranked(self._order), 0)
        return reshaped(self._regrouped(squares, self._across, 2), 1, -1, self._width)

    def _regrouped(self, x: Node, outer: int, inner: int) -> Node:
        """From rows of patches to squares, or back."""
        grid = reshaped(x, self._across, outer, inner, 2 * self._width)
        return ops.transpose(grid, [0, 2, 1, 3])

    def _ranked(self, values: Node) -> Node:
        """The squares' places, by ascending value."""
        return ops.topk(values, np.array(self._squares), 0, "min", "value").output(1)
