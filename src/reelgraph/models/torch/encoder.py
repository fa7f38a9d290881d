"""Phrase vectors from a sentence-transformers model."""

import numpy as np
from sentence_transformers import SentenceTransformer

from reelgraph.models.caching import CachedEncoder
from reelgraph.models.hub import fetch
from reelgraph.models.torch.packing import pack
from reelgraph.models.torch.runtime import choose_device, using
from reelgraph.scene.embedding import Vectors
from reelgraph.settings import Settings


class SentenceEncoder(CachedEncoder):
    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__()
        self._name = name
        folder = fetch(self._name, settings)
        with using(self._name):
            self._model = SentenceTransformer(str(folder), device=choose_device(settings.device))
            pack(self._model)

    def _encode(self, phrases: list[str]) -> list[Vectors]:
        with using(self._name):
            vectors = self._model.encode(
                phrases, batch_size=128, normalize_embeddings=True, show_progress_bar=False
            )
        return [vector.astype(np.float64) for vector in vectors]
