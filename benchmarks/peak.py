"""How near a captioner comes to the processor's own speed at multiplying matrices."""

import time
from collections.abc import Callable

import numpy as np

_SIDE, _RUNS = 2048, 20

# SmolVLM2-500M's work for one frame, from its shape. A multiplication and an addition count as two.
_PATCHES, _POOLED = [1024] * 12, [1024] * 3 + [640] * 9  # in each layer of the vision tower
_TOKENS = 92 + 13  # the prompt's and a usual answer's
_TEXT = 2 * _TOKENS * 32 * 960 * (2 * 960 + 2 * 320 + 3 * 2560)


def peaks() -> tuple[float, float]:
    """Operations a second in float32 and in 8 bits, by the quickest of many large products."""
    from reelgraph.models.openvino.layers import Layers, number
    from reelgraph.models.openvino.quantization import levels_between, product_of_levels
    from reelgraph.models.openvino.runtime import compiled

    square = np.random.default_rng(0).random((_SIDE, _SIDE), np.float32)
    layers = Layers({})
    levels = levels_between(layers.input([1, _SIDE, _SIDE]), number(0), number(1))
    rows = product_of_levels(levels, square, np.zeros(_SIDE, np.float32), None)
    request = compiled(layers.network(rows)).create_infer_request()
    integers = _rate(lambda: request.infer([square[None]], True, True))
    return _rate(lambda: square @ square), integers


def least_seconds(floats: float, weights: float, pooled: bool) -> float:
    """For one frame, at these rates for attention and for products with weights."""
    layers = _POOLED if pooled else _PATCHES
    attention = sum(2 * 2 * tokens**2 * 768 for tokens in layers)
    return attention / floats + (2 * sum(layers) * 12 * 768**2 + _TEXT) / weights


def _rate(multiply: Callable[[], object]) -> float:
    times = []
    for _ in range(_RUNS):
        started = time.perf_counter()
        multiply()
        times.append(time.perf_counter() - started)
    return 2 * _SIDE**3 / min(times)
