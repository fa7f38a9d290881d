"""A model's networks are built on first use, and kept in the cache."""

import ast
import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import openvino as ov
from filelock import FileLock
from threadpoolctl import threadpool_limits
from tokenizers import Tokenizer

from reelgraph.errors import ModelError, one_line
from reelgraph.models import hub
from reelgraph.models.converter import convert_apart
from reelgraph.models.file_lock import locked
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.runtime import Network, SavedNetwork, processor
from reelgraph.results import Progress
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

Part = tuple[str, ov.CompiledModel | bytes]
"""A network or another file of a copy, with its name."""
Build = Callable[[Checkpoint, Progress], Iterator[Part]]
_REFUSAL = "refusal"
_UNUSED_SECONDS = 30 * 86_400
"""Until then, another copy for this processor may be in use by another release."""


class UnconvertibleError(ModelError):
    """The libraries cannot convert a model. It is tried only once."""


class Converted:
    """The tuned copy of the model in a role."""

    def __init__(self, role: str, settings: Settings, build: Build, progress: Progress) -> None:
        self._role = role
        self.source, adapter = hub.fetch_with_base(hub.resolve(role, settings), settings)
        self._folder = _folder(role, settings, self.source)
        if not _is_complete(self._folder):
            lock = FileLock(self._folder.with_name(f"{role}.lock"))
            with self._as_model_errors(), locked(lock, f"tuning the {role.replace('_', ' ')}"):
                if not _is_complete(self._folder):  # another command may have just made it
                    self._convert(build, adapter, progress)
        with suppress(OSError):  # the cache may be read-only
            os.utime(self._folder)
        if self.file(_REFUSAL).exists():
            raise UnconvertibleError(self.file(_REFUSAL).read_text(encoding="utf-8"))

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.from_file(str(self.source / "tokenizer.json"))

    def config(self) -> Any:
        return json.loads((self.source / "config.json").read_bytes())

    def file(self, name: str) -> Path:
        return self._folder / f"{name}.blob"

    def network(self, name: str) -> Network:
        with self._as_model_errors():
            return SavedNetwork(self.file(name))

    def _convert(self, build: Build, adapter: Path | None, progress: Progress) -> None:
        label = f"Tuning the {self._role.replace('_', ' ')}"
        log.info("%s for this processor. This happens once.", label)
        for other in self._folder.parent.glob(f"{self._folder.stem}.*"):
            if other == self._folder or time.time() - other.stat().st_mtime > _UNUSED_SECONDS:
                shutil.rmtree(other)
        self._folder.mkdir()
        weights = Checkpoint(self.source, adapter, partial(progress, label))
        try:
            with threadpool_limits(1, "blas"):  # or its last bits would depend on the threads
                for name, part in build(weights, progress):
                    held = part if isinstance(part, bytes) else part.export_model().getbuffer()
                    self.file(name).write_bytes(held)
        except UnconvertibleError as error:
            self.file(_REFUSAL).write_text(str(error), encoding="utf-8")
        (self._folder / "receipt").write_text(_listing(self._folder), encoding="utf-8")
        progress(label, 1, 1)

    @contextmanager
    def _as_model_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ModelError(
                f"Cannot keep a tuned copy of the {self._role} in {self._folder.parent}: "
                f"{one_line(error)}. Check the free space there, or set backend to transformers."
            ) from error
        except RuntimeError as error:
            cause = str(error).strip().rpartition("\n")[2]  # the lines before it name source files
            raise ModelError(
                f"OpenVINO cannot run the {self._role}: {cause.rstrip('.')}. "
                f"Delete {self._folder} to have it tuned again, or set backend to transformers."
            ) from error


@contextmanager
def exported(role: str, module: str, source: Path, progress: Progress) -> Iterator[Path]:
    """A passing folder, with what a module of this package has made of the model by a library."""
    name = role.replace("_", " ")
    progress(f"Tuning the {name}", 0, 1)
    with TemporaryDirectory(prefix="reelgraph-", ignore_cleanup_errors=True) as scratch:
        convert_apart(name, f"{__package__}.{module}", source, scratch)
        yield Path(scratch)


def is_converted(role: str, settings: Settings, source: Path) -> bool:
    return _is_complete(_folder(role, settings, source))


def is_unconvertible(role: str, settings: Settings, source: Path) -> bool:
    return (_folder(role, settings, source) / f"{_REFUSAL}.blob").exists()


def _folder(role: str, settings: Settings, source: Path) -> Path:
    """Named by the processor, since machines may share a cache, and by all else that shapes it.

    The first release joined the parts with hyphens, and deletes all such copies but its own.
    """
    revision = hub.local_files(role, settings) or source.name  # the hub names that by its commit
    inputs = repr((hub.identity(role, settings), revision, ov.get_version(), _code())).encode()
    digests = (hashlib.sha256(each).hexdigest()[:8] for each in (processor().encode(), inputs))
    return settings.cache / "tuned" / ".".join([role, *digests])


@cache
def _code() -> list[str]:
    return [without_prose(file.read_bytes()) for file in sorted(Path(__file__).parent.glob("*.py"))]


def without_prose(source: bytes) -> str:
    """The same for code that differs only in its comments, docstrings and layout."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [each for each in node.body if not _is_docstring(each)]
    return ast.dump(tree)


def _is_docstring(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Expr) and isinstance(statement.value, ast.Constant)


def _is_complete(folder: Path) -> bool:
    receipt = folder / "receipt"
    return receipt.exists() and receipt.read_bytes() == _listing(folder).encode()


def _listing(folder: Path) -> str:
    return hub.listing(folder, "*.blob")
