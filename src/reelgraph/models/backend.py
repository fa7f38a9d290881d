"""Which back end runs a model. Importing torch takes seconds, so it is asked only if need be."""

import os
import platform
import shutil
import sys

import psutil

from reelgraph.settings import Settings

_BATCH_SIZES = {"cpu": 8, "mps": 16, "cuda": 64}
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's and WSL's


def device(settings: Settings) -> str:
    if settings.device == "cpu" or (settings.device == "auto" and not _may_have_gpu()):
        return "cpu"
    from reelgraph.models.torch.runtime import choose_device

    return choose_device(settings.device)


def is_tuned(role: str, settings: Settings) -> bool:
    """The default models have a tuned copy for x86. Others run through transformers."""
    return (
        settings.backend == "auto"
        and role not in ("transcriber", "ranker")
        and getattr(settings, role) == Settings.model_fields[role].default
        and platform.machine() in ("x86_64", "AMD64")
        and sys.platform != "darwin"
        and device(settings) == "cpu"
    )


def is_converted_whisper(role: str, settings: Settings) -> bool:
    """Any Whisper runs through CTranslate2 on any processor.

    A GPU takes it through transformers, since CTranslate2 needs another CUDA than torch brings.
    """
    return role == "transcriber" and settings.backend == "auto" and device(settings) == "cpu"


def threads() -> int:
    """For the libraries that do not choose well by themselves. Ray sets the variable."""
    if (given := os.environ.get("OMP_NUM_THREADS", "")).isdigit() and int(given):
        return int(given)
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
    return min(psutil.cpu_count(logical=False) or allowed or 1, allowed or 1)


def batch_size(settings: Settings) -> int:
    """How many frames are captioned at once."""
    if settings.captioner_url:
        return 1  # an endpoint takes one at a time, so each of its answers is noted at once
    return settings.batch_size or _BATCH_SIZES[device(settings)]


def description(role: str, settings: Settings) -> str:
    """For `doctor`: what runs the model, and with which instructions."""
    if is_tuned(role, settings):
        from reelgraph.models.openvino.runtime import description as described

        return described()
    if is_converted_whisper(role, settings):
        return "CTranslate2 on the CPU, in 8 bits"
    from reelgraph.models.torch import runtime

    return runtime.description(
        device(settings), half_precision=role in ("captioner", "transcriber")
    )


def _may_have_gpu() -> bool:
    return bool(
        sys.platform == "darwin"
        or shutil.which("nvidia-smi")
        or any(map(os.path.exists, _GPU_DRIVERS))
    )
