"""The widths of stored vectors."""

from collections.abc import Iterable

MOST_WIDTH = 4096
"""The most that Neo4j's vector index takes."""
FORMAT_1_WIDTHS = {"picture": 768, "meaning": 384}
"""The default models'. Format 1 cut or padded any other model's vectors to these."""
APPEARANCE_WIDTH = 126
"""Of a track's colour histograms: see `appearance`."""


def fitted(vector: Iterable[float], width: int) -> list[float]:
    """Cut or padded, for comparing with a vector that format 1 stored."""
    return [*map(float, vector), *[0.0] * width][:width]
