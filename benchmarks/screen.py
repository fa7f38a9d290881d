"""Score the reading of slides, and time what it adds: `python -m benchmarks.screen WORK [CLIP...]`.

Each CLIP is silent and has no text. It is ingested in turn with and without speech and screen.
"""

import argparse
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from statistics import median

from benchmarks import talks
from reelgraph import Library
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.roles import Models
from reelgraph.operations.ingest.hearing import hearing
from reelgraph.operations.ingest.looking import look_through
from reelgraph.results import silent
from reelgraph.settings import Settings
from tests.talks import slide, write_talk

_SECONDS, _RUNS = 4, 3


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("work", type=Path)
    options.add_argument("clips", type=Path, nargs="*")
    arguments = options.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    score_slides(arguments.work)
    if arguments.clips:
        time_added(arguments.clips, arguments.work)


def score_slides(work: Path) -> None:
    slides, settings = [*talks.every_style()], Settings(extract=("screen",))
    pictures = [(_SECONDS * at, slide(*own[:2], **own[2])) for at, own in enumerate(slides)]
    clip = write_talk(work / "slides.mp4", None, pictures, seconds=_SECONDS * len(slides))
    frames, _, passages = look_through(VideoFile(clip), settings, Models(settings), silent)
    wanted, stored = Counter[tuple[int, str]](), Counter[tuple[int, str]]()
    for at, (title, bullets, _) in enumerate(slides):
        wanted.update((at, word) for word in " ".join([title, *bullets]).split())
        showing = (p for p in passages if p.start <= _SECONDS * (at + 0.5) < p.end)
        stored.update((at, word) for passage in showing for word in passage.text.split())
    right = (wanted & stored).total()
    print(f"Words stored as written: {right} of {wanted.total()}, {right / wanted.total():.1%}")
    print("Missed:", [*wanted - stored], "\nStored but not written:", [*stored - wanted])
    print(f"Slides with a frame: {len({f.slide for f in frames} - {None})} of {len(slides)}")


def time_added(clips: Sequence[Path], work: Path) -> None:
    """The two stages are timed by themselves, since they are less than a whole ingest's noise."""
    bare, both = Settings(extract=("captions",)), Settings(extract=("speech", "screen"), home=work)
    models, added, whole = Models(both), 0.0, 0.0
    with Library(work / "screen", extract="captions,objects") as library:
        for at, clip in enumerate([clips[-1], *clips]):  # the first warms the models up
            for video in library.list():
                library.delete(video.video)
            started = time.perf_counter()
            library.ingest(clip)
            seconds = time.perf_counter() - started
            more = median(
                _looked(clip, both, models) - _looked(clip, bare, models) for _ in range(_RUNS)
            )
            if at:
                print(f"{clip.name}: {more:.2f} s on {seconds:.1f} s, {more / seconds:.1%}")
                added, whole = added + more, whole + seconds
        library.db_stop()
    print(f"Time added: {added / whole:.1%}")


def _looked(clip: Path, settings: Settings, models: Models) -> float:
    started = time.perf_counter()
    look_through(VideoFile(clip), settings, models, silent)
    if "speech" in settings.extract:
        with hearing("video", VideoFile(clip), settings, models, silent) as heard:
            heard()
    return time.perf_counter() - started


if __name__ == "__main__":
    main()
