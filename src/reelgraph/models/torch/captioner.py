"""Frame captions from a vision-language model, run through transformers."""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from PIL.Image import Image, Resampling
from transformers import AutoModelForImageTextToText, AutoProcessor

from reelgraph.models.answers import ANSWER_START, MAX_TOKENS, whole_sentences
from reelgraph.models.hub import fetch
from reelgraph.models.torch.batching import Generator
from reelgraph.models.torch.packing import pack
from reelgraph.models.torch.runtime import choose_device, fastest_dtype, using
from reelgraph.settings import Settings

log = logging.getLogger(__name__)


class VisionCaptioner:
    def __init__(self, settings: Settings, batch_size: int) -> None:
        self._name = settings.captioner
        self._lock = threading.Lock()
        device = choose_device(settings.device)
        folder = fetch(self._name, settings)
        log.info("Loading %s on the %s device", self._name, device)
        with using(self._name):
            self._processor: Any = AutoProcessor.from_pretrained(folder)
            self._processor.tokenizer.padding_side = "left"
            self._side = _one_tile(self._processor.image_processor)
            # Attention is torch's fused kernel wherever the model supports it.
            model: Any = AutoModelForImageTextToText.from_pretrained(
                folder, dtype=fastest_dtype(device)
            )
            self._model = model.to(device).eval()
            pack(self._model)
            self._prompt = self._chat_prompt(settings.prompt)
        self._generator = Generator(self._name, self._model, batch_size)

    def caption(self, pictures: Sequence[Image]) -> list[str]:
        with self._lock, using(self._name):
            tokens = self._generator.generate(self._inputs, pictures, MAX_TOKENS)
            answers = self._processor.batch_decode(tokens, skip_special_tokens=True)
        return [whole_sentences((ANSWER_START if self._prompt else "") + a) for a in answers]

    def _inputs(self, pictures: list[Image], _: bool) -> Any:
        if self._side:
            pictures = [each.resize((self._side,) * 2, Resampling.LANCZOS) for each in pictures]
        if self._prompt:
            inputs = self._processor(
                images=[[picture] for picture in pictures],
                text=[self._prompt] * len(pictures),
                padding=True,
                return_tensors="pt",
            )
        else:
            inputs = self._processor(images=pictures, return_tensors="pt")
        return inputs.to(self._model.device, self._model.dtype)

    def _chat_prompt(self, question: str) -> str | None:
        """None for a plain captioning model such as BLIP, which takes no instructions."""
        if not getattr(self._processor, "chat_template", None):
            return None
        content = [{"type": "image"}, {"type": "text", "text": question}]
        prompt: str = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        return prompt + ("" if prompt[-1].isspace() else " ") + ANSWER_START


def _one_tile(images: Any) -> int | None:
    """SmolVLM would enlarge each frame and encode up to 17 tiles of it. Gives its tile's side."""
    if hasattr(images, "do_image_splitting"):
        images.do_image_splitting = False
    if not isinstance(tile := getattr(images, "max_image_size", None), dict):
        return None
    images.do_resize = False
    return int(tile["longest_edge"])
