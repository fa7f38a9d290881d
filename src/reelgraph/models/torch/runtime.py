"""What every model that runs in torch needs: a device, and failures in Reelgraph's words."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import torch
import transformers

from reelgraph.errors import ModelError, ReelgraphError, one_line

log = logging.getLogger(__name__)

_OUT_OF_MEMORY = re.compile(
    "out of memory"  # CUDA's runtime and driver, Triton, and MPS
    "|CUDA_ERROR_OUT_OF_MEMORY"
    "|CU[A-Z_]+_ALLOC_FAILED"  # cuBLAS, cuFFT, cuSOLVER, cuSPARSE and cuDNN 8
    "|DEVICE_ALLOCATION_FAILED"  # cuDNN 9
    "|Invalid buffer size"  # one tensor is larger than MPS allows
)


def choose_device(wanted: str) -> str:
    """The device that was asked for, or for `auto` the best one that is there."""
    present = {
        "cuda": wanted in ("auto", "cuda") and torch.cuda.is_available() and _runs_on_cuda(),
        "mps": torch.backends.mps.is_available(),
        "cpu": True,
    }
    if wanted == "auto":
        return next(device for device, found in present.items() if found)
    if not present[wanted]:
        raise ModelError(f"torch finds no {wanted} device to use. Set the device to auto or cpu.")
    return wanted


@cache
def _runs_on_cuda() -> bool:
    """torch also calls a card available for which it was built with no code."""
    try:
        torch.ones(1, device="cuda").sum().item()
    except RuntimeError as error:
        if is_out_of_memory(error):  # which the model that needs it will report
            return True
        log.warning("This build of torch cannot run on the GPU: %s.", one_line(error))
        return False
    return True


def fastest_dtype(device: str) -> torch.dtype:
    """bfloat16 where the hardware multiplies it. Elsewhere it is emulated, and slower."""
    if device == "cpu":
        return torch.bfloat16 if torch.cpu._is_avx512_bf16_supported() else torch.float32
    native = device == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return torch.bfloat16 if native else torch.float16


def description(device: str, half_precision: bool) -> str:
    floats = str(fastest_dtype(device) if half_precision else torch.float32).removeprefix("torch.")
    if device == "cpu":
        where = f"the CPU, {torch.backends.cpu.get_cpu_capability()}"
    else:
        where = torch.cuda.get_device_name() if device == "cuda" else device
    return f"transformers on {where}, in {floats}"


def is_out_of_memory(error: Exception) -> bool:
    """Only torch's own allocator for CUDA has a type for it."""
    return isinstance(error, torch.OutOfMemoryError) or bool(_OUT_OF_MEMORY.search(str(error)))


@contextmanager
def using(name: str) -> Iterator[None]:
    """Load or run a model without transformers' chatter, and name it if that fails."""
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    hook = transformers.logging.set_tqdm_hook(
        lambda bar, arguments, options: bar(*arguments, **options | {"disable": True})
    )
    try:
        yield
    except ReelgraphError:
        raise
    except Exception as error:  # a checkpoint that a user names can fail in any way at all
        if is_out_of_memory(error):
            raise ModelError(
                f"The model {name} does not fit in the GPU's memory. Set the device to cpu."
            ) from error
        raise ModelError(f"Cannot use the model {name}: {one_line(error)}.") from error
    finally:
        transformers.logging.set_tqdm_hook(hook)
        transformers.logging.set_verbosity(verbosity)
