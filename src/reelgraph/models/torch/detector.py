"""Boxes from any object-detection model, run through transformers."""

import threading
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from transformers import AutoImageProcessor, AutoModelForObjectDetection

from reelgraph.errors import ModelError
from reelgraph.models.detections import class_names, detections, input_size, scaled
from reelgraph.models.hub import fetch
from reelgraph.models.torch.batching import AdaptiveBatcher
from reelgraph.models.torch.runtime import choose_device, using
from reelgraph.scene.boxes import Detection
from reelgraph.settings import Settings

_BATCH_SIZES = {"cpu": 1, "mps": 8, "cuda": 16}
"""One picture keeps a processor busy, and alone its last bits cannot depend on a batch."""


class ObjectDetector:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.detector
        self._lock = threading.Lock()
        device = choose_device(settings.device)
        folder = fetch(self._name, settings)
        with using(self._name):
            model, self._processor = load(folder)
            self._model = model.to(device)
            self._takes_any_size = bool(self._processor.size.get("shortest_edge"))
        self._batcher = AdaptiveBatcher(self._name, _BATCH_SIZES[device])
        self._names = class_names(model.config.id2label)
        self.kinds = frozenset(self._names.values())
        if not self.kinds:
            raise ModelError(
                f"The model {self._name} names no classes. Fill in id2label in its config.json."
            )

    def detect(self, pictures: Sequence[Image], side: int) -> list[list[Detection]]:
        # Padding would change a picture's result, so only those of one size share a batch.
        by_size: dict[tuple[int, int], list[int]] = defaultdict(list)
        for at, picture in enumerate(pictures):
            by_size[input_size(picture, side)].append(at)
        found: dict[int, list[Detection]] = {}
        with self._lock, using(self._name), torch.no_grad():
            for indices in by_size.values():
                alike = [pictures[at] for at in indices]
                results = self._batcher.map(partial(self._detect_batch, side=side), alike)
                found.update(zip(indices, results, strict=True))
        return [found[at] for at in range(len(pictures))]

    def _detect_batch(self, pictures: Sequence[Image], side: int) -> list[list[Detection]]:
        if self._takes_any_size:
            images = [scaled(picture, side) for picture in pictures]
            options = {"do_resize": False, "do_pad": False}
        else:
            images, options = [picture.convert("RGB") for picture in pictures], {}
        inputs = self._processor(images=images, return_tensors="pt", **options)
        results = self._processor.post_process_object_detection(
            self._model(**inputs.to(self._model.device)),
            threshold=0,
            target_sizes=[(1, 1)] * len(pictures),  # so that boxes come as shares
        )
        return [
            detections(self._names, *(own[key].tolist() for key in ("labels", "scores", "boxes")))
            for own in results
        ]


def load(folder: Path) -> tuple[Any, Any]:
    """The model, in float32 since boxes need its precision, and its image processor."""
    model, report = AutoModelForObjectDetection.from_pretrained(
        folder, dtype=torch.float32, output_loading_info=True
    )
    if missing := report["missing_keys"]:  # transformers would leave them random
        raise ValueError(f"it has no weights for {min(missing)}, so it is not a trained detector")
    return model.eval(), AutoImageProcessor.from_pretrained(folder)
