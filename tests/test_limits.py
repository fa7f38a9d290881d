"""Input past a stated limit is refused by a command whose memory and processor time are capped."""

import subprocess
import sys

import numpy as np
import pytest

from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.settings import Settings
from tests.clips import clock, write_clip

_CAPPED = """
import resource
from reelgraph.__main__ import main
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (30,) * 2)
main()
"""


def capped(*arguments):
    result = subprocess.run(
        [sys.executable, "-c", _CAPPED, *map(str, arguments)], capture_output=True, text=True
    )
    assert "Traceback" not in result.stderr
    return result


def still(path, width, height):
    def jpeg(stream):
        stream.pix_fmt = "yuvj420p"

    picture = np.zeros((height, width, 3), np.uint8)
    picture[: height // 2] = 200
    return write_clip(path, [0], draw=lambda _: picture, codec="mjpeg", tune=jpeg)


def slides(path, hours):
    return write_clip(
        path, [0, hours * 1800, hours * 3600], draw=lambda _: clock(0), codec="libvpx"
    )


def sparse(path):
    with path.open("wb") as file:
        file.truncate(10**10)
    return path


def written(path, text):
    path.write_text(text)
    return path


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("ingest", lambda at: still(at / "a.avi", 12_000, 6000), "limit of 70 megapixels"),
        ("ingest", lambda at: slides(at / "a.mkv", 101), "limit of 100 hours"),
        ("import", lambda at: sparse(at / "a.csv"), "200,000,000 characters"),
        ("import", lambda at: written(at / "a.csv", "v,0,a\n" * 1_000_001), "1,000,000 lines"),
        ("restore", lambda at: sparse(at / "a.zip"), "no backup"),
        ("cypher", lambda _: "RETURN 1" + " " * 100_000, "over 100,000 characters"),
        ("search", lambda _: "a " * 1001, "over 2,000 characters"),
    ],
)
def test_input_past_a_limit_is_refused(name, make, cause, tmp_path):
    result = capped(name, make(tmp_path))
    assert (result.returncode, cause in result.stderr) == (1, True), result.stderr


@pytest.mark.usefixtures("database")
def test_a_huge_result_is_cut():
    query = "UNWIND range(1, 9999) AS n RETURN reduce(s = 'x', i IN range(1, 20) | s + s) AS s"
    assert "the result was cut at 95 rows" in capped("cypher", query, "--json").stderr


def test_8k_and_twelve_hours_are_within_the_limits(tmp_path):
    large = VideoFile(still(tmp_path / "8k.avi", 8192, 4320))
    assert (large.width, large.height, len(sample(large, Settings()).frames)) == (8192, 4320, 1)
    long = VideoFile(slides(tmp_path / "long.mkv", 12))
    assert [f.time for f in sample(long, Settings(frames=2)).frames] == [0, 21_600]
