"""Caption the frames of a folder of clips once, for the other benchmarks.

`python -m benchmarks.frame_captions CLIPS WORK` samples and captions as `ingest` does, and appends
to `WORK/frames.jsonl`, so a run goes on where the last one stopped. For the first clips it also
shows the vision model all the frames at once, which is one of the caption baselines.
"""

import argparse
import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL.Image import Image
from transformers.modeling_outputs import BaseModelOutputWithPooling

from benchmarks.datasets import QUICK_SET, clip_file, read_lines
from reelgraph.ingest.frames import CAPTIONER_SIDE
from reelgraph.ingest.sampling import sample
from reelgraph.ingest.video import VideoFile
from reelgraph.models.vision import VisionCaptioner
from reelgraph.settings import Settings

_CLIPS_AT_ONCE = 2


class ReusingCaptioner(VisionCaptioner):
    """Keeps the vision tower's output, since the baseline would only compute the same again."""

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self._question = settings.prompt
        self._features = torch.empty(0)
        self._model.model.connector.register_forward_hook(self._keep)

    def caption_together(self, pictures: Sequence[Image], first: int) -> str:
        """One caption for several of the last batch's pictures, which begin at `first`."""
        inputs = self._processor(
            images=[list(pictures)],
            text=[self._chat_prompt(self._question, len(pictures))],
            return_tensors="pt",
        ).to(self._model.device)
        seen = BaseModelOutputWithPooling(pooler_output=self._features[first:][: len(pictures)])
        tokens = self._model.generate(
            input_ids=inputs["input_ids"],
            attention_mask=inputs["attention_mask"],
            mm_encoder_outputs={"image": seen},
            max_new_tokens=32,
            do_sample=False,
        )
        answer = tokens[0, inputs["input_ids"].shape[1] :]
        return "A" + str(self._processor.decode(answer, skip_special_tokens=True))

    def _keep(self, layer: Any, inputs: Any, output: torch.Tensor) -> None:
        self._features = output


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clips", type=Path, help="holds references.jsonl and clips/ID.mp4")
    options.add_argument("work", type=Path)
    options.add_argument("--videos", type=int, help="only this many, from the top")
    arguments = options.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    cache = arguments.work / "frames.jsonl"
    cache.touch()
    done = {row["id"] for row in read_lines(cache)}
    names = [row["id"] for row in read_lines(arguments.clips / "references.jsonl")]
    left = [name for name in names[: arguments.videos] if name not in done]

    settings = Settings.load()
    captioner = ReusingCaptioner(settings)
    for start in range(0, len(left), _CLIPS_AT_ONCE):
        clips = {}
        for name in left[start : start + _CLIPS_AT_ONCE]:
            video = VideoFile(clip_file(arguments.clips, name))
            times = [frame.time for frame in sample(video, settings)]
            clips[name] = video.path, times, [p for _, p in video.pictures(times, CAPTIONER_SIDE)]
        captions = captioner.caption([p for _, _, pictures in clips.values() for p in pictures])
        rows, first = [], 0
        for name, (path, times, pictures) in clips.items():
            own = [
                {"id": name, "video": str(path), "time": time, "caption": caption}
                for time, caption in zip(times, captions[first:], strict=False)
            ]
            if name in names[:QUICK_SET]:
                own[0]["together"] = captioner.caption_together(pictures, first)
            rows += own
            first += len(pictures)
        with cache.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(row) + "\n" for row in rows))
        print(f"{len(done) + start + len(clips)}/{len(names)}", flush=True)


if __name__ == "__main__":
    main()
