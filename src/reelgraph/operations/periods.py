"""The stretch of time that a typed date stands for: `2026-03` is all of March."""

import calendar
import re
import unicodedata
from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import NamedTuple

from reelgraph.errors import SettingsError

_DAYS_AGO = {"today": 0, "yesterday": 1}
_MONTH_NAMES = ("%B", "%b")
_DAY = "%Y-%m-%d"
_FORMATS = {
    "year": ["%Y"],
    "month": ["%Y-%m", "%m-%Y", *(f"{month} %Y" for month in _MONTH_NAMES)],
    "day": [_DAY, *(f for m in _MONTH_NAMES for f in (f"%d {m} %Y", f"{m} %d %Y"))],
    "minute": [f"{_DAY} %H:%M", f"{_DAY} %H:%M%z"],
    "second": [f"{_DAY} %H:%M:%S", f"{_DAY} %H:%M:%S%z"],
}
"""None has both the day and the month as numbers before the year, which countries read apart."""
_FIRST_YEAR, _LAST_YEAR = 1000, 9000
"""No video is from outside these, and near Python's own limits a change of zone overflows."""


class Period(NamedTuple):
    start: datetime
    end: datetime
    """The first instant after it."""


def period(given: str | date, argument: str) -> Period:
    if isinstance(given, datetime):
        start, unit = given, "microsecond"
    elif found := _read(str(given)):
        start, unit = found
    else:
        raise SettingsError(
            f"Cannot use {argument} {str(given)[:40]!r}: it is no date. Put the year first, as in "
            "2026, 2026-03, 2026-03-14 or 2026-03-14 18:30, or give today or yesterday."
        )
    if not _FIRST_YEAR <= start.year <= _LAST_YEAR:
        start = datetime(min(max(start.year, _FIRST_YEAR), _LAST_YEAR), 1, 1)
    days = {
        "year": 365 + calendar.isleap(start.year),
        "month": calendar.monthrange(start.year, start.month)[1],
    }
    length = timedelta(days[unit]) if unit in days else timedelta(**{f"{unit}s": 1})
    return Period(start, start + length)


def _read(typed: str) -> tuple[datetime, str] | None:
    text = " ".join(unicodedata.normalize("NFKC", typed).upper().replace(",", " ").split())
    text = re.sub("[\N{HYPHEN}-\N{HORIZONTAL BAR}\N{MINUS SIGN}]", "-", text)
    if text.lower() in _DAYS_AGO:
        text = str(date.today() - timedelta(_DAYS_AGO[text.lower()]))
    plain = re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text)
    plain = re.sub(r"(?<=\d)T(?=\d)", " ", re.sub("[/.]", "-", plain))
    for unit, formats in _FORMATS.items():
        for form in formats:
            with suppress(ValueError):
                return datetime.strptime(plain, form), unit
    with suppress(ValueError):  # as `list --json` prints one, with a fraction of a second
        return (datetime.fromisoformat(text), "microsecond") if ":" in text else None
    return None
