"""Corrections as users make them, and all that must follow from one."""

import json
import logging

import pytest

from reelgraph import InputError, Library, NotFoundError, SettingsError
from reelgraph.graphstore import corrections, writes
from tests.clips import write_clip
from tests.invariants import check_and_empty
from tests.mock_server import chat
from tests.operations.test_backup import FORMAT_1, everything

RIDE = ("a man riding a horse", "a man riding a horse", "a man feeding a goat")


def names(library, video="ride.mp4"):
    return sorted(entity.name for entity in library.show(video).entities)


def states(library, video="ride.mp4"):
    return [(str(each), each.status) for each in library.corrections(video)]


def found(library, text):
    return [moment.name for moment in library.search(text)]


@pytest.fixture
def ride(import_captions):
    return import_captions("ride.mp4", *RIDE)


def test_captions_events_search_and_answers_follow_a_name(library, ride, import_captions):
    import_captions("other.mp4", "a man riding a horse")
    assert found(library, "Marco") == []
    made = library.correct("ride.mp4", "rename", "man", " Marco  Rossi ")
    assert (made.version, made.status) == (2, "ingested")

    caption = library.caption("ride.mp4")
    assert caption.text == "Marco Rossi is riding a horse."
    assert [caption.text[c.start : c.end] for c in caption.citations] == ["Marco Rossi", "horse"]
    paragraph = library.caption("ride.mp4", paragraph=True).text
    assert paragraph == "Marco Rossi rides a horse and feeds a goat."
    assert [(event.subject, event.sentence) for event in library.events("ride.mp4")] == [
        ("Marco Rossi", "Marco Rossi is riding a horse."),
        ("Marco Rossi", "Marco Rossi is feeding a goat."),
    ]
    for typed in ("Marco Rossi", "marco", "ROSSI", "Marco riding a horse", "Marco's horse"):
        assert {*found(library, typed)} == {"ride.mp4"}, typed
    feeding = library.search("Marco feeds a goat")[0]
    assert (feeding.start, feeding.evidence.entities[0].name) == (1.5, "Marco Rossi")
    assert found(library, "a man feeding a goat")[0] == "ride.mp4"
    assert found(library, "a man riding a horse without Marco") == ["other.mp4"]
    assert library.ask("Does Marco feed a goat?").answer.startswith("Yes")
    assert "2 videos" in library.ask("Which videos have a man?").answer
    (audit,) = library.audit("ride.mp4", "marco rossi")
    assert [*map(str, audit.corrections)] == ["rename man to Marco Rossi"]
    assert {(frame.mention, *frame.sources) for frame in audit.frames} == {
        ("man", "caption", "user")
    }


@pytest.mark.parametrize("name", ["Zoë O'Neil", "李明", 'Bob "}) <b>*\\1', "Will", "Marco Jr."])
def test_any_name_stays_as_it_was_typed(library, ride, name):
    library.correct("ride.mp4", "rename", "man", name)
    assert library.caption("ride.mp4").text == f"{name} is riding a horse."
    assert found(library, name)[0] == "ride.mp4"
    assert library.correct("ride.mp4", "rename", name, name).status == "unchanged"


def test_a_noun_takes_the_place_of_the_wrong_one(library, ride):
    library.correct("ride.mp4", "rename", "horse", "an elephant")
    library.correct("ride.mp4", "rename", "man", "woman")
    assert library.caption("ride.mp4").text == "A woman is riding an elephant."
    assert found(library, "elephant") == found(library, "a woman riding") == ["ride.mp4"]
    assert found(library, "horse") == found(library, "a man riding a horse") == []


def test_what_is_removed_is_neither_told_nor_found_until_that_is_undone(library, ride):
    assert found(library, "goat") == ["ride.mp4"]
    library.correct("ride.mp4", "remove", "goat")
    assert names(library) == ["horse", "man"]
    told = [library.caption("ride.mp4", paragraph=True).text, library.export("ride.mp4", "srt")]
    assert "goat" not in " ".join(told)
    assert found(library, "goat") == found(library, "a man feeding a goat") == []

    library.use("ride.mp4", 1)
    assert found(library, "goat") == ["ride.mp4"]
    library.consolidate("ride.mp4", threshold=0.8)
    assert names(library) == ["goat", "horse", "man"]
    assert states(library) == [("remove goat", "undone")]
    library.use("ride.mp4", 2)
    assert states(library) == [("remove goat", "applied")]


def test_a_video_may_lose_all_its_entities(library, import_captions):
    import_captions("tree.mp4", "a tree")
    library.correct("tree.mp4", "remove", "tree")
    assert library.caption("tree.mp4").text == "Nothing can be made out."


def test_corrections_outlast_consolidation_and_pruning(library, ride):
    library.correct("ride.mp4", "rename", "man", "Marco")
    library.correct("ride.mp4", "split", "marco", "0:01.5")
    library.correct("ride.mp4", "merge", "horse", "goat")
    expected = {"Marco": [0, 1], "horse": [0, 1, 2], "man": [2]}
    library.prune()
    for threshold in (None, 1, 0):
        library.consolidate("ride.mp4", threshold=threshold)
        audits = library.audit("ride.mp4")
        assert {each.name: [f.time for f in each.frames] for each in audits} == expected
        assert {status for _, status in states(library)} == {"applied"}
    assert library.consolidate("ride.mp4", threshold=0).status == "unchanged"


