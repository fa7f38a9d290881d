"""Which back end runs a model. Importing torch takes seconds, so it is asked only if need be."""

import os
import platform
import shutil
import sys

import psutil

from reelgraph.models import hub
from reelgraph.settings import Settings

_BATCH_SIZES = {"cpu": 8, "mps": 16, "cuda": 64}
_ANY_MODEL = ("encoder", "search_encoder")
"""The roles whose converter is not made for one model."""
_GPU_DRIVERS = ("/dev/nvidiactl", "/dev/kfd", "/dev/dxg")  # NVIDIA's, AMD's and WSL's


def device(settings: Settings) -> str:
    if settings.device == "cpu" or (settings.device == "auto" and not _may_have_gpu()):
        return "cpu"
    from reelgraph.models.torch.runtime import choose_device

    return choose_device(settings.device)


def is_tuned(role: str, settings: Settings) -> bool:
    """On x86, the default models and most text encoders have a tuned copy."""
    return (
        settings.backend == "auto"
        and role not in ("transcriber", "ranker")
        and (settings.is_default(role) or role in _ANY_MODEL)
        and platform.machine() in ("x86_64", "AMD64")
        and sys.platform != "darwin"
        and device(settings) == "cpu"
        and not (role in _ANY_MODEL and _proved_unconvertible(role, settings))
    )


def has_tuned_copy(role: str, settings: Settings) -> bool:
    """Whether the role runs as a tuned copy that has been made."""
    if not (is_tuned(role, settings) and (source := hub.cached_whole(role, settings))):
        return False
    from reelgraph.models.openvino.conversion import is_converted

    return is_converted(role, settings, source)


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


def _proved_unconvertible(role: str, settings: Settings) -> bool:
    from reelgraph.models.openvino.conversion import is_unconvertible

    source = hub.cached_whole(role, settings)
    return source is not None and is_unconvertible(role, settings, source)


def _may_have_gpu() -> bool:
    return bool(
        sys.platform == "darwin"
        or shutil.which("nvidia-smi")
        or any(map(os.path.exists, _GPU_DRIVERS))
    )
