"""HDR pictures in the ordinary colours that captioners were trained on. Curves are BT.2100's.

FFmpeg's own conversion maps 1,000 nits to white, which leaves an everyday scene dim.
"""

import numpy as np
from av.video.reformatter import ColorTrc
from numpy.typing import NDArray
from PIL import Image

_Pixels = NDArray[np.float64]

_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_WHITE_NITS = (100, 400)
"""White is set at a picture's highlights, within these bounds, since sources put it variously."""


def _hlg_nits(signal: _Pixels) -> _Pixels:
    bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
    return 1000 * np.where(signal <= 0.5, signal**2 / 3, bright) ** 1.2


def _pq_nits(signal: _Pixels) -> _Pixels:
    root = signal ** (1 / 78.84375)
    return 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
        16384 / 2610
    )


CURVES = {ColorTrc.ARIB_STD_B67.value: _hlg_nits, ColorTrc.SMPTE2084.value: _pq_nits}


def tone_map(signal: _Pixels, curve: int) -> Image.Image:
    """From RGB between 0 and 1, under one of the `CURVES`."""
    nits = CURVES[curve](signal) @ _BT2020_TO_BT709.T
    white = np.clip(np.percentile(nits.max(axis=-1), 99), *_WHITE_NITS)
    return Image.fromarray(
        (255 * np.clip(nits / white, 0, 1) ** (1 / 2.4)).round().astype(np.uint8)
    )
