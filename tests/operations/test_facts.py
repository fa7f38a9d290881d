"""A video's dates and tags through its life: new versions, a move, and backup and restore."""

import io
import json
from datetime import UTC, datetime

import pytest

from reelgraph import InputError
from reelgraph.cli import app
from tests.dated import APPLE, store_dated, write_dated
from tests.invariants import check_and_empty
from tests.operations.test_backup import FORMAT_1, everything

RECORDED = "2025-07-01T22:00:00-07:00"


def facts(library):
    return [(video.added_at, video.recorded_at, video.tags) for video in library.list()]


def test_they_outlast_new_versions_and_a_move(library, import_captions, database, tmp_path):
    clip = write_dated(tmp_path / "clip.mov", {APPLE: RECORDED})
    began = datetime.now(UTC).replace(microsecond=0)
    import_captions("clip.mov", "a dog")
    first = library.tag(clip, "Dogs")
    assert began <= datetime.fromisoformat(first.added_at) <= datetime.now(UTC)
    clip.rename(tmp_path / "moved.mov")
    import_captions("moved.mov", "a cat")
    library.prune()
    assert facts(library) == [(first.added_at, RECORDED, ["dogs"])]

    database.write("MATCH (v:Video) REMOVE v.recorded_at")  # as format 1 left it
    library.consolidate("moved", threshold=1)
    assert library.show("moved").recorded_at == RECORDED

    database.write("MATCH (v:Video) REMOVE v.recorded_at")
    write_dated(tmp_path / "moved.mov", {APPLE: "2020-02-02T02:02:02+0200"})
    library.consolidate("moved", threshold=0.9)
    assert library.show("moved").recorded_at is None


def test_they_are_restored_exactly_and_newer_tags_are_not_lost(library, database, home, tmp_path):
    store_dated(database)
    library.tag("a", "Straße, 東京, 👩‍👩‍👧")
    before, backup = everything(database, home), library.backup(tmp_path / "all.zip").file
    check_and_empty(database, home)
    library.restore(backup)
    assert everything(database, home) == before
    assert {each.status for each in library.restore(backup)} == {"unchanged"}
    library.tag("b", "new")
    with pytest.raises(InputError, match=r"b\.mp4\. Replace them with --overwrite"):
        library.restore(backup)


def test_a_video_from_a_backup_of_format_1_was_added_with_its_first_version(library):
    library.restore(FORMAT_1)
    firsts = [library.versions(video.video)[0].created_at for video in library.list()]
    assert facts(library) == [(created, None, []) for created in firsts]


def test_the_commands_tag_and_delete_one_video_or_many(library, database, command):
    def run(*arguments):
        return json.loads(command(*arguments, "--json").stdout)

    store_dated(database)
    assert run("tag", "d", "New York", "v1.2")["tags"] == ["new york", "v1.2"]
    assert [row["tags"] for row in run("tag", "a", "b.mp4", "Sea")] == [["sea"], ["sea"]]
    assert [row["name"][0] for row in run("tag", "--all", "--until=2025-03", "old")] == ["b", "c"]
    command("tag", "a", "--tag", "old", status=2)
    _, *rows = command("list", "--tag=sea", "--sort=recorded", "--reverse").stdout.splitlines()
    assert [row.split()[4:6] + row.split()[7:] for row in rows] == [
        ["2025-03-31", "23:30", "b.mp4", "old,", "sea"],
        ["2025-04-01", "00:30", "a.mp4", "sea"],
    ]
    command("delete", "--tag", "", "--yes", status=2)
    assert [row["name"] for row in run("delete", "a", "b", "--tag", "old")] == ["b.mp4"]
    assert [row["name"] for row in run("delete", "--folder=/films", "-y")] == ["a.mp4", "c.mp4"]
    assert [video.name for video in library.list()] == ["d"]


@pytest.mark.parametrize(
    ("at_terminal", "answer", "left"), [(False, "y", 4), (True, "n", 4), (True, "y", 2)]
)
def test_deleting_by_a_filter_asks_first(at_terminal, answer, left, library, database, monkeypatch):
    store_dated(database)
    monkeypatch.setattr("sys.stdin", typed := io.StringIO(f"{answer}\n"))
    monkeypatch.setattr(typed, "isatty", lambda: at_terminal)
    with pytest.raises(SystemExit):
        app(["delete", "--until", "2025-03"])
    assert len(library.list()) == left
