import shutil

import pytest

from reelgraph import Library, ModelError
from tests.clips import read_clock


class Clockwatcher:
    """Says which time each picture shows, and so whose frame it is."""

    def __init__(self, fails_at=None):
        self.batches, self._fails_at = [], fails_at

    def caption(self, questions):
        self.batches.append(len(questions))
        if len(self.batches) == self._fails_at:
            raise ModelError("It broke.")
        return [f"A clock says {read_clock(*each.pictures):.1f}." for each in questions]


@pytest.fixture
def ingest(library):
    def run(paths, captioner, batch_size):
        with Library(image_encoder="none", batch_size=batch_size, frames_together=1) as own:
            own._models._loaded = library._models._loaded | {"captioner": captioner}
            return [outcome.status for outcome in own.ingest(paths, frames=3)]

    return run


def captions(library):
    return {v.name: [f.caption for f in library.show(v.video).frames] for v in library.list()}


def test_batches_span_videos_and_each_caption_reaches_its_own_frame(ingest, library, folder, home):
    assert ingest(folder, Clockwatcher(), 1) == ["ingested"] * 6
    alone = captions(library)
    assert len({(*own,) for own in alone.values()}) == 6
    for video in library.list():
        library.delete(video.video)

    assert ingest(folder, captioner := Clockwatcher(), 8) == ["ingested"] * 6
    assert (captioner.batches, captions(library)) == ([8, 8, 2], alone)
    assert not [*(home / "unfinished").iterdir()]


def test_stored_videos_copies_and_bad_files_take_no_room(ingest, folder):
    ingest(folder / "1.mp4", Clockwatcher(), 8)
    shutil.copy(folder / "0.mp4", folder / "2.mp4")
    shutil.copy(folder / "3.mp4", folder / "4.mp4")
    (folder / "5.mp4").write_text("no video")
    statuses = ingest(
        [folder, folder / "gone.mp4", folder / "0.mp4"], captioner := Clockwatcher(), 16
    )
    assert " ".join(statuses) == (
        "ingested unchanged unchanged ingested unchanged failed failed unchanged"
    )
    assert captioner.batches == [6]


def test_a_batch_that_fails_costs_only_the_video_whose_turn_it_is(ingest, folder):
    assert ingest(folder, Clockwatcher(fails_at=1), 8) == ["failed"] + ["ingested"] * 5
