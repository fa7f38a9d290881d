"""Frame captions from a vision-language model, run through transformers."""

import logging
import re
from collections.abc import Sequence
from typing import Any

from PIL.Image import Image
from transformers import AutoModelForImageTextToText, AutoProcessor

from reelgraph.models.hub import fetch
from reelgraph.models.packing import pack
from reelgraph.models.runtime import choose_device, quickest_floats, using
from reelgraph.settings import Settings

log = logging.getLogger(__name__)

_MAX_TOKENS = 48
_ANSWER_START = "A"
"""Begun for it, a small model's answer is a caption, not "The image shows..."."""


class VisionCaptioner:
    def __init__(self, settings: Settings) -> None:
        self._name = settings.captioner
        device = choose_device(settings.device)
        folder = fetch(self._name, settings)
        log.info("Loading %s on the %s device", self._name, device)
        with using(self._name):
            self._processor: Any = AutoProcessor.from_pretrained(folder)
            self._processor.tokenizer.padding_side = "left"
            if hasattr(self._processor.image_processor, "do_image_splitting"):
                # SmolVLM would otherwise encode up to 17 tiles of every frame.
                self._processor.image_processor.do_image_splitting = False
            model: Any = AutoModelForImageTextToText.from_pretrained(
                folder, dtype=quickest_floats(device)
            )
            self._model = model.to(device).eval()
            pack(self._model)
            self._prompt = self._chat_prompt(settings.prompt)

    def caption(self, pictures: Sequence[Image]) -> list[str]:
        with using(self._name):
            if self._prompt:
                inputs = self._processor(
                    images=[[picture] for picture in pictures],
                    text=[self._prompt] * len(pictures),
                    padding=True,
                    return_tensors="pt",
                )
            else:
                inputs = self._processor(images=list(pictures), return_tensors="pt")
            inputs = inputs.to(self._model.device, self._model.dtype)
            tokens = self._model.generate(**inputs, max_new_tokens=_MAX_TOKENS, do_sample=False)
        if self._prompt and not self._model.config.is_encoder_decoder:
            tokens = tokens[:, inputs["input_ids"].shape[1] :]
        answers = self._processor.batch_decode(tokens, skip_special_tokens=True)
        return [_whole_sentences((_ANSWER_START if self._prompt else "") + a) for a in answers]

    def _chat_prompt(self, question: str, pictures: int = 1) -> str | None:
        """None for a plain captioning model such as BLIP, which takes no instructions."""
        if not getattr(self._processor, "chat_template", None):
            return None
        content = [{"type": "image"}] * pictures + [{"type": "text", "text": question}]
        prompt: str = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        return prompt + ("" if prompt[-1].isspace() else " ") + _ANSWER_START


def _whole_sentences(answer: str) -> str:
    """Drop a last sentence that the token limit cut short."""
    text = " ".join(answer.split())
    finished = re.match(r".*[.!?](?=\s|$)", text)
    return finished[0] if finished else text
