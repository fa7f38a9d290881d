"""A library's folder, as a release left it, opens whole. The archives are never rewritten."""

import json
import tarfile
from pathlib import Path

import pytest

from reelgraph import Library
from reelgraph.graphstore.database import Database
from reelgraph.models.fitted import FORMER_IMAGE_ENCODER
from reelgraph.results import silent
from reelgraph.settings import Settings
from tests.invariants import assert_sound
from tests.released.write_folder import QUERIES, answers


@pytest.fixture
def folder(tmp_path):
    with tarfile.open(Path(__file__).with_name("format-1-folder.tar.xz")) as archive:
        archive.extractall(tmp_path, filter="data")
    yield tmp_path
    Library(tmp_path / "home").db_stop()


def differences(then, now, place=()):
    """Where a value that the release gave is now another. Further keys are no difference."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, value in then.items():
            yield from differences(value, now.get(key, "nothing"), (*place, key))
    elif isinstance(then, list) and isinstance(now, list) and len(then) == len(now):
        for at, pair in enumerate(zip(then, now, strict=True)):
            yield from differences(*pair, (*place, at))
    elif then != now:
        yield place, then, now


def test_it_gives_the_answers_that_the_release_gave(folder):
    then = json.loads((folder / "answers.json").read_bytes())
    with Library(folder / "home") as library:
        now = answers(library)
    for query in QUERIES:  # a query's vectors differ a little from one processor to the next
        for old, new in zip(then[query], now[query], strict=True):
            assert new["score"] == pytest.approx(old.pop("score"), abs=0.05)
            signals = old["evidence"].pop("signals")
            if not old["evidence"]["entities"]:  # the release let a horse partly bear out "cat"
                signals["graph"] = 0
            same = {name: new["evidence"]["signals"][name] for name in signals}
            assert same == pytest.approx(signals, abs=0.02)
    assert list(differences(then, now)) == []
    database = Database(Settings.load(home=folder / "home"), silent)
    assert_sound(database, folder / "home")
    database.close()


def test_it_is_migrated_and_ingesting_a_video_again_adds_a_version_with_objects(folder, server):
    with Library(folder / "home", captioner="mock", captioner_url=server.url) as library:
        assert library.cypher("MATCH (r:Reelgraph) RETURN r.format AS n") == [{"n": 2}]
        audits = library.audit("ride.mp4")
        assert {(a.kind, f.box, *f.sources) for a in audits for f in a.frames} == {
            (None, None, "caption")
        }
        assert library.tracks("ride.mp4") == library.events("ride.mp4")[0].boxes == []
        (outcome,) = library.ingest(folder / "ride.mp4")
        assert (outcome.status, outcome.version) == ("ingested", 3)
        assert library.versions("ride.mp4")[-1].stages["objects"]["detector"]
        assert library.audit("ride.mp4", version=1) == audits


def test_reindexing_brings_the_library_to_the_new_encoders(folder, caplog):
    encoders = "MATCH (k:Searched) WHERE k.picture IS NOT NULL RETURN DISTINCT k.image_encoder AS e"
    with Library(folder / "home") as library:
        assert library.cypher(encoders) == [{"e": FORMER_IMAGE_ENCODER}]
        said = [frame.caption for frame in library.show("ride.mp4").frames]
        assert not library.show("ride.mp4").calibrated
        thresholds = [
            library.versions(v.video)[v.version - 1].settings["threshold"] for v in library.list()
        ]
        assert {outcome.status for outcome in library.reindex()} == {"ingested"}
        assert {outcome.status for outcome in library.reindex()} == {"unchanged"}
        assert [
            library.versions(v.video)[-1].settings["threshold"] for v in library.list()
        ] == thresholds
        (german, *_) = library.search("eine Katze auf einer Matte")
        assert "cat" in german.evidence.frames[0].caption
        assert library.cypher(encoders) == [{"e": Settings().image_encoder}]
        assert [frame.caption for frame in library.show("ride.mp4").frames] == said
        (moment,) = library.search(image=library.thumbnail("ride.mp4"), limit=1)
    assert moment.evidence.signals["picture"] > 0.99
    assert "Some videos were encoded" not in caplog.text
