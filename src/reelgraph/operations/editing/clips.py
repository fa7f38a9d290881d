"""A span as a clip, named for its video and its times."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING

from reelgraph.operations.editing.spans import Span

if TYPE_CHECKING:
    from reelgraph.ingest.video.file import VideoFile


def write_clip(span: Span, file: VideoFile, folder: Path) -> Path:
    from reelgraph.ingest.video.clips import cut

    folder.mkdir(parents=True, exist_ok=True)
    name = re.sub(r"[^\w-]+", "_", Path(span.video.name).stem)[:50]
    target = folder / f"{name}-{span.video.video[:8]}-{span.start:.2f}-{span.end:.2f}.mp4"
    cut(file, span.start, span.end, target)
    return target
