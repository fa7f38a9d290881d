"""Captions, audits and versions, from imported captions through the real text models."""

import pytest

from reelgraph import InputError, Library, NotFoundError, SettingsError
from tests.clips import write_clip

RIDE = (
    "a man is riding a horse on a beach",
    "a man riding a brown horse",
    "a bird flying in the sky",
    "a man is riding a horse",
)


def test_the_caption_tells_of_what_most_frames_show_and_cites_them(library, import_captions):
    import_captions("ride", *RIDE)
    caption = library.caption("ride")
    assert caption.text.startswith("A man is riding a")
    assert "bird" not in caption.text
    cited = {caption.text[c.start : c.end]: c for c in caption.citations}
    assert cited["man"].times == cited["horse"].times == [0, 1, 3]
    assert cited["horse"].entity == library.audit("ride", "horse")[0].entity


def test_a_caption_is_stored_once_for_each_top_k(library, import_captions):
    import_captions("ride", *RIDE)
    texts = [library.caption("ride", top_k=k).text for k in (1, 5, 1)]
    stored = library.cypher(
        "MATCH (c:Caption) WHERE (c)-[:CITES]->() "
        "RETURN c.top_k AS k, c.kind AS kind, c.text AS text ORDER BY k"
    )
    assert [tuple(row.values()) for row in stored] == [
        (1, "sentence", texts[2]),
        (5, "sentence", texts[1]),
    ]


def test_the_caption_is_written_from_the_database(library, import_captions, database):
    import_captions("ride", *RIDE)
    database.write("MATCH (e:Entity {name: 'horse'}) SET e.name = 'camel'")
    assert "camel" in library.caption("ride").text


def test_covers_come_in_pages_with_the_captions_that_exist(library, import_captions):
    for name in ("Ride", "b", "a ride"):
        import_captions(name, *RIDE)
    text = library.caption("a ride").text
    page = library.covers(name="RIDE", offset=1, limit=1)
    assert (page.total, [(c.name, c.caption) for c in page.covers]) == (2, [("a ride", text)])
    assert [cover.caption for cover in library.covers().covers] == [None, text, None]


def test_two_men_in_one_frame_stay_two_entities(library, import_captions):
    two = "a man in a red shirt is talking to a man in a blue jacket"
    import_captions("talk", two, "a man in a blue jacket", two)
    assert [[f.time for f in man.frames] for man in library.audit("talk", "man")] == [
        [0, 1, 2],
        [0, 2],
    ]


def test_synonyms_merge_and_different_things_do_not(library, import_captions):
    import_captions("room", "a cat on a couch", "a dog on a sofa")
    found = [{frame.mention for frame in audit.frames} for audit in library.audit("room")]
    assert found == [{"couch", "sofa"}, {"cat"}, {"dog"}]


def test_show_gives_frames_by_time_and_the_best_supported_first(library, import_captions):
    import_captions("ride", *RIDE * 3)
    shown = library.show("ride")
    assert [frame.time for frame in shown.frames] == list(range(12))
    assert [entity.name for entity in shown.entities] == ["man", "horse", "beach", "bird", "sky"]
    assert [relation.support for relation in shown.relations] == [9, 3, 3]


def test_a_video_that_names_nothing_gets_no_invented_caption(library, import_captions):
    import_captions("void", "", "...")
    with pytest.raises(InputError, match="void: its frame captions name nothing"):
        library.caption("void")


def test_versions_are_made_compared_switched_and_pruned(library, import_captions):
    import_captions("ride", *RIDE)
    first = library.show("ride")
    assert library.consolidate("ride").status == "unchanged"
    assert library.consolidate("ride", threshold=1).version == 2
    assert {entity.merge_count for entity in library.show("ride").entities} == {0}
    assert library.show("ride", version=1) == first

    changes = {(change.kind, change.name): change for change in library.diff("ride").changes}
    assert changes["setting", "threshold"].new == 1
    assert changes["relation", "man ride horse"].old == [{"support": 3}]
    assert len(changes["entity", "man"].new) == 3
    assert ("entity", "bird") not in changes

    library.consolidate("ride", threshold=0.5)
    assert library.use("ride", 1).version == 1
    assert [removed.versions for removed in library.prune(keep=2)] == [[2]]
    assert [removed.versions for removed in library.prune("ride")] == [[3]]
    assert library.show("ride") == first
    assert library.consolidate("ride", threshold=1).version == 4  # a number is never used twice
    with pytest.raises(NotFoundError, match=r"no version 2\. It has: 1, 4"):
        library.use("ride", 2)
    with pytest.raises(SettingsError, match="keep"):
        library.prune(keep=0)


def test_prune_and_delete_leave_no_trace_and_touch_no_other_video(remote, tmp_path, home):
    def everything():
        return library.cypher("MATCH (n) RETURN n ORDER BY n.id"), sorted(home.rglob("*.jpg"))

    with Library(**remote) as library:
        library.caption(write_clip(tmp_path / "other.mp4", [0, 1, 2]))
        before = everything()
        clip = write_clip(tmp_path / "clip.mp4")
        for frames in (2, 3, 1):
            library.caption(clip, frames=frames)
        library.prune(keep=2)
        assert len(everything()[1]) == len(before[1]) + 3  # the last two share the middle frame
        assert library.delete(clip).versions == [2, 3]
        assert everything() == before
    assert clip.exists()


def test_prune_clears_what_a_killed_run_left(library, database, home):
    left = home / "thumbnails" / database.open() / "0123456789abcdef" / "000000000.part"
    left.parent.mkdir(parents=True)
    left.touch()
    library.prune()
    assert not left.parent.exists()


def test_a_video_goes_by_its_name_its_stem_or_its_id(
    library, import_captions, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "walk").write_text("a file that happens to share the name")
    video = import_captions("walk.mp4", "a dog").video
    import_captions("run.mp4", "a dog")
    import_captions("run.mov", "a dog")
    for reference in ("walk.mp4", "walk", video, video[:6]):
        assert library.show(reference).video == video
    for reference, cause in {"run": "fits 2 videos", "wal": "no such file", "": "no such"}.items():
        with pytest.raises(NotFoundError, match=cause):
            library.delete(reference)
    with pytest.raises(NotFoundError, match=r"no entity 'cat'\. It has: dog"):
        library.audit("walk", "cat")
