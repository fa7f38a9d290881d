"""Phrase vectors from a sentence-transformers model."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from sentence_transformers import SentenceTransformer

from reelgraph.models.hub import fetch
from reelgraph.models.packing import pack
from reelgraph.models.recent import Recent
from reelgraph.models.runtime import choose_device, using
from reelgraph.settings import Settings

_REMEMBERED = 20_000


class SentenceEncoder:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.encoder
        self._recent: Recent[NDArray[np.float64]] = Recent(_REMEMBERED)
        folder = fetch(self._name, settings)
        with using(self._name):
            self._model = SentenceTransformer(str(folder), device=choose_device(settings.device))
            pack(self._model)

    def encode(self, phrases: Sequence[str]) -> dict[str, NDArray[np.float64]]:
        return dict(zip(phrases, self._recent.answers(phrases, self._encode), strict=True))

    def _encode(self, phrases: list[str]) -> list[NDArray[np.float64]]:
        with using(self._name):
            vectors = self._model.encode(
                phrases, batch_size=128, normalize_embeddings=True, show_progress_bar=False
            )
        return [vector.astype(np.float64) for vector in vectors]
