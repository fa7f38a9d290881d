"""The sides of `benchmarks.speed`. Each lives in a process of its own, with its models loaded."""

import base64
import io
import time
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from PIL.Image import Image

from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.answers import ANSWER_START, MAX_TOKENS, Question, whole_sentences
from reelgraph.models.hub import fetch
from reelgraph.settings import Settings

GRAPH_STAGES = ("Parsing", "Merging and events", "Storing", "Decoding")
_STAGES = {
    "Reading and sampling the video": [
        "operations.ingest.pipeline:Ingestion._sampled",
        "ingest.captions.frames:caption_frames",
    ],
    "Captioner: vision": ["models.openvino.captioner:TunedCaptioner.see"],
    "Captioner: text": ["models.openvino.captioner:TunedCaptioner.answer"],
    "Captioner": ["models.torch.captioner:VisionCaptioner.caption"],
    "Image encoder: frames": [
        "operations.ingest.building:picture_vectors",
        "operations.ingest.sparing:picture_vectors",
    ],
    "Reading the screen": ["ingest.screen.reading:ScreenReading.glance"],
    "Speech": ["ingest.speech.transcription:transcribe"],
    "Image encoder: crops": ["ingest.objects.frame_graphs:crop_vectors"],
    "Detecting and tracking": ["ingest.objects.detection:find_objects"],
    "Image encoder: names and sentences": ["models.caching:CachedImageEncoder.encode_texts"],
    "Parsing": [
        "operations.ingest.pipeline:parse_ahead",
        "operations.ingest.building:parse_captions",
    ],
    "Merging and events": [
        "operations.ingest.building:analyse",
        "operations.ingest.building:Builder._fused",
    ],
    "Storing": ["library:Library.caption"],  # all that is left is the database's work
    "Decoding": ["operations.ingest.analysis:with_sentences", "operations.caption:write_caption"],
}


class Reelgraph:
    def __init__(self, home: Path) -> None:
        from reelgraph import Library
        from reelgraph.models.backend import is_tuned

        self._library = Library(home)
        self._seconds: Counter[str] = Counter()
        self._within: list[str] = []
        tuned = is_tuned("captioner", Settings.load())
        for stage, names in _STAGES.items():
            if stage.startswith("Captioner") and (":" in stage) != tuned:
                continue
            for name in names:
                module, _, path = name.partition(":")
                *kind, function = path.split(".")
                owner = resolve_name(f"reelgraph.{module}:{''.join(kind)}")
                setattr(owner, function, self._timed(stage, getattr(owner, function)))

    def video(self, path: Path) -> tuple[str, int]:
        """The caption, and how many frames were looked at."""
        caption = self._library.caption(path)
        return caption.text, self._library.versions(caption.video)[-1].frames

    def frames(self, pictures: Sequence[Image]) -> list[str]:
        prompt = self._library._settings.prompt
        return self._library._models.captioner.caption([Question([p], prompt) for p in pictures])

    def stages(self) -> dict[str, float]:
        """The seconds since it was last asked. A stage's leave out those of stages within it."""
        seconds = {stage: self._seconds[stage] for stage in _STAGES if stage in self._seconds}
        self._seconds.clear()
        return seconds

    def _timed(self, stage: str, function: Callable[..., Any]) -> Callable[..., Any]:
        def timed(*arguments: Any, **named: Any) -> Any:
            self._within.append(stage)
            started = time.perf_counter()
            try:
                return function(*arguments, **named)
            finally:
                taken = time.perf_counter() - started
                self._seconds[self._within.pop()] += taken
                if self._within:
                    self._seconds[self._within[-1]] -= taken

        return timed


class Transformers:
    """The captioner as its model card uses it, in float32, asked Reelgraph's question."""

    def __init__(self) -> None:
        import torch
        from transformers import AutoModelForImageTextToText, AutoProcessor

        from reelgraph.models.torch.runtime import choose_device

        settings = Settings.load()
        folder = fetch(settings.captioner, settings)
        self._question = {"type": "text", "text": settings.prompt}
        self._processor = AutoProcessor.from_pretrained(folder)
        model = AutoModelForImageTextToText.from_pretrained(folder, dtype=torch.float32)
        self._model = model.to(choose_device(settings.device)).eval()

    def video(self, path: Path, frames: int | None = None) -> tuple[str, int]:
        from transformers.video_utils import load_video

        videos = self._processor.video_processor
        options = {"num_frames": frames} if frames else {}

        def choose(metadata: Any, **_: Any) -> Any:
            return videos.sample_frames(metadata, **options)

        pixels, about = load_video(str(path), backend="pyav", sample_indices_fn=choose)
        (answer,) = self._answers(
            "video", 1, videos=[[pixels]], video_metadata=[about], do_sample_frames=False
        )
        return answer, len(pixels)

    def frames(self, pictures: Sequence[Image]) -> list[str]:
        images = [[picture] for picture in pictures]
        return self._answers("image", len(images), images=images, do_image_splitting=False)

    def _answers(self, kind: str, count: int, **shown: Any) -> list[str]:
        chat = [{"role": "user", "content": [{"type": kind}, self._question]}]
        prompt = self._processor.apply_chat_template(chat, add_generation_prompt=True)
        inputs = self._processor(
            text=[f"{prompt} {ANSWER_START}"] * count, **shown, return_tensors="pt"
        ).to(self._model.device)
        rows = self._model.generate(
            **inputs, max_new_tokens=MAX_TOKENS, do_sample=False, use_cache=True
        )
        new = rows[:, inputs["input_ids"].shape[1] :]
        answers = self._processor.batch_decode(new, skip_special_tokens=True)
        return [whole_sentences(ANSWER_START + answer) for answer in answers]


class Server:
    """llama.cpp's, with the captioner loaded. It is shown a video as so many even frames."""

    def __init__(self, url: str) -> None:
        self._url, self._question = url, Settings.load().prompt

    def video(self, path: Path, frames: int) -> tuple[str, int]:
        video = VideoFile(path)
        times = [(at + 0.5) * video.duration / frames for at in range(frames)]
        return self._answer([picture for _, picture in video.pictures(times, 512)]), frames

    def frames(self, pictures: Sequence[Image]) -> list[str]:
        return [self._answer([picture]) for picture in pictures]

    def _answer(self, pictures: Sequence[Image]) -> str:
        import httpx2

        content: list[dict[str, Any]] = []
        for picture in pictures:
            picture.resize((512, 512)).save(jpeg := io.BytesIO(), "JPEG", quality=95)
            url = f"data:image/jpeg;base64,{base64.b64encode(jpeg.getvalue()).decode()}"
            content.append({"type": "image_url", "image_url": {"url": url}})
        messages = [
            {"role": "user", "content": [*content, {"type": "text", "text": self._question}]},
            {"role": "assistant", "content": f" {ANSWER_START}"},
        ]
        request = {"messages": messages, "temperature": 0, "max_tokens": MAX_TOKENS}
        reply = httpx2.post(f"{self._url}/chat/completions", json=request, timeout=600)
        return whole_sentences(reply.raise_for_status().json()["choices"][0]["message"]["content"])
