"""Hubness: how easily a frame matches any text. Unless that is taken off, the same few
frames top every search.

It is a soft maximum of the frame's cosines with the sentences in `everyday.txt`.
"""

from importlib.resources import files

import numpy as np
from scipy.special import logsumexp

from reelgraph.models.roles import ImageEncoder
from reelgraph.models.text_vectors import text_vectors
from reelgraph.scene.embedding import Vectors
from reelgraph.settings import Settings

_SHARPNESS = 50


def hubness(pictures: Vectors, encoder: ImageEncoder, settings: Settings) -> list[float]:
    texts = (files(__package__) / "everyday.txt").read_text(encoding="utf-8").splitlines()
    cosines = pictures @ text_vectors(texts, encoder, settings).T
    soft = (logsumexp(_SHARPNESS * cosines, axis=1) - np.log(cosines.shape[1])) / _SHARPNESS
    return [round(float(each), 4) for each in soft]
