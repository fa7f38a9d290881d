"""The widths at which vectors are stored and indexed."""

from collections.abc import Iterable

WIDTHS = {"picture": 768, "meaning": 384}
"""The default models'. Another model's vectors are cut or padded to these."""
APPEARANCE_WIDTH = 126
"""Of a track's colour histograms: see `appearance`."""


def fitted(kind: str, vector: Iterable[float]) -> list[float]:
    return [*map(float, vector), *[0.0] * WIDTHS[kind]][: WIDTHS[kind]]
