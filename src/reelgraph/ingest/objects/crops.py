"""Vectors of the boxed things that are worth describing: each once, where it is seen best."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PIL.Image import Image

from reelgraph.ingest.pictures import as_stored
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.kept import PICTURE_SIDE
from reelgraph.models.roles import ImageEncoder
from reelgraph.results import Progress
from reelgraph.scene import geometry
from reelgraph.scene.boxes import Detection
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame
from reelgraph.scene.kinds import PERSON, has_own_colour

_LEAST_PIXELS, _LEAST_SCORE = 56, 0.9
_MOST_IN_A_FRAME = 12
_UPPER_BODY = 0.6
"""Of someone who stands, so that blue trousers do not make the shirt blue."""


def crop_vectors(
    video: VideoFile, frames: Sequence[Frame], encoder: ImageEncoder, progress: Progress
) -> dict[int, dict[Detection, Vectors]]:
    """By their frames' positions."""
    scale = min(1, PICTURE_SIDE / max(video.width, video.height))
    chosen = _chosen(frames, (video.width * scale, video.height * scale))
    pictures = video.pictures([frames[at].time for at in chosen], PICTURE_SIDE) if chosen else ()
    label, vectors = f"Describing {video.path.name}", dict[int, dict[Detection, Vectors]]()
    for (at, own), (_, picture) in zip(chosen.items(), pictures, strict=True):
        progress(label, len(vectors), len(chosen))
        found = as_stored(encoder.encode_crops([_crop(picture, each) for each in own]))
        vectors[at] = dict(zip(own, found, strict=True))
    progress(label, len(chosen), len(chosen))
    return vectors


def _chosen(frames: Sequence[Frame], size: tuple[float, float]) -> dict[int, list[Detection]]:
    """A track in its best frame, and a shot's other things in the best frame for their kind."""
    views: dict[object, dict[int, dict[Detection, float]]] = defaultdict(lambda: defaultdict(dict))
    for at, frame in enumerate(frames):
        sure = [each for each in frame.detections or () if each.score >= _LEAST_SCORE]
        boxes = [each.box for each in sure]
        people = [each.box for each in sure if each.kind == PERSON]
        for each, pixels in zip(sure, geometry.sizes(boxes) * size, strict=True):
            if pixels.max() >= _LEAST_PIXELS and (each.kind == PERSON or has_own_colour(each.kind)):
                others = [box for box in people if box != each.box]
                hidden = geometry.shares_inside([each.box], others).max(initial=0)
                thing = (frame.shot, each.kind) if each.track is None else each.track
                views[thing][at][each] = float(pixels[1] * (1.05 - hidden))
    best: dict[int, dict[Detection, float]] = defaultdict(dict)
    for own in views.values():
        at = max(own, key=lambda at: sum(own[at].values()))
        best[at] |= own[at]
    return {
        at: sorted(best[at], key=best[at].__getitem__, reverse=True)[:_MOST_IN_A_FRAME]
        for at in sorted(best)
    }


def _crop(picture: Image, detection: Detection) -> Image:
    left, top, right, bottom = np.multiply(detection.box, picture.size * 2)
    if detection.kind == PERSON and bottom - top > 1.8 * (right - left):
        bottom = top + _UPPER_BODY * (bottom - top)
    return picture.crop((int(left), int(top), int(right) + 1, int(bottom) + 1))
