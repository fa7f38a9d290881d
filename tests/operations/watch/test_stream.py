import shutil
from datetime import UTC, datetime, timedelta

import pytest

from reelgraph.ingest.stream.segment_files import start_of, unfinished_segment
from reelgraph.operations.watch.stream import thinned
from reelgraph.settings import Settings
from tests.camera import KEY, Camera
from tests.clips import clock, write_clip
from tests.mock_server import chat
from tests.serving import until


@pytest.fixture
def door(home):
    (folder := home / "recordings" / "door").mkdir(parents=True)
    yield folder
    shutil.rmtree(folder)


def test_recording_goes_on_while_ingestion_waits(
    library, watching, door, captioner, database, caplog
):
    def stall(_):
        camera.cut_off()
        camera.seconds, camera.on = 8, True
        until(lambda: camera.served == 2)
        camera.cut_off()
        until(lambda: len([*door.glob("door-*")]) == 5)
        return chat("A man is riding a brown horse.")

    captioner.script.append(stall)
    with Camera(seconds=2) as camera, watching(camera.url(), name="door", segment=2) as rows:
        until(lambda: camera.served)
        camera.cut_off()
        until(lambda: captioner.requests)
        until(lambda: len(rows) == 5)
    assert "ingestion is 4 segments behind" in caplog.text
    assert "ingestion has caught up" in caplog.text
    videos = library.list()
    assert [len(library.show(video.video).frames) for video in videos] == [3, 1, 1, 1, 3]
    for video in videos:
        start = start_of(door / video.name).replace(microsecond=0)
        assert datetime.fromisoformat(video.recorded_at) == start
    told = caplog.text + str(rows) + str(database.read("MATCH (n) RETURN properties(n)"))
    assert "s3cr" not in told
    assert KEY not in told


def test_what_a_crash_left_is_ingested_and_old_segments_go(library, watching, door):
    now, names = datetime.now(UTC), {}
    for shade, (use, days) in enumerate({"old": 9, "tagged": 8, "corrected": 7, "new": 1}.items()):
        left = unfinished_segment(door, now - timedelta(days))
        names[use] = write_clip(left, draw=lambda t, by=shade: clock(t + by / 4)).name[1:]
    with Camera() as camera:
        camera.on = False
        with watching(camera.url(), name="door") as rows:
            until(lambda: len(rows) == 4)
        library.tag(names["tagged"], "fox")
        library.correct(names["corrected"], "rename", "man", "Marco")
        with watching(camera.url(), name="door", keep_days=2):
            until(lambda: not (door / names["old"]).exists())
    kept = [names[use] for use in ("tagged", "corrected", "new")]
    assert [video.name for video in library.list()] == kept
    assert sorted(file.name for file in door.glob("door-*")) == kept


def test_each_kind_of_sampling_is_thinned():
    assert thinned(Settings(every=2), 4).every == 8
    assert thinned(Settings(per_minute=20), 4).per_minute == 5
    assert thinned(Settings(), 4).per_minute == 3
