"""Running a network on this machine's processor."""

import os
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from numpy.typing import NDArray
from openvino import opset13 as ops

from reelgraph.models import memory
from reelgraph.models.openvino.layers import Node, number, product

_PROBE_SIDE = 64
_GROUP = 32
"""With VNNI, activations are rounded to 8 bits as they come to `Compressed` weights, which is
twice as fast. So many neighbours share a scale."""


def compiled(model: ov.Model, group: int = _GROUP) -> ov.CompiledModel:
    return _core().compile_model(model, "CPU", _options(group))


class Network:
    """For one thread at a time."""

    def __init__(self, model: ov.CompiledModel) -> None:
        self.request = model.create_infer_request()
        self.threads: int = model.get_property("INFERENCE_NUM_THREADS")

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        return list(self.request.infer(inputs, share_inputs=True).values())

    def reset_kv_cache(self) -> None:
        """Empty what `Layers.with_kv_cache` holds."""
        self.request.reset_state()


class SavedNetwork(Network):
    """From a file that a compiled model was exported to, which is quicker than compiling."""

    def __init__(self, file: Path) -> None:
        self._pages = memory.mapped(file)
        shared = ov.Tensor(np.frombuffer(self._pages, np.uint8), shared_memory=True)
        super().__init__(_core().import_model(shared, "CPU", _options(_GROUP)))
        self._fresh = True

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs = super().__call__(*inputs)
        if self._fresh:  # the weights have now been copied into the kernels' own layout
            memory.drop(self._pages)
        self._fresh = False
        return outputs


def byte_product(side: int, level: int) -> ov.CompiledModel:
    """Multiplies a square of numbers from 0 to 1, in 8 bits, by one that holds only `level`."""
    x: Node = ops.parameter([1, side, side], np.float32)
    levels = ops.fake_quantize(x, number(0), number(1), number(0), number(1), 256)
    weight = ops.convert(np.full((side, side), level, "i1"), np.float32) * number(1 / level)
    model = ov.Model([product(levels, weight, None)], [x])
    return _core().compile_model(model, "CPU", _options(0) | {"PERF_COUNT": "YES"})


@cache
def instructions() -> tuple[str, bool]:
    """The kernel that multiplies bytes here, and whether it is exact.

    One without VNNI adds pairs of products in 16 bits, which the largest bytes overflow.
    """
    network = Network(byte_product(_PROBE_SIDE, 127))
    (sums,) = network(np.ones((1, _PROBE_SIDE, _PROBE_SIDE), np.float32))
    steps = network.request.profiling_info
    kernel = next(step.exec_type for step in steps if step.node_type.startswith("FullyConnected"))
    return kernel, bool(np.allclose(sums, _PROBE_SIDE, rtol=0.01))


def processor() -> str:
    """What a compiled model is good for."""
    return f"{_core().get_property('CPU', 'FULL_DEVICE_NAME')} {instructions()}"


def description() -> str:
    kernel, exact = instructions()
    sets = {"amx": "AMX", "avx512": "AVX-512", "avx2": "AVX2", "jit_gemm": "AVX2 or less"}
    found = next((name for key, name in sets.items() if key in kernel), kernel)
    version = ov.get_version().partition("-")[0]
    return f"OpenVINO {version} on the CPU, {found} {'with' if exact else 'without'} VNNI"


def _options(group: int) -> dict[str, str]:
    """An exported model does not keep these, so they are given again when it is read."""
    options = {
        "INFERENCE_PRECISION_HINT": "f32",  # bfloat16 would word captions otherwise
        "KV_CACHE_PRECISION": "u8",
        "DYNAMIC_QUANTIZATION_GROUP_SIZE": str(group if group and instructions()[1] else 0),
        "ENABLE_CPU_PINNING": "NO",  # two commands at once would be tied to the same cores
    }
    if (threads := os.environ.get("OMP_NUM_THREADS", "")).isdigit():
        options["INFERENCE_NUM_THREADS"] = threads  # as torch reads it, and as Ray sets it
    return options


@cache
def _core() -> ov.Core:
    return ov.Core()
