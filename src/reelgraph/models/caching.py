"""The roles that read text, as far as every back end shares them: a known text is not run again."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from reelgraph.models.recent import Recent
from reelgraph.scene.embedding import Vectors

MAX_INPUT_TOKENS = 512
_REMEMBERED, _REMEMBERED_WIDE = 20_000, 4000


class RememberingTextModel(ABC):
    def __init__(self) -> None:
        self._recent: dict[int, Recent[list[str]]] = {}
        self._running = threading.Lock()

    def generate(self, texts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        recent = self._recent.setdefault(beams, Recent(_REMEMBERED))
        with self._running:
            return recent.answers(texts, lambda new: self._generate(new, max_tokens, beams))

    @abstractmethod
    def _generate(self, texts: list[str], max_tokens: int, beams: int) -> list[list[str]]: ...


class RememberingEncoder(ABC):
    def __init__(self) -> None:
        self._recent: Recent[Vectors] = Recent(_REMEMBERED)

    def encode(self, phrases: Sequence[str]) -> dict[str, Vectors]:
        return dict(zip(phrases, self._recent.answers(phrases, self._encode), strict=True))

    @abstractmethod
    def _encode(self, phrases: list[str]) -> list[Vectors]: ...


class RememberingImageEncoder(ABC):
    def __init__(self) -> None:
        self._recent: Recent[Vectors] = Recent(_REMEMBERED_WIDE)

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        # SigLIP was trained on lower-case text.
        return np.array(self._recent.answers([text.lower() for text in texts], self._encode_texts))

    @abstractmethod
    def _encode_texts(self, texts: list[str]) -> Vectors: ...
