"""Backup and restore. `format-1-backup.zip` was written by the release of that format."""

import hashlib
import json
import random
import shutil
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import pytest

from reelgraph import InputError, Library
from reelgraph.operations.backup.archive import reading
from reelgraph.operations.backup.restore import checked
from reelgraph.results import silent
from reelgraph.settings import Settings
from tests.clips import write_clip
from tests.invariants import assert_sound, check_and_empty

FORMAT_1 = Path(__file__).parents[1] / "released" / "format-1-backup.zip"
MANIFEST = "reelgraph-backup.json"


def everything(database, home):
    """With each value's type, which a comparison of 1 and 1.0 would miss."""
    rows = database.read("MATCH (n) WHERE NOT n:Reelgraph RETURN labels(n), properties(n)")
    rows += database.read("MATCH (a)-[r]->(b) RETURN a.id, type(r), properties(r), b.id")
    for row in rows:
        row.get("labels(n)", []).sort()
    pictures = {(f.parent.name, f.name): f.read_bytes() for f in home.glob("thumbnails/*/*/*")}
    return Counter(json.dumps(row, sort_keys=True, default=repr) for row in rows), pictures


def members(path=FORMAT_1):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != MANIFEST}


def forged(path, contents, number=1, compression=zipfile.ZIP_STORED):
    """With a manifest that agrees, as someone who knew the format would write it."""
    sums = {name: hashlib.sha256(content).hexdigest() for name, content in contents.items()}
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
        archive.writestr(MANIFEST, json.dumps({"format": number, "members": sums}))
    return path


def replaced(old, new):
    changed = {name: content.replace(old, new) for name, content in members().items()}
    assert changed != members()
    return changed


def test_the_round_trip_is_exact(library, import_captions, database, home, tmp_path, command):
    write_clip(tmp_path / "clip.mp4")
    import_captions("clip.mp4", "a man riding a horse", "a person riding a horse", "a dog", "")
    library.caption("clip.mp4")
    library.caption("clip.mp4", paragraph=True)
    library.consolidate("clip.mp4", threshold=1)
    library.use("clip.mp4", 1)
    import_captions('été `{x}` "y"', "a cat is sleeping", "a cat is eating a fish")
    before, found = everything(database, home), library.search("a man riding a horse")

    made = json.loads(command("backup", tmp_path / "all.zip", "--json").stdout)
    assert made == {"file": str(tmp_path / "all.zip"), "videos": 2, "versions": 3}
    check_and_empty(database, home)
    restored = json.loads(command("restore", tmp_path / "all.zip", "--json").stdout)
    assert [(r["status"], r["versions"]) for r in restored] == [
        ("restored", [1, 2]),
        ("restored", [1]),
    ]
    assert everything(database, home) == before
    assert [(m.start, m.score) for m in library.search("a man riding a horse")] == [
        (m.start, m.score) for m in found
    ]


def test_format_1_opens_whole(library):
    library.restore(FORMAT_1)
    assert [(v.version, v.current) for v in library.versions("ride.mp4")] == [(1, True), (2, False)]
    shown = library.show("ride.mp4")
    assert [frame.caption for frame in shown.frames] == [
        "a man riding a horse",
        "a man feeding a horse",
    ]
    assert all(Path(frame.thumbnail).read_bytes()[:2] == b"\xff\xd8" for frame in shown.frames)
    assert [(e.name, e.merge_count) for e in shown.entities] == [("man", 1), ("horse", 1)]
    assert [event.predicate for event in library.events("ride.mp4")] == ["ride", "feed"]
    assert library.covers(name="ride").covers[0].caption.startswith("A man is")
    assert library.search("a cat on a mat")[0].name == "by name"


def test_a_restore_adds_what_is_lacking_and_overwrites_only_when_told(
    library, import_captions, database, home
):
    def statuses(**options):
        return {each.name: each.status for each in library.restore(FORMAT_1, **options)}

    import_captions("other", "a dog")
    library.restore(FORMAT_1)
    restored = everything(database, home)
    library.prune()
    assert statuses() == {"by name": "unchanged", "ride.mp4": "restored"}

    import_captions("by name", "a bird")
    library.delete("ride.mp4")
    changed = everything(database, home)
    with pytest.raises(InputError, match=r"by name\. Replace them with --overwrite"):
        library.restore(FORMAT_1)
    assert everything(database, home) == changed
    assert statuses(overwrite=True) == {"by name": "replaced", "ride.mp4": "restored"}
    assert everything(database, home) == restored


