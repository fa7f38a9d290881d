"""A cross-encoder, which reads a question and a passage together."""

import threading
from collections.abc import Sequence
from typing import Any

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from reelgraph.errors import ModelError
from reelgraph.models.hub import fetch
from reelgraph.models.torch.runtime import choose_device, using
from reelgraph.settings import Settings

_MAX_TOKENS, _BATCH_SIZE = 256, 16


class PassageRanker:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.ranker
        self._lock = threading.Lock()
        folder = fetch(self._name, settings)
        with using(self._name):
            self._tokenizer: Any = AutoTokenizer.from_pretrained(folder)
            model: Any = AutoModelForSequenceClassification.from_pretrained(folder)
            self._model = model.to(choose_device(settings.device)).eval()
        if self._model.config.num_labels != 1:
            raise ModelError(
                f"{self._name} gives no single score. Set ranker to a cross-encoder that reranks."
            )

    def scores(self, question: str, texts: Sequence[str]) -> list[float]:
        found: list[float] = []
        with self._lock, using(self._name), torch.inference_mode():
            for at in range(0, len(texts), _BATCH_SIZE):
                batch = [*texts[at : at + _BATCH_SIZE]]
                inputs = self._tokenizer(
                    [question] * len(batch),
                    batch,
                    padding=True,
                    truncation=True,
                    max_length=_MAX_TOKENS,
                    return_tensors="pt",
                )
                found += self._model(**inputs.to(self._model.device)).logits[:, 0].tolist()
        return found
