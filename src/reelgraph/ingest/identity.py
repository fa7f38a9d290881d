"""A video's id. It comes from the content, so a moved or copied file is the same video."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from reelgraph.errors import InputError

_DIGITS = 16


def content_id(path: Path) -> str:
    if not os.path.isfile(path):
        cause = "it is not a regular file" if os.path.exists(path) else "no such file"
        raise InputError(f"{path}: {cause}.")
    try:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256")
            size = file.tell()
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from error
    if size == 0:
        raise InputError(f"{path}: the file is empty.")
    return digest.hexdigest()[:_DIGITS]


def holds_video(path: Path, video: str) -> bool:
    """Whether what is at a path is still that video."""
    with suppress(InputError):
        return content_id(path) == video
    return False


def name_id(name: str) -> str:
    """The id of a video that is known only by the name in a file of captions."""
    return hashlib.sha256(f"name:{name}".encode()).hexdigest()[:_DIGITS]


def stored_path(path: str | os.PathLike[str]) -> str:
    return storable(os.path.abspath(path))


def storable(text: str) -> str:
    """A file's name as text that Neo4j and JSON take, whatever bytes the disk holds."""
    return text.encode(errors="replace").decode()
