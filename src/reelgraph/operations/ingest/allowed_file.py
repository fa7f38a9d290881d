"""Which files a server's clients may ingest by path: those under the `ingest_folders`."""

import os
from pathlib import Path

from reelgraph.errors import InputError, NotFoundError
from reelgraph.settings import Settings

MAX_PATH_CHARACTERS = 4096


class NotAllowedError(InputError):
    """A path leads out of the `ingest_folders`. Nothing is told of what is there."""


def allowed_file(path: str, settings: Settings) -> Path:
    """The file's real path. A folder is refused, since links in it could lead anywhere."""
    real = Path(os.path.realpath(path)) if path.isprintable() else None
    if not (real and any(map(real.is_relative_to, settings.ingest_folders))):
        raise NotAllowedError("The path is under none of the server's ingest_folders.")
    if not os.path.exists(real):
        raise NotFoundError(f"{path}: no such file.")
    if not os.path.isfile(real):
        kind = "a folder" if os.path.isdir(real) else "not a regular file"
        raise InputError(
            f"{path}: it is {kind}, and a job takes one file. "
            "Queue each file, or give a folder to `reelgraph ingest`."
        )
    return real