def test_one_that_no_longer_fits_is_reported_and_kept(library, ride, import_captions, caplog):
    library.correct("ride.mp4", "rename", "man", "Marco")
    library.correct("ride.mp4", "rename", "horse", "Blaze")
    with caplog.at_level(logging.WARNING, "reelgraph"):
        import_captions("ride.mp4", "a woman riding a horse", "a horse in a field")
    assert "“rename man to Marco” does not fit version 4" in caplog.text
    assert [status for _, status in states(library)] == ["unfit", "applied"]
    assert names(library) == ["Blaze", "field", "woman"]
    import_captions("ride.mp4", "a person on a horse", "a man on a horse")
    assert names(library) == ["Blaze", "Marco"]


def test_ingesting_again_never_undoes_a_correction(remote, server, tmp_path):
    clip = write_clip(tmp_path / "clip.mp4")
    server.script += [chat("A man riding a horse.")] * 20
    with Library(**remote) as library:
        library.ingest(clip)
        library.correct(clip, "rename", "man", "Marco")
        assert [(o.status, o.version) for o in library.ingest(tmp_path)] == [("unchanged", 2)]
        assert library.ingest(clip, frames=7)[0].version == 3
        assert library.caption(clip).text == "Marco is riding a horse."

        rows = tmp_path / "own.jsonl"
        rows.write_text(json.dumps({"video": "clip.mp4", "time": 1, "caption": "a grey cat"}))
        library.import_captions(rows)
        last = library.correct(clip, "rename", "cat", "Tom").version
        assert [(o.status, o.version) for o in library.ingest(clip)] == [("unchanged", last)]


def test_a_backup_holds_them(library, database, home, ride, tmp_path):
    library.correct("ride.mp4", "rename", "man", "Marco")
    library.correct("ride.mp4", "remove", "goat")
    library.correct("ride.mp4", "split", "horse", 1)
    library.use("ride.mp4", 3)
    before, file = everything(database, home), library.backup(tmp_path / "all.zip").file
    check_and_empty(database, home)
    library.restore(file)
    assert everything(database, home) == before
    assert library.restore(file)[0].status == "unchanged"
    library.consolidate("ride.mp4", threshold=0.9)
    assert names(library) == ["Marco", "horse"]


def test_a_version_of_format_1_can_be_corrected(library):
    library.restore(FORMAT_1)
    library.correct("ride.mp4", "rename", "horse", "Blaze")
    assert "Blaze" in library.caption("ride.mp4").text
    assert found(library, "Blaze")[0] == "ride.mp4"


def test_a_version_that_was_built_meanwhile_cannot_drop_one(library, database, ride):
    stale = corrections.whole(database, library.versions("ride.mp4")[0])
    library.correct("ride.mp4", "remove", "goat")
    with pytest.raises(InputError, match="has just changed"):
        writes.store_version(database, writes.NewVideo(ride.video, "ride.mp4", 2), stale)
    assert states(library) == [("remove goat", "applied")]


def test_a_wrong_request_changes_nothing(library, import_captions):
    video = import_captions("two.mp4", "a man and a dog", "a man talking to another man").video
    for arguments, error, words in [
        (("paint", "dog", "red"), SettingsError, "choose rename, remove, merge or split"),
        (("rename", "dog"), SettingsError, "and then a name"),
        (("remove", "dog", "man"), SettingsError, "nothing else"),
        (("rename", "dog", " \u200b"), SettingsError, "with a word in it"),
        (("rename", "dog", "a\0b"), SettingsError, "must be text"),
        (("rename", "dog", "x" * 101), SettingsError, "over 100"),
        (("split", "dog", "soon"), SettingsError, "12.5"),
        (("split", "dog", 1), InputError, "only the frame at 0 s"),
        (("split", "e0", 9), InputError, "from 0 s to 1 s"),
        (("merge", "dog", "Dog"), InputError, "with itself"),
        (("remove", "cat"), NotFoundError, "It has: man, dog"),
        (("remove", f"{video}-v7-e0"), NotFoundError, "has no entity"),
        (("remove", "man"), NotFoundError, r"fits 2 entities.*man \(e0\)"),
    ]:
        with pytest.raises(error, match=words):
            library.correct("two.mp4", *arguments)
    assert (len(library.versions("two.mp4")), library.corrections("two.mp4")) == (1, [])


def test_the_commands(ride, command):
    (row,) = json.loads(command("correct", "ride.mp4", "remove", "goat", "--json").stdout)
    assert (row["status"], row["version"]) == ("ingested", 2)
    assert "corrected by a user: remove goat" in command("audit", "ride.mp4").stdout
    assert "applied  remove goat" in command("corrections", "ride.mp4").stdout
    assert "has no entity" in command("correct", "ride.mp4", "remove", "goat", status=1).stderr
