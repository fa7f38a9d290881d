"""The frames' pictures as vectors, and how well a sentence fits them."""

import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from reelgraph.errors import InputError
from reelgraph.ingest.thumbnails import thumbnail_name
from reelgraph.models.roles import ImageEncoder
from reelgraph.results import Progress
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.scene.graph import Frame
from reelgraph.scene.widths import fitted

_BATCH_SIZE = 16


def picture_vectors(
    frames: Sequence[Frame],
    known: Mapping[str, Any],
    thumbnails: Callable[[Sequence[Frame]], Iterable[bytes]],
    encoder: Callable[[], ImageEncoder],
    progress: Progress,
) -> Vectors:
    """From thumbnails, which are larger than the encoder's input and outlast the video's file.

    `known` has vectors by their thumbnails' names.
    """
    new = [frame for frame in frames if thumbnail_name(frame) not in known]
    pictures = (Image.open(io.BytesIO(jpeg)).convert("RGB") for jpeg in thumbnails(new))
    made: list[Vectors] = []
    while batch := [*islice(pictures, _BATCH_SIZE)]:
        progress("Encoding frames", len(made), len(new))
        made += [*as_stored(encoder().encode_pictures(batch))]
        progress("Encoding frames", len(made), len(new))
    every = {**known, **dict(zip(map(thumbnail_name, new), made, strict=True))}
    return np.array([every[thumbnail_name(frame)] for frame in frames])


def stored_thumbnails(folder: Path, frames: Sequence[Frame]) -> Iterator[bytes]:
    for file in (folder / str(frame.thumbnail) for frame in frames):
        if not file.exists():
            raise InputError(f"The thumbnail {file} is gone. Delete the video and ingest it again.")
        yield file.read_bytes()


def fits(sentences: Sequence[str], pictures: Vectors, encoder: ImageEncoder) -> list[list[float]]:
    """Each sentence's cosine with each of a video's frames."""
    texts = np.array([fitted(text, pictures.shape[1]) for text in encoder.encode_texts(sentences)])
    return [row.tolist() for row in unit(texts) @ pictures.T]


def as_stored(vectors: Vectors) -> Vectors:
    """So that a version comes out the same from fresh vectors and from stored ones."""
    return unit(vectors.astype(np.float64))
