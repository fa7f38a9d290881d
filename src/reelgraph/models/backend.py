"""Which back end runs a model. Importing torch takes seconds, so it is asked only if need be."""

import os
import platform
import shutil
import sys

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
        and getattr(settings, role) == Settings.model_fields[role].default
        and platform.machine() in ("x86_64", "AMD64")
        and sys.platform != "darwin"
        and device(settings) == "cpu"
    )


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
    from reelgraph.models.torch import runtime

    return runtime.description(device(settings), half_precision=role == "captioner")


def _may_have_gpu() -> bool:
    return bool(
        sys.platform == "darwin"
        or shutil.which("nvidia-smi")
        or any(map(os.path.exists, _GPU_DRIVERS))
    )