def test_an_upload_goes_along_to_a_library_on_another_server(remote, database, home, tmp_path):
    (home / "uploads" / "0a").mkdir(parents=True)
    content = write_clip(home / "uploads" / "0a" / "up.mp4").read_bytes()
    with Library(**remote) as first:
        first.ingest(home / "uploads" / "0a" / "up.mp4")
        first.backup(tmp_path / "all.zip")
        first.delete("up.mp4")
        status = first.db_status()
    password = Path(status.password_file).read_text()
    with Library(tmp_path / "second", neo4j_uri=status.uri, neo4j_password=password) as second:
        second.restore(tmp_path / "all.zip")
        assert second.find("up.mp4").path == str(tmp_path / "second" / "uploads" / "0a" / "up.mp4")
        assert Path(second.find("up.mp4").path).read_bytes() == content
        assert_sound(database, tmp_path / "second")
        second.delete("up.mp4")


def test_a_backup_replaces_only_a_backup(library, tmp_path):
    (tmp_path / "clip.mp4").write_text("precious")
    with pytest.raises(InputError, match="is no backup, so it was left alone"):
        library.backup(tmp_path / "clip.mp4")
    assert library.backup(shutil.copy(FORMAT_1, tmp_path / "old.zip")).videos == 0
    assert library.restore(tmp_path / "old.zip") == []
    assert sorted(file.name for file in tmp_path.iterdir()) == ["clip.mp4", "old.zip"]


HOSTILE = {
    "which no backup does": lambda at: forged(at, members() | {"../../outside": b"x"}),
    "compressed or encrypted": lambda at: forged(at, members(), compression=zipfile.ZIP_DEFLATED),
    "needs a newer release": lambda at: forged(at, members(), number=99),
    "it lacks": lambda at: forged(at, {k: v for k, v in members().items() if "v2" not in k}),
    "thumbnail": lambda at: forged(at, replaced(b'"thumbnail":"', b'"thumbnail":"../')),
    "a path must be plain": lambda at: forged(at, replaced(b'"path":"', b'"path":"/../')),
    "merge_count is wrong": lambda at: forged(at, replaced(b'"merge_count":1', b'"merge_count":2')),
    "must be the frames'": lambda at: forged(at, replaced(b'"support":1', b'"support":2')),
    "mood: this release does not know": lambda at: forged(
        at, replaced(b'"merge_count"', b'"mood":"calm","merge_count"')
    ),
    "tracks: this release does not know": lambda at: forged(
        at, replaced(b'"events"', b'"tracks":[],"events"')
    ),
    "stars: this release does not know": lambda at: forged(
        at, replaced(b'"duration"', b'"stars":5,"duration"')
    ),
    "cut off": lambda at: at.write_bytes(FORMAT_1.read_bytes()[:-100]),
    "is damaged": lambda at: at.write_bytes(FORMAT_1.read_bytes().replace(b"horse", b"house", 1)),
}


@pytest.mark.parametrize("cause", HOSTILE)
def test_a_bad_archive_is_refused_before_anything_changes(cause, library, database, home, tmp_path):
    HOSTILE[cause](tmp_path / "bad.zip")
    with pytest.raises(InputError, match=cause):
        library.restore(tmp_path / "bad.zip", overwrite=True)
    assert everything(database, home) == ({}, {})


def test_any_damaged_byte_is_refused_or_does_not_matter(tmp_path):
    def read(path):
        with reading(path) as reader:
            return checked(reader, Settings(), silent)

    chance, content, expected = random.Random(0), FORMAT_1.read_bytes(), read(FORMAT_1)
    for _ in range(400):
        damaged = bytearray(content)
        headers = chance.choice([range(80), range(len(content) - 700, len(content))])
        damaged[chance.choice(chance.choice([headers, range(len(content))]))] = chance.randrange(
            256
        )
        (tmp_path / "bad.zip").write_bytes(damaged)
        with suppress(InputError):
            assert read(tmp_path / "bad.zip") == expected


@pytest.mark.parametrize("number", [1, 2])
def test_any_forged_value_is_refused_or_gives_a_sound_graph(
    number, library, database, home, tmp_path
):
    def places(value):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield value, key
            yield from places(item) if isinstance(item, dict | list) else ()

    chance, accepted, backup = random.Random(0), 0, FORMAT_1
    if number == 2:
        library.restore(FORMAT_1)
        backup = library.backup(tmp_path / "new.zip").file
        check_and_empty(database, home)
    for _ in range(150):
        contents = members(backup)
        name = chance.choice([name for name in contents if name.endswith(".json")])
        every = list(places(record := json.loads(contents[name])))
        (holder, key), (donor, given) = chance.sample(every, 2)
        holder[key] = chance.choice([None, -1, 1e99, "", [], json.loads(json.dumps(donor[given]))])
        with suppress(InputError):
            library.restore(
                forged(tmp_path / "f.zip", contents | {name: json.dumps(record).encode()}, number)
            )
            accepted += 1
            assert all(library.show(video.video).frames for video in library.list())
            check_and_empty(database, home)
    assert 0 < accepted < 40
