"""The frames' pictures as vectors, and how well a sentence fits them."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.models.roles import ImageEncoder
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import Frame
from reelgraph.scene.widths import fitted

_BATCH_SIZE = 16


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
    return as_stored(np.concatenate(batches))


def fits(sentences: Sequence[str], pictures: Vectors, encoder: ImageEncoder) -> list[list[float]]:
    """Each sentence's cosine with each of a video's frames."""
    texts = np.array([fitted(text, pictures.shape[1]) for text in encoder.encode_texts(sentences)])
    return [row.tolist() for row in unit(texts) @ pictures.T]


def as_stored(vectors: Vectors) -> Vectors:
    """So that a version comes out the same from fresh vectors and from stored ones."""
    return unit(vectors.astype(np.float64))
