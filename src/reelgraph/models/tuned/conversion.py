"""A model's networks are built on first use, and kept in the cache."""

import hashlib
import logging
import mmap
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
from filelock import FileLock
from numpy.typing import NDArray

from reelgraph.errors import ModelError, one_line
from reelgraph.models import hub
from reelgraph.models.tuned.checkpoint import Checkpoint
from reelgraph.models.tuned.engine import Network, core, instructions
from reelgraph.progress import Progress
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

Build = Callable[[Checkpoint, Progress], Iterator[tuple[str, ov.Model]]]
"""Yields a model's networks by name."""


class Converted:
    """The tuned copy of the model in a role."""

    def __init__(self, role: str, settings: Settings, build: Build, progress: Progress) -> None:
        self._role = role
        named = hub.fetch(hub.resolve(role, settings), settings)
        base = hub.adapter_base(named)
        self.source = hub.fetch(base, settings) if base else named
        self._folder = _folder(role, settings, self.source)
        if not _is_whole(self._folder):
            with self._blamed(), FileLock(self._folder.with_name(f"{role}.lock")):
                if not _is_whole(self._folder):  # another command may have just made it
                    self._convert(build, named if base else None, progress)

    def network(self, name: str, rounding: bool = False) -> Network:
        with self._blamed():
            return _Mapped(self._folder / f"{name}.xml", rounding)

    def _convert(self, build: Build, adapter: Path | None, progress: Progress) -> None:
        label = f"Tuning the {self._role.replace('_', ' ')}"
        log.info("%s for this processor. This happens once.", label)
        for older in self._folder.parent.glob(f"{self._role}-*"):
            shutil.rmtree(older)
        self._folder.mkdir()
        weights = Checkpoint(self.source, adapter, lambda done, total: progress(label, done, total))
        for name, model in build(weights, progress):
            ov.save_model(model, self._folder / f"{name}.xml", compress_to_fp16=False)
            core().read_model(self._folder / f"{name}.xml")  # a full disk can cut it short
        (self._folder / "receipt").write_text(_listing(self._folder), encoding="utf-8")
        progress(label, 1, 1)

    @contextmanager
    def _blamed(self) -> Iterator[None]:
        try:
            yield
        except (OSError, RuntimeError) as error:
            raise ModelError(
                f"Cannot keep a tuned copy of the {self._role} in {self._folder.parent}: "
                f"{one_line(error)}. Check the free space there, or set backend to transformers."
            ) from error


def is_converted(role: str, settings: Settings, source: Path) -> bool:
    return _is_whole(_folder(role, settings, source))


class _Mapped(Network):
    """OpenVINO copies weights into its own layout, after which the file's pages can leave."""

    def __init__(self, file: Path, rounding: bool) -> None:
        with file.with_suffix(".bin").open("rb") as weights:
            self._pages = mmap.mmap(weights.fileno(), 0, access=mmap.ACCESS_COPY)
        shared = ov.Tensor(np.frombuffer(self._pages, np.uint8), shared_memory=True)
        super().__init__(core().read_model(file.read_bytes(), shared), rounding)
        self._fresh = True

    def __call__(self, *inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs = super().__call__(*inputs)
        if self._fresh and hasattr(mmap, "MADV_DONTNEED"):
            self._pages.madvise(mmap.MADV_DONTNEED)
        self._fresh = False
        return outputs


def _folder(role: str, settings: Settings, source: Path) -> Path:
    """Named by all that shapes the copy. The hub names a model's folder by its revision."""
    makings = (hub.identity(role, settings), source.name, ov.get_version(), instructions()[1])
    digest = hashlib.sha256(repr(makings).encode() + _code()).hexdigest()
    return settings.cache / "tuned" / f"{role}-{digest[:12]}"


@cache
def _code() -> bytes:
    return b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))


def _is_whole(folder: Path) -> bool:
    receipt = folder / "receipt"
    return receipt.exists() and receipt.read_bytes() == _listing(folder).encode()


def _listing(folder: Path) -> str:
    """In whole seconds, which is all that an archive keeps of a file's time."""
    files = [(file.name, file.stat()) for file in sorted(folder.glob("*.*"))]
    return " ".join(f"{name} {about.st_size} {int(about.st_mtime)}" for name, about in files)
