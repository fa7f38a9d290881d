"""Tags, dates and folders: as people type them, and what they choose in a real library."""

import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from reelgraph import NotFoundError, SettingsError
from reelgraph.graphstore import migrations
from reelgraph.graphstore.filters import current_versions
from reelgraph.operations.filters import video_filter
from reelgraph.operations.periods import period
from reelgraph.operations.tags import cleaned
from tests.dated import store_dated


@pytest.fixture
def names(library, database):
    store_dated(database)
    return lambda **options: "".join(video.name[0] for video in library.list(**options))


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        (["2024", 2024], "2024-01-01", "2025-01-01"),
        (["2024-02", "2024/2", "2/2024", "february 2024", "FEB, 2024"], "2024-02-01", "2024-03-01"),
        (
            [
                *(" 2026-12-31 ", "2026.12.31", "20261231", "31 Dec 2026", "December 31, 2026"),
                *("2026\N{EN DASH}12\N{EN DASH}31", "\uff12026/12/31", date(2026, 12, 31)),
            ],
            "2026-12-31",
            "2027-01-01",
        ),
        (["2026-3-4 8:30", "2026/03/04t08:30"], "2026-03-04T08:30", "2026-03-04T08:31"),
        (["2026-03-04T08:30:59+0100"], "2026-03-04T07:30:59Z", "2026-03-04T07:31Z"),
        (
            ["2026-03-04T08:30:00.25Z", datetime(2026, 3, 4, 8, 30, 0, 250000, UTC)],
            "2026-03-04T08:30:00.25Z",
            "2026-03-04T08:30:00.250001Z",
        ),
    ],
)
def test_a_date_stands_for_all_of_its_year_month_day_or_minute(typed, start, end):
    for each in typed:
        assert period(each, "since") == (*map(datetime.fromisoformat, (start, end)),), each


def test_yesterday_ends_as_today_starts():
    assert period("Yesterday", "until").end == period("today", "since").start <= datetime.now()


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        *(
            ({"until": text}, "until .* is no date")
            for text in ("", "03/04/2026", "2026-02-30", "2026-13", "26", "last week", "202603")
        ),
        ({"since": "2026-04", "until": "2026-03-31"}, "which is earlier"),
        ({"tag": " , "}, "empty tag"),
        ({"tag": ["a", ""]}, "empty tag"),
        ({"tag": "a" * 101}, "over 100 characters"),
        ({"tag": "a\x1b[0m"}, "not text"),
        ({"tag": "caf\udce9"}, "not text"),
        ({"tag": [*map(str, range(101))]}, "more than 100 tags"),
        ({"folder": ""}, "give a folder's path"),
        ({"folder": __file__}, "it is a file"),
    ],
)
def test_a_bad_filter_is_refused_with_its_cause(given, cause):
    with pytest.raises(SettingsError, match=cause):
        video_filter(**dict.fromkeys(("tag", "folder", "since", "until")) | given)


def test_tags_are_cleaned():
    typed = ["  New\u00a0 York ", "CAFE\u0301,café,", "\u200b\uff21", "İzmir", "Straße", "STRASSE"]
    assert cleaned(typed) == ["a", "café", "izmir", "new york", "straße"]
    assert video_filter([], None, None, None) is None


def test_a_day_is_that_of_the_place_and_a_time_with_a_zone_is_an_instant(names, library):
    assert names(since="2025-03", until="2025-03") == names(until="2025-03-31") == "bc"
    assert names(since="2025-04-01", until="2025") == "a"
    assert names(since="2025-04-01T06:30Z", until="2025-04-01T08:30+02:00") == "b"
    assert names(since="yesterday") == "d"
    assert names(since="0001-01-01", until="9999-12-31") == "abcd"
    added = library.find("d").added_at
    assert names(since=added, until=added) == "d"


def test_the_day_of_adding_is_this_machines(names, database, monkeypatch):
    database.write("MATCH (v:Video {name: 'd'}) SET v.added_at = datetime('2020-01-01T03:00Z')")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        found = names(until="2019")
    time.tzset()
    assert found == "d"


