import threading
from itertools import count

import psutil
import pytest

from reelgraph.errors import InputError
from reelgraph.ingest.video.ahead import ahead
from reelgraph.ingest.video.file import VideoFile
from tests.clips import write_clip


@pytest.mark.parametrize("most", [0, 1, 5])
def test_an_error_comes_after_the_items_before_it(most):
    def items():
        yield from range(3)
        raise InputError("damaged")

    got = []
    with pytest.raises(InputError, match="damaged"):
        got.extend(ahead(items(), most))
    assert got == [0, 1, 2]


def test_it_runs_ahead_unasked_but_only_so_far():
    made, filled = [], threading.Event()

    def items():
        for at in count():
            made.append(at)
            if at == 4:
                filled.set()
            yield at

    coming = ahead(items(), 4)
    assert next(coming) == 0
    assert filled.wait(60)
    coming.close()
    assert made == [0, 1, 2, 3, 4]


def test_pictures_that_are_left_unread_leave_no_thread_and_no_open_file(tmp_path, monkeypatch):
    def held():
        files = [each for each in psutil.Process().open_files() if each.path == str(path)]
        return len(files), sum(each.name.startswith("decoder") for each in threading.enumerate())

    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    path = write_clip(tmp_path / "a.mp4")
    before = held()
    pictures = VideoFile(path).pictures([at / 10 for at in range(60)], 96)
    assert next(pictures)[0] == 0
    assert held() == (1, before[1] + 1)
    del pictures
    assert held() == before
