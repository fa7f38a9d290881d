"""Frame captions from a vision-language model, run through transformers."""

import logging
import threading
from collections.abc import Sequence
from typing import Any

from PIL.Image import Resampling
from transformers import AutoModelForImageTextToText, AutoProcessor

from reelgraph.errors import ModelError
from reelgraph.models.answers import (
    ANSWER_START,
    MAX_TOKENS,
    Question,
    in_like_batches,
    whole_sentences,
)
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
        self._chats = bool(getattr(self._processor, "chat_template", None))
        """A plain captioning model such as BLIP takes no instructions, and one picture."""
        if not self._chats and (settings.frames_together or 1) > 1:
            raise ModelError(f"{self._name} takes one picture at a time. Unset frames_together.")
        self._generator = Generator(self._name, self._model, batch_size)

    def caption(self, questions: Sequence[Question]) -> list[str]:
        with self._lock, using(self._name):
            return in_like_batches(questions, lambda each: len(each.pictures), self._answers)

    def _answers(self, questions: list[Question]) -> list[str]:
        tokens = self._generator.generate(self._inputs, questions, MAX_TOKENS)
        answers = self._processor.batch_decode(tokens, skip_special_tokens=True)
        starts = (ANSWER_START * (self._chats and each.for_caption) for each in questions)
        return [whole_sentences(start + rest) for start, rest in zip(starts, answers, strict=True)]

    def _inputs(self, questions: list[Question], _: bool) -> Any:
        rows = [[*question.pictures] for question in questions]
        if side := self._side:
            rows = [[p.resize((side, side), Resampling.LANCZOS) for p in row] for row in rows]
        if self._chats:
            texts = [*map(self._chat_prompt, questions)]
            inputs = self._processor(images=rows, text=texts, padding=True, return_tensors="pt")
        else:
            inputs = self._processor(images=[picture for (picture,) in rows], return_tensors="pt")
        return inputs.to(self._model.device, self._model.dtype)

    def _chat_prompt(self, question: Question) -> str:
        content = [{"type": "image"} for _ in question.pictures]
        content.append({"type": "text", "text": question.prompt})
        prompt: str = self._processor.apply_chat_template(
            [{"role": "user", "content": content}], add_generation_prompt=True
        )
        if not question.for_caption:
            return prompt
        return prompt + ("" if prompt[-1].isspace() else " ") + ANSWER_START


def _one_tile(images: Any) -> int | None:
    """SmolVLM would enlarge each frame and encode up to 17 tiles of it. Gives its tile's side."""
    if hasattr(images, "do_image_splitting"):
        images.do_image_splitting = False
    if not isinstance(tile := getattr(images, "max_image_size", None), dict):
        return None
    images.do_resize = False
    return int(tile["longest_edge"])
