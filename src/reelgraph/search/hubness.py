"""Hubness: how easily a frame matches any text. Unless that is taken off, the same few
frames top every search.

It is a soft maximum of the frame's cosines with the sentences in `everyday.txt`.
"""

import hashlib
import os
from importlib.resources import files

import numpy as np
from scipy.special import logsumexp

from reelgraph.models.roles import ImageEncoder
from reelgraph.scene.embedding import Vectors
from reelgraph.settings import Settings

_SHARPNESS = 50


def hubness(pictures: Vectors, encoder: ImageEncoder, settings: Settings) -> list[float]:
    everyday = _everyday(encoder, settings)
    width = min(pictures.shape[1], everyday.shape[1])  # stored vectors are cut or padded
    cosines = pictures[:, :width] @ everyday[:, :width].T
    soft = (logsumexp(_SHARPNESS * cosines, axis=1) - np.log(cosines.shape[1])) / _SHARPNESS
    return [round(float(each), 4) for each in soft]


def _everyday(encoder: ImageEncoder, settings: Settings) -> Vectors:
    """Kept in the cache, since encoding them takes longer than a short video's frames."""
    text = (files(__package__) / "everyday.txt").read_text(encoding="utf-8")
    key = hashlib.sha256(f"{settings.image_encoder}\n{text}".encode()).hexdigest()[:16]
    file = settings.cache / "models" / f"everyday-{key}.npy"
    if not file.exists():
        vectors = encoder.encode_texts(text.splitlines())
        file.parent.mkdir(parents=True, exist_ok=True)
        np.save(partial := file.with_suffix(f".{os.getpid()}.npy"), vectors)
        partial.replace(file)
    everyday: Vectors = np.load(file)
    return everyday
