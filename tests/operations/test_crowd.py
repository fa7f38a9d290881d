"""A crowd of 200, through every step after the detector.

The default detector cannot find so many, so one that finds drawn figures stands in for it.
"""

import numpy as np
from scipy import ndimage

from reelgraph import Library
from reelgraph.models.roles import Models
from reelgraph.scene.boxes import Detection
from tests.clips import write_clip

WIDTH, HEIGHT = 840, 480


class DarkFigures:
    kinds = frozenset({"person"})

    def detect(self, pictures, side):
        return [[*self._figures(np.asarray(each.convert("L")) < 100)] for each in pictures]

    def _figures(self, dark):
        for rows, columns in ndimage.find_objects(ndimage.label(dark)[0]):
            corners = columns.start, rows.start, columns.stop, rows.stop
            box = np.divide(corners, dark.shape[::-1] * 2).round(4)
            yield Detection("person", 0.99, tuple(box.tolist()))


def marching(time):
    """Ten rows of twenty, all dressed alike."""
    pixels = np.full((HEIGHT, WIDTH, 3), 200, np.uint8)
    for row, column in np.ndindex(10, 20):
        pixels[48 * row + 4 :, 38 * column + round(10 * time) :][:40, :20] = 20
    return pixels


def test_each_of_two_hundred_is_one_entity_with_one_track(database, tmp_path, monkeypatch):
    monkeypatch.setattr(Models, "detector", DarkFigures())
    clip = write_clip(tmp_path / "crowd.mp4", draw=marching)
    with Library(extract="objects", image_encoder="none") as library:
        assert "person" in library.caption(clip).text
        tracks = library.tracks(clip)
        assert len(library.show(clip).entities) == len({t.entity for t in tracks}) == 200
        assert {(track.start, track.end) for track in tracks} == {(0, 5.9)}
