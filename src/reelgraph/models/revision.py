"""Which weights a model's name stands for on this machine."""

import hashlib
import os
import re
from importlib.metadata import version
from pathlib import Path

from reelgraph.models import hub
from reelgraph.settings import Settings

_SAMPLES, _SAMPLE_BYTES = 256, 4096


def revision(role: str, settings: Settings) -> str | None:
    """None for a model that is not here. An adapter's is followed by its base model's."""
    if role == "text_reader":  # whose weights come with its library
        return f"rapidocr {version('rapidocr')}"
    folder = hub.cached(hub.resolve(role, settings), settings)
    base = folder and hub.adapter_base(folder)
    folders = [folder, hub.cached(base, settings)] if base else [folder]
    return "+".join(_of_folder(each) for each in folders if each) if all(folders) else None


def _of_folder(folder: Path) -> str:
    """The hub's commit, or else a digest of samples, since weights take seconds to read whole."""
    if re.fullmatch("[0-9a-f]{40}", folder.name):
        return folder.name
    digest = hashlib.sha256()
    for path in sorted([*folder.glob("*.safetensors"), *folder.glob("*model*.bin")]):
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            for at in range(_SAMPLES):
                file.seek(size * at // _SAMPLES)
                digest.update(file.read(_SAMPLE_BYTES))
    return digest.hexdigest()[:16]
