import time

import pytest
from PIL import ExifTags, Image

from reelgraph.ingest.video.recording_time import recorded_at
from tests.dated import APPLE, write_dated

IN_UTC = {"creation_time": "2026-03-14T23:30:05Z"}


@pytest.fixture(autouse=True)
def an_hour_east():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1")
        time.tzset()
        yield
    time.tzset()


@pytest.mark.parametrize(
    ("suffix", "tags", "expected"),
    [
        ("mov", {APPLE: "2025-07-01T22:00:00-0700"} | IN_UTC, "2025-07-01T22:00:00-07:00"),
        ("mkv", {APPLE: "2025-01-01T22:00:00+0000"}, "2025-01-01T22:00:00+00:00"),
        ("mov", {"date": "2012-07-01T22:00:00+0545"} | IN_UTC, "2012-07-01T22:00:00+05:45"),
        ("mp4", IN_UTC | {"com.samsung.android.utc_offset": "+0900"}, "2026-03-15T08:30:05+09:00"),
        ("mp4", IN_UTC, "2026-03-15T00:30:05+01:00"),
        ("mkv", IN_UTC | {"date": "20080101"}, "2026-03-15T00:30:05+01:00"),
        ("mov", IN_UTC | {APPLE: "soon"}, "2026-03-15T00:30:05+01:00"),
        ("avi", {"date": "2003/03/10 15:04:43"}, "2003-03-10T15:04:43+01:00"),
        ("mov", {APPLE: "2025-07-01T22:00:00+2300"}, "2025-06-30T23:00:00+00:00"),
        ("mov", {APPLE: "1903-12-31T16:00:00-0800"}, None),
        ("mov", {APPLE: "0001-01-01T00:00:00+0100"}, None),
        ("mp4", {"creation_time": "1970-01-01T00:00:00Z"}, None),
        ("mkv", {"creation_time": "2001-01-01T00:00:00Z"}, None),
        ("mp4", {"date": "2008"}, None),
        ("mp4", {}, None),
    ],
)
def test_a_containers_time(suffix, tags, expected, tmp_path):
    assert recorded_at(write_dated(tmp_path / f"clip.{suffix}", tags)) == expected


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif"])
@pytest.mark.parametrize(
    ("taken", "offset", "expected"),
    [
        ("2026:03:14 18:30:05", "-03:30", "2026-03-14T18:30:05-03:30"),
        ("2026:03:14 18:30:05", "   :  ", "2026-03-14T18:30:05+01:00"),
        ("0000:00:00 00:00:00", "", None),
        ("1970:01:01 01:00:00", "", None),
    ],
)
def test_a_photographs_time(suffix, taken, offset, expected, tmp_path):
    exif = Image.Exif()
    exif[ExifTags.IFD.Exif] = {
        ExifTags.Base.DateTimeOriginal: taken,
        ExifTags.Base.OffsetTimeOriginal: offset,
    }
    Image.new("RGB", (64, 48), "teal").save(path := tmp_path / f"photo.{suffix}", exif=exif)
    assert recorded_at(path) == expected


@pytest.mark.filterwarnings("ignore:.*EXIF")
@pytest.mark.parametrize("damaged", [b"II*\0\xff\xff\xff\x7f", b"II*\0", b"nonsense"])
@pytest.mark.parametrize("suffix", ["jpg", "png", "webp"])
def test_damaged_exif_is_no_date(suffix, damaged, tmp_path):
    path = tmp_path / f"photo.{suffix}"
    Image.new("RGB", (64, 48)).save(path, exif=b"Exif\0\0" + damaged)
    assert recorded_at(path) is None
