"""The default detector, `facebook/detr-resnet-50`, as `detr_export` converts it."""

import threading
from collections.abc import Iterator, Sequence

import numpy as np
import openvino as ov
from PIL.Image import Image
from scipy.special import softmax

from reelgraph.models.detections import class_names, detections, scaled
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.conversion import Converted, Part, exported
from reelgraph.models.openvino.runtime import compiled
from reelgraph.results import Progress
from reelgraph.scene.boxes import Detection
from reelgraph.settings import Settings

NETWORK = "detr.xml"


class TunedDetector:
    def __init__(self, settings: Settings, progress: Progress) -> None:
        converted = Converted("detector", settings, _networks, progress)
        self._network = converted.network("detr")
        self._lock = threading.Lock()
        self._names = class_names(converted.config()["id2label"])
        self.kinds = frozenset(self._names.values())

    def detect(self, pictures: Sequence[Image], side: int) -> list[list[Detection]]:
        return [self._detect_one(scaled(picture, side)) for picture in pictures]

    def _detect_one(self, picture: Image) -> list[Detection]:
        with self._lock:
            (logits,), (boxes,) = self._network(np.array(picture)[None])
        scores = softmax(logits, axis=1)[:, :-1]  # the last class is "no object"
        centres, sizes = boxes[:, :2], boxes[:, 2:]
        corners = np.hstack([centres - sizes / 2, centres + sizes / 2])
        return detections(
            self._names, scores.argmax(1).tolist(), scores.max(1).tolist(), corners.tolist()
        )


def _networks(weights: Checkpoint, progress: Progress) -> Iterator[Part]:
    with exported("detector", "detr_export", weights.folder, progress) as made:
        yield "detr", compiled(ov.Core().read_model(made / NETWORK))
