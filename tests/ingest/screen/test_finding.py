import numpy as np
from PIL import Image

from reelgraph.ingest.screen.finding import Finder


def test_what_every_band_of_rows_cuts_takes_three_looks():
    class Fence:
        def find(self, picture):
            looks.append(picture.height)
            width, height = picture.size
            return [np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)]

    looks = []
    finder = Finder(Fence(), Image.new("RGB", (1280, 640)), [])
    (found,) = finder.find(0.05, 0.15)
    assert (looks, finder.box(found)) == ([64, 160, 640], (0, 0, 1, 1))
