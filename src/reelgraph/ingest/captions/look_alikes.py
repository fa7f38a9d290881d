"""Frames that add nothing to an earlier one, and so take its caption.

The sampler skips a picture that has hardly changed. This also finds those that have changed and
still show the same, as when a flag waves, or an interview cuts back to its guest.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reelgraph.ingest.captions.views import View
from reelgraph.ingest.objects.looks import LIKELY
from reelgraph.scene import geometry
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame

_ALIKE = 0.95
"""The least cosine of two frames' vectors. It suits the default image encoder."""
_SURE, _SAME_PLACE = 0.9, 0.6


def with_look_alikes(frames: Sequence[Frame], pictures: Vectors) -> list[Frame]:
    """The frames have detections, and `pictures` has a unit vector for each."""
    marked, captioned = [], np.zeros(len(frames), bool)
    for at, frame in enumerate(frames):
        cosines = pictures[:at] @ pictures[at]
        close = np.flatnonzero(captioned[:at] & (cosines >= _ALIKE))
        nearest = (frames[other] for other in close[np.argsort(-cosines[close])])
        like = next((other for other in nearest if _shows_the_same(frame, other)), None)
        captioned[at] = like is None and not frame.only_text
        marked.append(replace(frame, caption_from=like.time if like else None))
    return marked


def _shows_the_same(one: Frame, other: Frame) -> bool:
    nobody = View.of(one).nobody
    if one.only_text or one.slide != other.slide or nobody != View.of(other).nobody:
        return False
    # A person who turns to open a door changes a frame's vector no more than one who gestures.
    if one.shot == other.shot and not (nobody and _tracks(one) == _tracks(other)):
        return False
    return _is_all_in(one, other) and _is_all_in(other, one)


def _tracks(frame: Frame) -> set[int | None]:
    return {each.track for each in frame.detections or ()} - {None}


def _is_all_in(one: Frame, other: Frame) -> bool:
    """Whether each thing that is surely in one frame is likely in the same place in the other."""
    likely = [each for each in other.detections or () if each.score >= LIKELY]
    return all(
        geometry.overlaps([sure.box], [d.box for d in likely if d.kind == sure.kind]).max(initial=0)
        >= _SAME_PLACE
        for sure in one.detections or ()
        if sure.score >= _SURE
    )
