"""Sparing the captioner the frames that look like earlier ones."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from reelgraph.ingest.captions.look_alikes import with_look_alikes
from reelgraph.ingest.pictures import picture_vectors
from reelgraph.ingest.thumbnails import thumbnail_name, thumbnails
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.roles import Models
from reelgraph.operations.ingest.reuse import Reuse
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame
from reelgraph.settings import Settings


def spared(
    file: VideoFile,
    frames: Sequence[Frame],
    reuse: Reuse,
    settings: Settings,
    models: Models,
    progress: Progress,
) -> tuple[list[Frame], dict[str, Vectors]]:
    """The frames with their look-alikes marked, and the vectors that this took."""
    if not _may_spare(settings):
        return [replace(frame, caption_from=None) for frame in frames], {}
    made = partial(thumbnails, file)
    vectors = picture_vectors(
        frames, reuse.pictures(), made, lambda: models.image_encoder, progress
    )
    named = dict(zip(map(thumbnail_name, frames), vectors, strict=True))
    return with_look_alikes(frames, vectors), named


def _may_spare(settings: Settings) -> bool:
    """Someone who says how many frames to take, or what to ask of each, wants each captioned."""
    chosen = settings.frames or settings.every or not settings.is_default("prompt")
    judged = "objects" in settings.extract and settings.is_default("image_encoder")
    return "captions" in settings.extract and judged and not chosen
