"""Where a thing is in a picture."""

from dataclasses import dataclass

Box = tuple[float, float, float, float]
"""Left, top, right and bottom as shares of the picture: from 0 to 1, rounded to four places."""


@dataclass(frozen=True)
class Detection:
    kind: str
    score: float
    box: Box
    track: int | None = None
    """Its position among the video's tracks, once it has been followed."""
