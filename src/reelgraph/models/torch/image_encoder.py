"""Vectors of pictures and of texts in one space, from SigLIP or a model like it."""

import threading
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from PIL.Image import Image
from transformers import AutoModel, AutoProcessor

from reelgraph.models.caching import CachedImageEncoder
from reelgraph.models.hub import fetch
from reelgraph.models.torch.batching import AdaptiveBatcher
from reelgraph.models.torch.packing import pack
from reelgraph.models.torch.runtime import choose_device, using
from reelgraph.scene.embedding import Vectors, unit
from reelgraph.settings import Settings

_BATCH_SIZE = 16


class PictureEncoder(CachedImageEncoder):
    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._name = settings.image_encoder
        self._packing = threading.Lock()
        self._batches = AdaptiveBatcher(self._name, _BATCH_SIZE)
        folder = fetch(self._name, settings)
        with using(self._name):
            self._processor: Any = AutoProcessor.from_pretrained(folder)
            model = AutoModel.from_pretrained(folder, dtype=torch.float32)
            self._model: Any = model.to(choose_device(settings.device)).eval()

    def encode_pictures(self, pictures: Sequence[Image]) -> Vectors:
        tower, features = self._model.vision_model, self._model.get_image_features
        return self._encode(tower, features, "images", pictures)

    def encode_crops(self, crops: Sequence[Image]) -> Vectors:
        return self.encode_pictures(crops)

    def _encode_texts(self, texts: list[str]) -> Vectors:
        # SigLIP was trained on text padded to its full length, and needs the same.
        tower, features = self._model.text_model, self._model.get_text_features
        length = self._model.config.text_config.max_position_embeddings
        padding = {"padding": "max_length", "max_length": length, "truncation": True}
        return self._encode(tower, features, "text", texts, **padding)

    def _encode(
        self, tower: Any, features: Any, kind: str, items: Sequence[Any], **options: Any
    ) -> Vectors:
        def run(batch: Sequence[Any]) -> list[list[float]]:
            inputs = self._processor(**{kind: batch}, **options, return_tensors="pt")
            return list(features(**inputs.to(self._model.device)).pooler_output.tolist())

        with using(self._name), torch.no_grad():
            # Only now: the weights are mapped from their file, and an unused tower takes no memory.
            with self._packing:
                pack(tower)
            return unit(np.array(self._batches.map(run, items)))
