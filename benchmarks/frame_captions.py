"""Caption the frames of a folder of clips once, for the other benchmarks.

`python -m benchmarks.frame_captions CLIPS WORK` samples and captions as `ingest` does, and appends
to `WORK/frames.jsonl`, so a run goes on where the last one stopped. For the first clips it also
shows the tuned captioner all the frames at once, which is one of the caption baselines.
"""

import argparse
import json
from pathlib import Path

from benchmarks.datasets import QUICK_SET, clip_file, read_lines
from reelgraph.ingest.captions.frames import CAPTIONER_SIDE
from reelgraph.ingest.video.file import VideoFile
from reelgraph.ingest.video.sampling import sample
from reelgraph.models.backend import is_tuned
from reelgraph.models.roles import Models
from reelgraph.settings import Settings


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
    captioner = Models(settings).captioner
    for count, name in enumerate(left, len(done) + 1):
        video = VideoFile(clip_file(arguments.clips, name))
        times = [frame.time for frame in sample(video, settings).frames]
        pictures = [picture for _, picture in video.pictures(times, CAPTIONER_SIDE)]
        if name in names[:QUICK_SET] and is_tuned("captioner", settings):
            seen = [captioner.see(picture) for picture in pictures]
            captions = captioner.answer([[each] for each in seen])
            baseline = {"together": captioner.answer([seen])[0]}
        else:
            captions, baseline = captioner.caption(pictures), {}
        rows = [
            {"id": name, "video": str(video.path), "time": time, "caption": caption}
            for time, caption in zip(times, captions, strict=True)
        ]
        rows[0] |= baseline
        with cache.open("a", encoding="utf-8") as file:
            file.write("".join(json.dumps(row) + "\n" for row in rows))
        print(f"{count}/{len(names)}", flush=True)


if __name__ == "__main__":
    main()
