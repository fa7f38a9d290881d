"""Lines of text in a picture, found and read by RapidOCR."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image
from rapidocr import RapidOCR
from rapidocr.utils.process_img import get_rotate_crop_image

from reelgraph.errors import ModelError, one_line
from reelgraph.models.backend import threads
from reelgraph.settings import BUILTIN, Settings


class RapidTextReader:
    """The setting names RapidOCR's own models, or a file of its settings that names others."""

    def __init__(self, settings: Settings) -> None:
        self._name, self._lock = settings.text_reader, threading.Lock()
        config = None if self._name == BUILTIN else os.path.expanduser(self._name)
        if config and not os.path.isfile(config):
            raise ModelError(f"Cannot use the text reader {self._name}: no such file.")
        ours = {
            "Global.log_level": "critical",
            "Global.use_preprocess_img": False,
            "Global.use_vertical_padding": False,
            "Det.limit_side_len": 1,  # by default it would enlarge every picture to 736
            "Det.limit_type": "min",
            "Rec.rec_batch_num": 1,  # a batch is as wide as its longest line
            "EngineConfig.onnxruntime.intra_op_num_threads": threads(),
        }
        with self._as_model_errors():
            self._ocr = RapidOCR(config, ours)

    def find(self, picture: Image) -> list[NDArray[np.float32]]:
        with self._lock, self._as_model_errors():
            found = self._ocr(_pixels(picture), use_det=True, use_cls=False, use_rec=False)
        boxes = getattr(found, "boxes", None)
        return [] if boxes is None else [np.asarray(corners, np.float32) for corners in boxes]

    def read(self, picture: Image, lines: Sequence[NDArray[np.float32]]) -> list[tuple[str, float]]:
        if not lines:
            return []
        pixels = _pixels(picture)
        with self._lock, self._as_model_errors():
            found = self._ocr.recognize_txt([get_rotate_crop_image(pixels, own) for own in lines])
        return [*zip(found.txts or (), map(float, found.scores), strict=True)]

    @contextmanager
    def _as_model_errors(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # models that a user names can fail in any way at all
            cause = one_line(error)
            raise ModelError(f"Cannot use the text reader {self._name}: {cause}.") from error


def _pixels(picture: Image) -> NDArray[np.uint8]:
    """In OpenCV's order of colours."""
    return np.ascontiguousarray(np.asarray(picture)[..., ::-1])
