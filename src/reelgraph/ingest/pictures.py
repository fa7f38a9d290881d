"""The check against the pixels: what a captioner said of a frame, scored against the frame."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.models.roles import ImageEncoder
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import Frame, VideoGraph
from reelgraph.scene.widths import fitted

_BATCH_SIZE = 16
_EVEN_ODDS, _SLOPE = 0.004, 42.0
"""Tells a frame's own entities from other videos'. `benchmarks.confidence` fits it."""


def picture_vectors(
    frames: Sequence[Frame], folder: Path, encoder: ImageEncoder, progress: Progress
) -> Vectors:
    """From thumbnails, which are larger than the encoder's input and outlast the video's file."""
    batches = []
    for start in range(0, len(frames), _BATCH_SIZE):
        progress("Encoding frames", start, len(frames))
        files = [folder / str(frame.thumbnail) for frame in frames[start : start + _BATCH_SIZE]]
        if lost := next((file for file in files if not file.exists()), None):
            raise InputError(f"The thumbnail {lost} is gone. Delete the video and ingest it again.")
        batches.append(encoder.encode_pictures([Image.open(file).convert("RGB") for file in files]))
    progress("Encoding frames", len(frames), len(frames))
    return _as_stored(np.concatenate(batches))


def confidences(graph: VideoGraph, pictures: Vectors, encoder: ImageEncoder) -> list[float]:
    """For each entity, from 0 to 1, how well its name fits the frames that mention it."""
    if not graph.entities:
        return []
    prompts = sorted({name_prompt(entity.name) for entity in graph.entities})
    names = dict(zip(prompts, _as_stored(encoder.encode_texts(prompts)), strict=True))
    cosines = np.array(
        [
            (
                pictures[[key.frame for key in entity.mentions]] @ names[name_prompt(entity.name)]
            ).mean()
            for entity in graph.entities
        ]
    )
    return [round(float(chance), 3) for chance in chances(cosines)]


def chances(cosines: Vectors) -> Vectors:
    return np.asarray(1 / (1 + np.exp(_SLOPE * (_EVEN_ODDS - cosines))))


def fits(sentences: Sequence[str], pictures: Vectors, encoder: ImageEncoder) -> list[float]:
    """Each sentence's mean cosine with a video's frames."""
    return [float(fit) for fit in _as_stored(encoder.encode_texts(sentences)) @ pictures.mean(0)]


def _as_stored(vectors: Vectors) -> Vectors:
    """So that a version comes out the same from fresh vectors and from stored ones."""
    return unit(np.array([fitted("picture", vector) for vector in vectors]))


def name_prompt(name: str) -> str:
    return f"a photo of {name}"
