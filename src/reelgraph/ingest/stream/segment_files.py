"""How a stream's segments are named. One that is still being written is hidden."""

from datetime import UTC, datetime
from pathlib import Path

_TIME = "%Y%m%dT%H%M%S.%fZ"


def unfinished_segment(folder: Path, start: datetime) -> Path:
    return folder / f".{folder.name}-{start.astimezone(UTC).strftime(_TIME)[:-4]}Z.mp4"


def release_segments(folder: Path) -> None:
    """Give the hidden segments their names. Nothing may be writing them any more."""
    for file in folder.glob(f".{folder.name}-*.mp4"):
        if file.stat().st_size:
            file.rename(file.with_name(file.name[1:]))
        else:
            file.unlink()


def start_of(path: Path) -> datetime | None:
    """None for a file that is not a finished segment."""
    try:
        return datetime.strptime(path.name, f"{path.parent.name}-{_TIME}.mp4").replace(tzinfo=UTC)
    except ValueError:
        return None
