"""A model's float32 tensors, read one at a time."""

import json
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]
Tokens = NDArray[np.int64]


class Checkpoint:
    """With a LoRA `adapter`, each tensor has the adapter's change merged in.

    `report` is told how many of the tensors have been read, and how many there are.
    """

    def __init__(
        self, folder: Path, adapter: Path | None, report: Callable[[int, int], None]
    ) -> None:
        self.folder = folder
        self._file = folder / "model.safetensors"
        self._adapter = adapter
        self._report = report
        self._read = set[str]()
        self._adapted = _names(adapter / "adapter_model.safetensors") if adapter else set()

    @cached_property
    def _names(self) -> set[str]:
        """A model that a library converts may have its weights in other files."""
        return _names(self._file)

    def __contains__(self, name: str) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Floats:
        self._report(len(self._read), len(self._names) + 1)
        self._read.add(name)
        tensor = _tensor(self._file, name)
        halves = [f"base_model.model.{name.removesuffix('weight')}lora_{h}.weight" for h in "AB"]
        if self._adapter and halves[0] in self._adapted:
            config = json.loads((self._adapter / "adapter_config.json").read_bytes())
            down, up = (_tensor(self._adapter / "adapter_model.safetensors", h) for h in halves)
            tensor += config["lora_alpha"] / config["r"] * (up @ down)
        return tensor


def _names(file: Path) -> set[str]:
    with safe_open(file, "numpy") as tensors:
        return set(tensors.keys())


def _tensor(file: Path, name: str) -> Floats:
    # Opened each time, since every page that was read stays in memory while it is open.
    with safe_open(file, "numpy") as tensors:
        return np.asarray(tensors.get_tensor(name), np.float32)
