"""Running a network on this machine's processor."""

import os
from functools import cache
from typing import Any

import numpy as np
import openvino as ov
from numpy.typing import NDArray
from openvino import opset13 as ops

from reelgraph.models.tuned.layers import number, product

GROUP = 64
"""So many neighbouring activations share a scale, when they are rounded to 8 bits as they come."""


class Network:
    """For one thread at a time.

    With `rounding`, activations meet `Compressed` weights in 8 bits, which is twice as fast on a
    processor with VNNI. Rounding also magnifies the least difference, so a row must not be padded:
    its result would depend on its batch.
    """

    def __init__(self, model: ov.Model, rounding: bool = False, **options: str) -> None:
        options |= {
            "INFERENCE_PRECISION_HINT": "f32",  # bfloat16 would word captions otherwise
            "KV_CACHE_PRECISION": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": str(GROUP if rounding else 0),
            "ENABLE_CPU_PINNING": "NO",  # two commands at once would be tied to the same cores
        }
        if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
            options["INFERENCE_NUM_THREADS"] = threads  # as torch reads it, and as Ray sets it
        self.request = core().compile_model(model, "CPU", options).create_infer_request()

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self.request.infer(inputs, share_inputs=True).values())

    def forget(self) -> None:
        """Empty what `Layers.remembered` holds."""
        self.request.reset_state()


@cache
def core() -> ov.Core:
    return ov.Core()


@cache
def instructions() -> tuple[str, bool]:
    """The kernel that multiplies bytes here, and whether it is exact.

    One without VNNI adds pairs of products in 16 bits, which the largest bytes overflow.
    """
    x = ops.parameter([1, GROUP, GROUP], np.float32)
    levels = ops.fake_quantize(x, number(0), number(1), number(0), number(1), 256)
    weight = ops.convert(ops.constant(np.full((GROUP, GROUP), 127, "i1")), np.float32)
    network = Network(
        ov.Model([product(levels, weight * number(1 / 127), None)], [x]), PERF_COUNT="YES"
    )
    (sums,) = network(np.ones((1, GROUP, GROUP), np.float32))
    steps = network.request.profiling_info
    kernel = next(step.exec_type for step in steps if step.node_type.startswith("FullyConnected"))
    return kernel, bool(np.allclose(sums, GROUP, rtol=0.01))


def description() -> str:
    kernel, exact = instructions()
    sets = {"amx": "AMX", "avx512": "AVX-512", "avx2": "AVX2"}
    found = next((name for key, name in sets.items() if key in kernel), kernel)
    version = ov.get_version().partition("-")[0]
    return f"OpenVINO {version} on the CPU, {found} {'with' if exact else 'without'} VNNI"
