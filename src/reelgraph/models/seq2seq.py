"""A text-to-text model: a whole checkpoint, or a LoRA adapter with the model it was trained on."""

import threading
import warnings
from collections.abc import Sequence
from typing import Any

from peft import PeftModel
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from reelgraph.models.hub import adapter_base, fetch
from reelgraph.models.packing import pack
from reelgraph.models.recent import Recent
from reelgraph.models.runtime import choose_device, using
from reelgraph.settings import Settings

_MAX_INPUT_TOKENS = 512
_REMEMBERED = 20_000


class Seq2Seq:
    def __init__(self, name: str, settings: Settings) -> None:
        self._name = name
        self._recent: dict[int, Recent[list[str]]] = {}
        self._running = threading.Lock()
        folder = fetch(name, settings)
        with using(name):
            base = adapter_base(folder)
            whole = fetch(base, settings) if base else folder
            self._tokenizer: Any = AutoTokenizer.from_pretrained(whole)
            model = AutoModelForSeq2SeqLM.from_pretrained(whole)
            if base:
                with warnings.catch_warnings():
                    # Flan-T5's were never tied, though transformers' configuration says so.
                    warnings.filterwarnings("ignore", "Input and output embeddings")
                    model = PeftModel.from_pretrained(model, folder).merge_and_unload()
            # Full precision on every device: T5 overflows in float16.
            self._model: Any = model.float().to(choose_device(settings.device)).eval()
            pack(self._model)

    def generate(self, texts: Sequence[str], max_tokens: int, beams: int = 1) -> list[list[str]]:
        recent = self._recent.setdefault(beams, Recent(_REMEMBERED))
        with self._running:
            return recent.answers(texts, lambda new: self._generate(new, max_tokens, beams))

    def _generate(self, texts: list[str], max_tokens: int, beams: int) -> list[list[str]]:
        with using(self._name):
            inputs = self._tokenizer(
                texts,
                padding=True,
                truncation=True,
                max_length=_MAX_INPUT_TOKENS,
                return_tensors="pt",
            )
            tokens = self._model.generate(
                **inputs.to(self._model.device),
                max_new_tokens=max_tokens,
                do_sample=False,
                num_beams=beams,
                num_return_sequences=beams,
            )
        outputs = self._tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [outputs[at : at + beams] for at in range(0, len(outputs), beams)]
