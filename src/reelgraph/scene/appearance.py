"""How a boxed thing looks, as the colours of its upper and its lower part. No face is compared."""

import numpy as np
from PIL.Image import Image, Resampling

from reelgraph.scene.boxes import Box
from reelgraph.scene.embedding import Vectors, unit

_PARTS = ((0.2, 0.5), (0.55, 0.9))
"""As shares of the box's height: a standing person's chest and legs, below the head."""
_SIDES = 0.2
"""So much of each side is left out, since it is mostly background."""
_SAMPLES = (6, 8)
_LIGHTS, _HUES = np.linspace(0, 16, 7), np.linspace(-36, 36, 3)
"""The bins of the square root of brightness, and of each of the two colour differences."""


def appearance(picture: Image, box: Box) -> Vectors:
    """A unit vector. The product of two is the mean overlap of their parts' colour histograms."""
    left, top, right, bottom = np.multiply(box, picture.size * 2)
    margin, height = _SIDES * (right - left), bottom - top
    parts = []
    for start, stop in _PARTS:
        region = (left + margin, top + start * height, right - margin, top + stop * height)
        sampled = picture.resize(_SAMPLES, Resampling.NEAREST, region).convert("YCbCr")
        light, blue, red = np.asarray(sampled, np.float64).reshape(-1, 3).T
        bins = (
            _shares(np.sqrt(light), _LIGHTS),
            _shares(blue - 128, _HUES),
            _shares(red - 128, _HUES),
        )
        parts.append(unit(np.sqrt(np.einsum("pi,pj,pk->ijk", *bins).ravel())))
    return unit(np.concatenate(parts))


def differences(ones: Vectors, others: Vectors) -> Vectors:
    """For each pair of appearances, from 0 for the same colours to 1 for none in common."""
    return np.asarray(np.sqrt(np.clip(1 - ones @ others.T, 0, 1)))


def colourfulness(looks: Vectors) -> float:
    """In its more colourful part, the share that is neither black, grey nor white."""
    shares = np.square(looks).reshape(len(_PARTS), len(_LIGHTS), len(_HUES), len(_HUES)).sum(axis=1)
    return float(1 - shares[:, 1, 1].min() * len(_PARTS))


def _shares(values: Vectors, bins: Vectors) -> Vectors:
    """Each value is shared between its two nearest bins, so that a small change stays small."""
    apart = np.abs(values.clip(bins[0], bins[-1])[:, None] - bins) / (bins[1] - bins[0])
    return np.asarray(np.maximum(1 - apart, 0))
