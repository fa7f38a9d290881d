"""What goes into a detector and what comes out, whichever back end runs it."""

import re
from collections.abc import Iterable, Mapping, Sequence

from PIL.Image import Image, Resampling

from reelgraph.scene.boxes import Detection

MIN_SCORE = 0.1
_MAX_ASPECT = 2.5
"""Wide enough for cinema. A longer picture is scaled down further, to bound time and memory."""
_MIN_SIDE = 64
"""A ResNet shrinks a picture 32 times, and the exported network needs two cells each way."""
_PLACEHOLDER = re.compile(r"|n/a|none|no[ _-]object|_*background_*|label_\d+")
_NEVER_LABELLED_IN_COCO = {
    12: "street sign",
    26: "hat",
    29: "shoe",
    30: "eye glasses",
    45: "plate",
    66: "mirror",
    68: "window",
    69: "desk",
    71: "door",
    83: "blender",
}
"""COCO numbers these classes but has no box of any, so a model trained on it never finds them."""


def input_size(picture: Image, side: int) -> tuple[int, int]:
    """The width and height at which the shorter side is `side` long."""
    scale = side / max(min(picture.size), max(picture.size) / _MAX_ASPECT)
    width, height = (max(round(length * scale), _MIN_SIDE) for length in picture.size)
    return width, height


def scaled(picture: Image, side: int) -> Image:
    return picture.convert("RGB").resize(input_size(picture, side), Resampling.BILINEAR)


def class_names(id2label: Mapping[int, str] | Mapping[str, str]) -> dict[int, str]:
    """From a model's configuration, the classes that it can really find, by number."""
    names = {int(number): name.strip().lower() for number, name in id2label.items()}
    is_coco = _NEVER_LABELLED_IN_COCO.items() <= names.items()
    return {
        number: name
        for number, name in names.items()
        if not _PLACEHOLDER.fullmatch(name) and not (is_coco and number in _NEVER_LABELLED_IN_COCO)
    }


def detections(
    names: Mapping[int, str],
    classes: Iterable[int],
    scores: Iterable[float],
    boxes: Iterable[Sequence[float]],
) -> list[Detection]:
    """Those of a model's guesses at one picture that are worth keeping, best first."""
    found = []
    for number, score, box in zip(classes, scores, boxes, strict=True):
        if score >= MIN_SCORE and number in names:
            left, top, right, bottom = (round(min(max(0.0, edge), 1.0), 4) for edge in box)
            if left < right and top < bottom:
                found.append(Detection(names[number], round(score, 4), (left, top, right, bottom)))
    return sorted(found, key=lambda each: -each.score)
