"""A text-to-text model: a whole checkpoint, or a LoRA adapter with the model it was trained on."""

import warnings
from typing import Any

from peft import PeftModel
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from reelgraph.models.caching import MAX_INPUT_TOKENS, CachedTextModel
from reelgraph.models.hub import fetch_with_base
from reelgraph.models.torch.batching import Generator
from reelgraph.models.torch.packing import pack
from reelgraph.models.torch.runtime import choose_device, using
from reelgraph.settings import Settings

_BATCH_SIZE = 64
_FIXED_TOKENS = 128
"""When compiled, inputs are padded to a multiple of this, and the cache holds as many."""


class Seq2Seq(CachedTextModel):
    def __init__(self, name: str, settings: Settings) -> None:
        super().__init__()
        self._name = name
        with using(name):
            whole, adapter = fetch_with_base(name, settings)
            self._tokenizer: Any = AutoTokenizer.from_pretrained(whole)
            model = AutoModelForSeq2SeqLM.from_pretrained(whole)
            if adapter:
                with warnings.catch_warnings():
                    # Flan-T5's were never tied, though transformers' configuration says so.
                    warnings.filterwarnings("ignore", "Input and output embeddings")
                    model = PeftModel.from_pretrained(model, adapter).merge_and_unload()
            # Full precision on every device: T5 overflows in float16.
            self._model: Any = model.float().to(choose_device(settings.device)).eval()
            pack(self._model)
        self._generator = Generator(name, self._model, _BATCH_SIZE, _FIXED_TOKENS)

    def _generate(self, texts: list[str], max_tokens: int, beams: int) -> list[list[str]]:
        with using(self._name):
            tokens = self._generator.generate(self._inputs, texts, max_tokens, beams)
        outputs = self._tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return [outputs[at : at + beams] for at in range(0, len(outputs), beams)]

    def _inputs(self, texts: list[str], fixed: bool) -> Any:
        return self._tokenizer(
            texts,
            padding=True,
            pad_to_multiple_of=_FIXED_TOKENS if fixed else None,
            truncation=True,
            max_length=MAX_INPUT_TOKENS,
            return_tensors="pt",
        ).to(self._model.device)
