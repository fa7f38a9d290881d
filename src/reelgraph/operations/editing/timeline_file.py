"""The file of a timeline: which names will do, and replacing one safely."""

import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from uuid import uuid4

from reelgraph.errors import InputError, SettingsError
from reelgraph.operations.editing.spans import Span

_SUFFIXES = (".otio", ".xml", ".edl")
_SIGNATURE = "Written by Reelgraph"
_SIGNED_BYTES = 500
"""The signature is this near to one end of the file."""


def check_timeline(path: Path) -> None:
    if path.suffix.lower() not in _SUFFIXES:
        raise SettingsError(f"{path}: a timeline's name must end in .otio, .xml or .edl.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: its folder does not exist.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"{path}: its folder cannot be written to.")
    # Cameras keep .xml files beside their clips, and editors their own work.
    if path.exists() and not (path.is_file() and _may_replace(path)):
        raise InputError(
            f"{path} exists and is no timeline of Reelgraph's, so it was left alone. "
            "Name another file."
        )
    if not find_spec("opentimelineio"):
        raise SettingsError(
            "A timeline needs OpenTimelineIO. Run `pip install opentimelineio otio-fcp-adapter`."
        )


def write_timeline(spans: Sequence[Span], path: Path) -> Path:
    """An earlier timeline at `path` stays until the new one is whole."""
    from reelgraph.operations.editing import edl, fcp_xml, otio
    from reelgraph.operations.editing.sequence import sequence_of

    writers = dict(zip(_SUFFIXES, (otio.text, fcp_xml.text, edl.text), strict=True))
    text = writers[path.suffix.lower()](sequence_of(spans, path.stem), _SIGNATURE)
    partial = path.with_name(f".{uuid4().hex}.part")
    try:
        partial.write_bytes(text.encode())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return path


def _may_replace(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(_SIGNED_BYTES)
        file.seek(max(0, path.stat().st_size - _SIGNED_BYTES))
        return not head or _SIGNATURE.encode() in head + file.read()
