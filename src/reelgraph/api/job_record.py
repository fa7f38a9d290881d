"""A job as clients see it, and as the queue keeps it on disk."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel


class Job(BaseModel):
    job: str
    name: str
    status: Literal["queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0
    """From 0 to 1."""
    video: str | None = None
    error: str | None = None
    quick: bool = False
    """Whether it was asked for the quick pass alone."""
    searchable: bool = False
    """Whether its video is in the library, if only from the quick pass."""
    cancellable: bool = True
    copy_of: str | None = None
    """The name under which the library already had this video."""


class Record(Job):
    path: Path
    extract: tuple[str, ...] | None = None
    """None leaves it to the settings of the server that runs the job."""
    attempts: int = 0
    alone: bool = False
    """Whether it found the queue empty."""
    quick_tried: bool = False
    content: str | None = None
    """Its video's id, from its first pass until nothing that it began is left to clear away."""
    created: bool = False
    """Whether its video was new to the library at its quick pass."""

    @property
    def active(self) -> bool:
        return self.status in ("queued", "running")
