"""Files as people keep them: replaced, half copied, linked, oddly named, or photographs."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from reelgraph import Library, NotFoundError
from reelgraph.graphstore import writes
from tests.clips import HEIGHT, WIDTH, place, write_clip


@pytest.fixture
def mocked(remote, shared_library, monkeypatch):
    """It borrows the models that are loaded already."""
    with Library(**remote) as library:
        for role in ("parser", "encoder", "search_encoder", "decoder"):
            monkeypatch.setitem(vars(library._models), role, getattr(shared_library._models, role))
        yield library


def scene(path, number):
    return write_clip(path, [0, 1], draw=lambda _: place(number))


def noise(path, seed=0):
    """Its bytes are spread evenly over its six seconds, and any first part of them plays."""
    pixels = np.random.default_rng(seed).integers(0, 255, (6, HEIGHT, WIDTH, 3), np.uint8)
    options = {".mp4": {"movflags": "faststart"}, ".mkv": {"live": "1"}}[path.suffix]
    return write_clip(path, range(6), draw=lambda time: pixels[time], options=options).read_bytes()


def places(library):
    return {video.video: video.path for video in library.list()}


def test_a_replaced_file_takes_the_name_and_the_old_video_keeps_its_graph(
    mocked, tmp_path, caplog, command
):
    path = tmp_path / "edited.mp4"
    (old,) = mocked.ingest(scene(path, 1))
    before, first = mocked.audit(old.video), path.read_bytes()
    new = mocked.caption(scene(path, 2))
    assert f"reelgraph delete {old.video}" in caplog.text
    assert places(mocked) == {old.video: None, new.video: str(path)}
    assert {mocked.find(name).video for name in ("edited.mp4", "edited", path)} == {new.video}
    assert mocked.audit(old.video) == before
    moments = mocked.search("a man riding a horse", clips=tmp_path / "clips")
    assert {m.video: bool(m.clip) for m in moments} == {old.video: False, new.video: True}
    rows = {row.split()[0]: row for row in command("list").stdout.splitlines()}
    assert rows[old.video].endswith("edited.mp4  no file")
    assert rows[new.video].endswith("edited.mp4")

    path.write_bytes(first)
    assert mocked.caption(path).video == old.video
    assert places(mocked) == {old.video: str(path), new.video: None}


def test_a_path_that_two_stored_videos_share_is_settled_by_the_next_ingest(
    mocked, database, tmp_path
):
    old, new = mocked.ingest([scene(tmp_path / "a.mp4", 1), scene(path := tmp_path / "b.mp4", 2)])
    writes.move_video(database, old.video, path.name, str(path))
    assert mocked.ingest(path)[0].status == "unchanged"
    assert places(mocked) == {old.video: None, new.video: str(path)}


def test_an_import_takes_the_path_too_and_leaves_the_old_videos_length(
    library, import_captions, tmp_path
):
    path = write_clip(tmp_path / "a.mp4")
    old = import_captions("a.mp4", "a dog")
    scene(path, 1)
    new = import_captions("a.mp4", "a cat")
    assert import_captions(old.video, "a dog", "a dog").version == 2
    assert places(library) == {old.video: None, new.video: str(path)}
    assert library.find(old.video).duration == 6


@pytest.mark.parametrize(
    ("name", "filler"), [("copying.mp4", b""), ("preallocated.mp4", b"\0"), ("live.mkv", b"")]
)
def test_a_half_copy_gives_way_to_the_whole(name, filler, mocked, tmp_path, caplog):
    whole = noise(path := tmp_path / name)
    cut = len(whole) * 6 // 10
    path.write_bytes(whole[:cut] + filler * (len(whole) - cut))
    (half,) = mocked.ingest(path)
    mocked.tag(path, "mine")
    path.write_bytes(whole)
    (new,) = mocked.ingest(path)
    assert mocked.find(path).tags == ["mine"]
    assert (places(mocked), new.partial) == ({new.video: str(path)}, False)
    assert f"incomplete copy {half.video} was deleted" in caplog.text


def test_a_damaged_video_is_kept_when_another_takes_its_path(mocked, tmp_path):
    whole = noise(path := tmp_path / "temporary.mp4")
    path.write_bytes(whole[: len(whole) * 6 // 10])
    (damaged,) = mocked.ingest(path)
    noise(path, seed=1)
    (other,) = mocked.ingest(path)
    assert damaged.partial
    assert places(mocked) == {damaged.video: None, other.video: str(path)}


def test_a_half_copy_with_the_users_own_captions_is_kept(library, import_captions, tmp_path):
    whole = noise(path := tmp_path / "copying.mp4")
    path.write_bytes(whole[: len(whole) * 6 // 10])
    half = import_captions(path.name, "a dog", "a dog")
    path.write_bytes(whole)
    new = import_captions(path.name, "a cat")
    assert places(library) == {half.video: None, new.video: str(path)}


def test_odd_names_and_namesakes_are_ingested_and_cut(mocked, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = ["cam:10:30 %03d.mp4", "-take.mp4", "a/IMG_0001.MOV", "b/IMG_0001.MOV"]
    for number, name in enumerate(names):
        Path(name).parent.mkdir(exist_ok=True)
        scene(tmp_path / name, number)
    assert [(o.status, o.name) for o in mocked.ingest(names)] == [
        ("ingested", Path(name).name) for name in names
    ]
    mocked.search("a man riding a horse", clips="clips")
    assert len([*Path("clips").iterdir()]) == 4
    with pytest.raises(NotFoundError, match="fits 2 videos"):
        mocked.find("IMG_0001")


def test_links_are_followed_and_a_broken_one_fails_alone(mocked, tmp_path):
    (links := tmp_path / "links").mkdir()
    (tmp_path / "disk").mkdir()
    scene(tmp_path / "disk" / "in-folder.mp4", 1)
    scene(tmp_path / "0a1b2c.mp4", 2)
    targets = {"linked.mp4": "../0a1b2c.mp4", "disk": "../disk", "loop": ".", "broken.mp4": "gone"}
    for name, target in targets.items():
        (links / name).symlink_to(target)
    assert [(o.name, o.status) for o in mocked.ingest(links)] == [
        ("broken.mp4", "failed"),
        ("linked.mp4", "ingested"),
        ("in-folder.mp4", "ingested"),
    ]


def test_a_name_comes_before_the_start_of_an_id(library, import_captions, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    other = import_captions("other", "a dog").video
    named = import_captions(f"{other[0]}.mp4", "a cat").video
    assert (library.find(other[0]).video, library.find(other[:4]).video) == (named, other)
    for name in (other[:4], other):
        shutil.copy(scene(tmp_path / "clip.mp4", 1), name)
    assert library.find(other).video == other
    with pytest.raises(NotFoundError, match="this file is not in the library"):
        library.find(other[:4])


def test_a_photograph_is_a_still(mocked, import_captions, tmp_path, command):
    Image.fromarray(place(1)).save(tmp_path / "photo.jpg")
    assert "horse" in mocked.caption(tmp_path / "photo.jpg").text
    mocked.ingest(scene(tmp_path / "clip.mp4", 1))
    import_captions("words", "a dog")
    stills = {video.name: video.still for video in mocked.list()}
    assert stills == {"photo.jpg": True, "clip.mp4": False, "words": False}
    assert f"version 1, still, {WIDTH}x{HEIGHT}\n" in command("show", "photo").stdout
