"""Frame captions made elsewhere: JSON Lines or CSV rows of `video`, `time` and `caption`."""

import csv
import hashlib
import io
import json
import logging
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

from reelgraph.errors import InputError
from reelgraph.ingest.identity import storable
from reelgraph.ingest.times import seconds_in
from reelgraph.scene.graph import Frame
from reelgraph.settings import (
    MAX_CAPTION_CHARACTERS,
    MAX_FRAMES,
    MAX_IMPORT_CHARACTERS,
    MAX_IMPORT_LINES,
)

log = logging.getLogger(__name__)

_COLUMNS = ("video", "time", "caption")
_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 20
_GROUP_CAPTIONS = 256
_MAX_NAME = 1000
_TERMINAL_CODES = re.compile(r"\x1b\[[\d;]*m|\x00")


@dataclass
class CaptionedVideo:
    """One video's rows. A bad row fails its own video, and leaves the file's others alone."""

    reference: str
    captions: set[tuple[float, str]] = field(default_factory=set)
    error: InputError | None = None

    def digest(self) -> str:
        """The same for the same captions, however the file orders or spells them."""
        return hashlib.sha256(json.dumps(sorted(self.captions)).encode()).hexdigest()[:16]

    def last_time(self) -> float:
        return max(self.captions)[0]

    def frames(self, duration: float) -> list[Frame]:
        """In time order, each standing for the time that is nearest to it."""
        rows = sorted(self.captions)
        middles = [round((a + b) / 2, 3) for (a, _), (b, _) in pairwise(rows)]
        spans = pairwise([0.0, *middles, max(duration, self.last_time())])
        return [
            Frame(time, start, end, caption)
            for (time, caption), (start, end) in zip(rows, spans, strict=True)
        ]


def read_caption_file(path: Path) -> list[CaptionedVideo]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_IMPORT_CHARACTERS + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: it is not UTF-8 text. Save it as UTF-8.") from error
    if len(text) > MAX_IMPORT_CHARACTERS or text.count("\n") > MAX_IMPORT_LINES:
        raise InputError(
            f"{path}: it is over the limit of {MAX_IMPORT_LINES:,} lines or "
            f"{MAX_IMPORT_CHARACTERS:,} characters. Split it between videos."
        )
    if not text.strip():
        raise InputError(f"{path}: the file is empty.")

    videos: dict[str, CaptionedVideo] = {}
    spellings: dict[str, str] = {}
    rows = _json_rows if re.match(r"\s*(\[\s*)?\{", text) else _csv_rows
    for line, row in rows(text, path):
        name = row.get("video")
        name = storable(str(name).strip()) if type(name) in (str, int) else ""
        if not 0 < len(name) <= _MAX_NAME:
            raise InputError(
                f"{path}, line {line}: the row needs a video, of 1 to {_MAX_NAME} characters."
            )
        composed = unicodedata.normalize("NFC", name)
        if composed not in videos:
            videos[composed] = CaptionedVideo(name)
            loose = unicodedata.normalize("NFKC", name).casefold().rstrip(".")
            if (other := spellings.setdefault(loose, name)) != name:
                log.warning(
                    "%s, line %d: %r is taken for another video than %r.", path, line, name, other
                )
        video = videos[composed]
        try:
            video.captions.add((seconds_in(row.get("time")), _caption(row)))
            if len(video.captions) > MAX_FRAMES:
                raise ValueError(f"a video may have at most {MAX_FRAMES} captions")
        except ValueError as error:
            video.error = video.error or InputError(f"{path}, line {line} ({name}): {error}.")
    if not videos:
        raise InputError(f"{path}: it has a header but no rows.")
    for name, video in videos.items():
        if not (video.error or any(caption for _, caption in video.captions)):
            video.error = InputError(f"{path}: every caption of {name} is empty.")
    return list(videos.values())


def grouped(videos: list[CaptionedVideo]) -> Iterator[list[CaptionedVideo]]:
    """In order, in groups that have enough captions to be worth parsing together."""
    group, captions = [], 0
    for video in videos:
        group.append(video)
        captions += len(video.captions)
        if captions >= _GROUP_CAPTIONS or video is videos[-1]:
            yield group
            group, captions = [], 0


def _json_rows(text: str, path: Path) -> Iterator[tuple[int, dict[Any, Any]]]:
    for line, content in enumerate(text.split("\n"), 1):
        if not content.strip():
            continue
        try:
            row = json.loads(content)
        except (ValueError, RecursionError):
            row = None
        if not isinstance(row, dict):
            raise InputError(
                f"{path}, line {line}: it is not a JSON object. Write one object on each line."
            )
        yield line, {key.strip().lower(): value for key, value in row.items()}


def _csv_rows(text: str, path: Path) -> Iterator[tuple[int, dict[Any, Any]]]:
    """Cells past the header's last come under the key None."""
    csv.field_size_limit(max(csv.field_size_limit(), MAX_IMPORT_CHARACTERS))
    lines = io.StringIO(text).readlines()
    above, separator, header = _header(lines, path)
    reader = csv.reader(lines[above + 1 :], delimiter=separator, skipinitialspace=True, strict=True)
    line = above + 2
    try:
        for cells in reader:
            if "".join(cells).strip() and _names(cells) != header:
                extra = "".join(cells[len(header) :]).strip()
                yield line, {**dict(zip(header, cells, strict=False)), None: extra}
            line = above + 2 + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, line {line}: the row is not valid CSV ({error}). Check its quotation marks."
        ) from error


def _header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    """The header's place, the separator it uses, and its names. A title may stand above it."""
    for above, line in enumerate(lines[: _LINES_ABOVE_HEADER + 1]):
        for separator in _SEPARATORS:
            names = _names(next(csv.reader([line[:10_000]], delimiter=separator)))
            if not set(_COLUMNS) <= set(names):
                continue
            if twice := [name for name in _COLUMNS if names.count(name) > 1]:
                raise InputError(f"{path}, line {above + 1}: two columns are named {twice[0]}.")
            return above, separator, names
    raise InputError(
        f"{path}: it is neither JSON Lines nor CSV with a header of video, time and caption."
    )


def _names(cells: list[str]) -> list[str]:
    names = [cell.strip().strip('"').lower() for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _caption(row: dict[Any, Any]) -> str:
    if row.get(None):
        raise ValueError(
            "the row has more cells than the header. Quote any cell that holds the separator"
        )
    caption = row.get("caption")
    if caption is None and "caption" in row:  # as data frames write an empty cell in JSON
        return ""
    if not isinstance(caption, str):
        raise ValueError("the row has no caption text")
    if len(caption) > MAX_CAPTION_CHARACTERS:
        raise ValueError(f"the caption is over {MAX_CAPTION_CHARACTERS:,} characters")
    return storable(" ".join(_TERMINAL_CODES.sub("", caption).split()))
