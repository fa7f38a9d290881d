"""When a video or a photograph was recorded, by what its own file says."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from PIL import ExifTags, Image

from reelgraph.errors import InputError
from reelgraph.ingest.picture_file import reading
from reelgraph.ingest.video.packets import opened
from reelgraph.ingest.video.stills import holds_stills

_EXIF = (
    (ExifTags.Base.DateTimeOriginal, ExifTags.Base.OffsetTimeOriginal),
    (ExifTags.Base.DateTimeDigitized, ExifTags.Base.OffsetTimeDigitized),
    (ExifTags.Base.DateTime, ExifTags.Base.OffsetTime),
)
_ZERO_DATES = (datetime(1904, 1, 1, tzinfo=UTC), datetime(1970, 1, 1, tzinfo=UTC))
"""What a program writes that has no date, perhaps shifted by its time zone."""
_MATROSKA_ZERO = datetime(2001, 1, 1, tzinfo=UTC)
_YEARS = range(1826, 9000)
"""From the first photograph on."""
_WIDEST_OFFSET = timedelta(hours=14)


def recorded_at(path: Path) -> str | None:
    """In ISO 8601, in the time zone of the place if the file states it, and else in this one."""
    with suppress(InputError, OSError):
        times = _of_photograph(path) if holds_stills(path) else _of_container(path)
        for time in filter(None, times):
            return time.isoformat(timespec="seconds")
    return None


def _of_container(path: Path) -> list[datetime | None]:
    """The best comes first. A program that trims or converts a video sets `creation_time` anew."""
    with opened(path) as source:
        tags, own = (
            {name.lower(): value for name, value in each.metadata.items()}
            for each in (source.container, source.stream)
        )
    date = tags.get("date", "")
    stated = [
        tags.get("com.apple.quicktime.creationdate"),
        tags.get("date_recorded"),
        date if ":" in date else None,  # a day alone is as often that of a release
        tags.get("creation_time"),
        own.get("creation_time"),
        tags.get("modification_date"),  # MXF has no other
        date,
    ]
    return [_time(text, tags.get("com.samsung.android.utc_offset", "")) for text in stated if text]


def _of_photograph(path: Path) -> Iterator[datetime | None]:
    with reading(path), Image.open(path) as file:
        exif = file.getexif()
        tags = {**exif, **exif.get_ifd(ExifTags.IFD.Exif)}
    return (_time(str(tags.get(time, "")), str(tags.get(offset, ""))) for time, offset in _EXIF)


def _time(text: str, offset: str) -> datetime | None:
    text = re.sub(r"^(\d{4})[:/](\d\d)[:/]", r"\1-\2-", text.strip("\0 \r\n"))
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        return None
    as_utc = time.replace(tzinfo=time.tzinfo or UTC)
    if time.year not in _YEARS or as_utc == _MATROSKA_ZERO:
        return None
    if any(abs(as_utc - zero) <= timedelta(days=1) for zero in _ZERO_DATES):
        return None
    zone = None
    with suppress(ValueError):
        zone = datetime.strptime(offset.strip("\0 "), "%z").tzinfo
    if not time.tzinfo:
        time = time.replace(tzinfo=zone) if zone else time.astimezone()
    elif text.endswith("Z"):  # which tells the instant, but nothing of the place
        time = time.astimezone(zone)
    shift = time.utcoffset() or timedelta()
    usable = abs(shift) <= _WIDEST_OFFSET and not shift % timedelta(minutes=1)
    return time if usable else time.astimezone(UTC)
