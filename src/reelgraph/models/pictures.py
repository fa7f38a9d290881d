"""Vectors of pictures and of texts in one space, from SigLIP or a model like it."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from PIL.Image import Image
from transformers import AutoModel, AutoProcessor

from reelgraph.models.hub import fetch
from reelgraph.models.packing import pack
from reelgraph.models.recent import Recent
from reelgraph.models.runtime import choose_device, using
from reelgraph.settings import Settings

_BATCH_SIZE = 8
_REMEMBERED = 4000


class PictureEncoder:
    def __init__(self, name: str, settings: Settings) -> None:
        self._name = name
        self._recent: Recent[NDArray[np.float64]] = Recent(_REMEMBERED)
        self._packing = threading.Lock()
        folder = fetch(self._name, settings)
        with using(self._name):
            self._processor: Any = AutoProcessor.from_pretrained(folder)
            model = AutoModel.from_pretrained(folder, dtype=torch.float32)
            self._model: Any = model.to(choose_device(settings.device)).eval()

    def encode_pictures(self, pictures: Sequence[Image]) -> NDArray[np.float64]:
        return self._encode(
            self._model.vision_model, self._model.get_image_features, images=pictures
        )

    def encode_texts(self, texts: Sequence[str]) -> NDArray[np.float64]:
        # SigLIP was trained on lower-case text padded to its full length, and needs the same.
        def ask(new: list[str]) -> NDArray[np.float64]:
            tower, features = self._model.text_model, self._model.get_text_features
            return self._encode(tower, features, text=new, padding="max_length", truncation=True)

        return np.array(self._recent.answers([text.lower() for text in texts], ask))

    def _encode(self, tower: Any, features: Any, **given: Any) -> NDArray[np.float64]:
        rows = []
        with using(self._name), torch.no_grad():
            # Only now: the weights are mapped from their file, and an unused tower takes no memory.
            with self._packing:
                pack(tower)
            inputs = self._processor(**given, return_tensors="pt")
            for start in range(0, len(next(iter(inputs.values()))), _BATCH_SIZE):
                batch = {k: v[start : start + _BATCH_SIZE] for k, v in inputs.items()}
                output = features(**{k: v.to(self._model.device) for k, v in batch.items()})
                rows.append(output.pooler_output.cpu().double())
            return torch.nn.functional.normalize(torch.cat(rows), dim=1).numpy()
