"""The roles that read text, as far as every back end shares them: a known text is not run again."""

import re
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import Generic, TypeVar

import numpy as np
from cachetools import LRUCache

from reelgraph.scene.embedding import Vectors

MAX_INPUT_TOKENS = 512
_CACHE_SIZE, _WIDE_CACHE_SIZE = 20_000, 4000
_CONTROL_TOKEN = re.compile(r"<(/?s|pad|unk|mask)>")
"""Unless it is spaced out, a tokenizer may take such text for an order."""

Output = TypeVar("Output")


class BatchCache(Generic[Output]):
    """A model's latest outputs. Videos and searches name the same things again and again.

    It also lets one thread at a time at the model, whose tokenizer is not safe to share.
    """

    def __init__(self, size: int) -> None:
        self.entries: LRUCache[str, Output] = LRUCache(size)
        self._lock = threading.Lock()

    def get_many(
        self, texts: Sequence[str], compute: Callable[[list[str]], Iterable[Output]]
    ) -> list[Output]:
        """The texts that are not cached go to `compute` in one batch, each once."""
        with self._lock:
            # Kept apart from the cache, which a large batch would push its own outputs out of.
            found = {text: self.entries[text] for text in texts if text in self.entries}
            if misses := [text for text in dict.fromkeys(texts) if text not in found]:
                computed = dict(zip(misses, compute(misses), strict=True))
                self.entries.update(computed)
                found |= computed
            return [found[text] for text in texts]


class CachedTextModel(ABC):
    def __init__(self) -> None:
        self._caches: dict[int, BatchCache[list[str]]] = {}
        self._lock = threading.Lock()

    def generate(self, texts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        cache = self._caches.setdefault(beams, BatchCache(_CACHE_SIZE))
        with self._lock:
            return cache.get_many(texts, lambda new: self._generate(new, max_tokens, beams))

    @abstractmethod
    def _generate(self, texts: list[str], max_tokens: int, beams: int) -> list[list[str]]: ...


class CachedEncoder(ABC):
    def __init__(self) -> None:
        self._cache: BatchCache[Vectors] = BatchCache(_CACHE_SIZE)

    def encode(self, phrases: Sequence[str]) -> dict[str, Vectors]:
        texts = [_CONTROL_TOKEN.sub(r"< \1 >", phrase) for phrase in phrases]
        return dict(zip(phrases, self._cache.get_many(texts, self._encode), strict=True))

    @abstractmethod
    def _encode(self, phrases: list[str]) -> list[Vectors]: ...


class CachedImageEncoder(ABC):
    def __init__(self) -> None:
        self._cache: BatchCache[Vectors] = BatchCache(_WIDE_CACHE_SIZE)

    def encode_texts(self, texts: Sequence[str]) -> Vectors:
        # SigLIP was trained on lower-case text.
        return np.array(self._cache.get_many([text.lower() for text in texts], self._encode_texts))

    @abstractmethod
    def _encode_texts(self, texts: list[str]) -> Vectors: ...
