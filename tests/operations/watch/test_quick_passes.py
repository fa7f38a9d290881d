"""With an image encoder, the files that wait are made searchable before any is ingested in full."""

import threading

import pytest

from reelgraph import InputError, Library, ModelError
from reelgraph.operations.ingest.pipeline import Ingestion
from tests.operations.watch.test_folder import clip
from tests.serving import until


@pytest.fixture(scope="module")
def shared_watcher_with_encoder():
    """Silent clips have no speech, so its full passes need no other model."""
    with Library(extract="speech", settle_seconds=0.5, frames=1) as library:
        yield library


@pytest.fixture
def library(shared_watcher_with_encoder, database):
    return shared_watcher_with_encoder


@pytest.fixture
def passes(monkeypatch):
    """Those that began, such as "quick a", and what is to happen just before each."""
    begun, before, original = [], {}, Ingestion.from_file

    def from_file(self, path, *arguments, **options):
        begun.append(name := f"{'full' if self.settings.extract else 'quick'} {path.stem}")
        before.pop(name, lambda: None)()
        return original(self, path, *arguments, **options)

    monkeypatch.setattr(Ingestion, "from_file", from_file)
    return begun, before


def failing(error):
    def fail():
        raise error

    return fail


def test_also_one_that_comes_during_a_full_pass(library, watching, passes, tmp_path):
    begun, before = passes
    for shade, name in enumerate("abcd"):
        clip(tmp_path / f"{name}.mp4", shade)
    before["quick b"] = failing(ModelError("The encoder cannot be loaded."))
    before["full a"] = lambda: (clip(tmp_path / "e.mp4", 5), library.delete("c.mp4"))
    before["full d"] = failing(InputError("d.mp4: its sound is broken."))
    with watching(tmp_path) as rows:
        until(lambda: len(rows) == 4)
    assert ", ".join(begun) == (
        "quick a, quick b, quick c, quick d, full a, quick e, full b, full d, full e"
    )
    assert [(row.name[0], row.version) for row in rows] == [
        ("a", 2),
        ("b", 1),
        ("d", None),
        ("e", 2),
    ]
    assert [video.name[0] for video in library.list()] == [*"abe"]


def test_a_restart_completes_quick_videos_and_a_lone_file_has_one_pass(
    library, watching, passes, tmp_path
):
    (begun, before), stop = passes, threading.Event()
    clip(tmp_path / "a.mp4")
    with watching(tmp_path) as rows:
        until(lambda: rows)
    clip(tmp_path / "b.mp4", 1)
    clip(tmp_path / "c.mp4", 2)
    before["quick c"] = stop.set
    assert [*library.watch(tmp_path, stop=stop)] == []
    library.ingest(clip(tmp_path / "d.mp4", 3), quick=True)
    library.delete("c.mp4")
    with watching(tmp_path) as rows:
        until(lambda: len(rows) == 2)
    assert ", ".join(begun) == "full a, quick b, quick c, quick d, full b, full d"
    assert [cover.quick for cover in library.covers().covers] == [False] * 3
    assert library.delete("b.mp4", only_quick=True).versions == []
    assert library.find("b.mp4").version == 2
