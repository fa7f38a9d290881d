"""Whisper's weights are converted to 8 bits on first use, and kept in the cache."""

import hashlib
import logging
import shutil
from pathlib import Path

from filelock import FileLock

from reelgraph.errors import ModelError, one_line
from reelgraph.models import hub
from reelgraph.models.converter import convert_apart
from reelgraph.models.file_lock import locked
from reelgraph.models.revision import revision
from reelgraph.results import Progress
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_LABEL = "Tuning the transcriber"


def converted(settings: Settings, progress: Progress) -> Path:
    """The folder of a model that CTranslate2 loads."""
    source = hub.fetch(settings.transcriber, settings)
    if is_converted(settings, source):
        return source if _is_ready(source) else _folder(settings)
    folder, partial = _folder(settings), _folder(settings).with_suffix(".part")
    try:
        with locked(FileLock(folder.with_name("transcriber.lock")), _LABEL.lower()):
            if not _is_ready(folder):  # another command may have just made it
                log.info("%s. This happens once.", _LABEL)
                progress(_LABEL, 0, 1)
                convert_apart("transcriber", "reelgraph.models.ctranslate.export", source, partial)
                shutil.rmtree(folder, ignore_errors=True)
                partial.rename(folder)
                progress(_LABEL, 1, 1)
    except OSError as error:
        raise ModelError(
            f"Cannot keep a tuned copy of the transcriber in {folder.parent}: {one_line(error)}. "
            "Check the free space there, or set backend to transformers."
        ) from error
    return folder


def is_converted(settings: Settings, source: Path) -> bool:
    return _is_ready(source) or _is_ready(_folder(settings))


def _is_ready(folder: Path) -> bool:
    return (folder / "model.bin").exists() and (folder / "tokenizer.json").exists()


def _folder(settings: Settings) -> Path:
    """Unlike OpenVINO's, this copy suits any processor, and later releases of its library."""
    weights = repr((settings.transcriber, revision("transcriber", settings))).encode()
    return settings.cache / "tuned" / f"transcriber-{hashlib.sha256(weights).hexdigest()[:8]}"