def test_a_folder_includes_those_below_it_however_it_is_spelt(names, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to("/films")
    monkeypatch.chdir("/")
    monkeypatch.setenv("HOME", "/films")
    for folder in ("/films/été", "films/e\u0301te\u0301/", "~/été", tmp_path / "link" / "été"):
        assert names(folder=folder) == "ac"
    assert (names(folder="/films/ét"), names(folder="/")) == ("", "abc")


def test_tags_are_added_required_together_and_removed(names, library, database):
    assert library.tag("a", "Straße", ["Sea, sun"]).tags == ["sea", "straße", "sun"]
    assert [v.tags for v in library.tag_many(["b", library.find("c"), "b"], "SEA")] == [["sea"]] * 2
    assert (names(tag="Sea"), names(tag=["sea", "STRASSE"]), names(tag="se")) == ("abc", "a", "")
    wanted = video_filter("sea", "/films/été", None, "2025-03")
    assert current_versions(database, wanted) == [library.versions("c")[0].id]
    assert library.tag("a", "STRASSE", "absent", remove=True).tags == library.tag("a").tags
    assert library.find("a").tags == ["sea", "sun"]


def test_many_are_changed_together_or_not_at_all(names, library):
    library.tag("b", [*map(str, range(100))])
    with pytest.raises(SettingsError, match=r"Cannot give b\.mp4 more than 100 tags"):
        library.tag_many(["a", "b"], "one more")
    for change in (library.delete_many, lambda videos: library.tag_many(videos, "one more")):
        with pytest.raises(NotFoundError, match="nothing"):
            change(["a", "nothing"])
    assert (names(), names(tag="one more")) == ("abcd", "")
    assert [each.name for each in library.delete_many(library.list(until="2025-03"))] == [
        "b.mp4",
        "c.mp4",
    ]
    assert (len(library.delete_many("a.mp4")), names()) == (1, "d")


def test_tags_given_at_once_are_all_kept(names, library):
    with ThreadPoolExecutor(4) as pool:
        [*pool.map(lambda n: library.tag_many(["a", "b"][:: (-1) ** n], str(n)), range(8))]
    assert names(tag=[*"01234567"]) == "ab"


def test_videos_are_sorted_and_paged(names, library):
    library.tag("d", "x")
    library.tag("b", "y")
    orders = {"name": "abcd", "Recorded_at": "cabd", "added": "dcba", "folder": "cabd"}
    for sort, expected in (orders | {"tags": "dbac"}).items():
        assert (names(sort=sort), names(sort=sort, reverse=True)) == (expected, expected[::-1])
    page = library.covers(name=".MP4", until="2025", sort="recorded", offset=1, limit=5)
    assert (page.total, [cover.name for cover in page.covers]) == (3, ["a.mp4", "b.mp4"])
    with pytest.raises(SettingsError, match="choose one of name, recorded"):
        names(sort="size")


def test_an_older_library_is_dated_by_its_first_versions(names, library, database):
    database.write("MATCH (v:Video) REMOVE v.added_at, v.tags CREATE (:Video {id: 'x' + v.id})")
    database.write("MATCH (r:Reelgraph) SET r.migrations = [m IN r.migrations WHERE m <> 'facts']")
    migrations.migrate(database)
    # Other tests share this database, and expect its migrations in their usual order.
    usual = [each.name for each in migrations.MIGRATIONS]
    database.write("MATCH (r:Reelgraph) SET r.migrations = $usual", usual=usual)
    others = "MATCH (v:Video) WHERE v.id STARTS WITH 'x' WITH v, keys(v) AS k DELETE v RETURN k"
    assert database.write(others) == [{"k": ["id"]}] * 4
    assert [(v.added_at, v.tags) for v in library.list()] == [
        (library.versions(name)[0].created_at, []) for name in "abcd"
    ]
