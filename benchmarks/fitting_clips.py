"""The clips that search is fitted on. None of them is among those that it is scored on."""

from pathlib import Path

from benchmarks.datasets import read_lines
from benchmarks.stills import as_clip
from reelgraph.ingest.video.clips import cut
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage

_PIECES = {
    "samples/tears-of-steel-battle-clip-medium.webm": range(0, 70, 7),
    "samples/one-by-one-person-detection.mp4": (4, 28, 52, 76, 100),
    "samples/bottle-detection.mp4": (0, 20),
    "samples/car-detection.mp4": (3, 14),
    "samples/friday.mp4": (0,),
    "speech/keyboard.mp4": (0, 7),
    "speech/rabbit-music-only.mp4": (0, 6),
    "screen-text/slides.mp4": (0,),
    "tracking/MOT16-09.mp4": (0,),
    "tracking/PETS09-S2L1.mp4": (0,),
    "tracking/TUD-Stadtmitte.mp4": (0,),
}
"""Where each piece starts."""
_SECONDS = 7


def fitting_clips(data: Path, work: Path) -> list[Path]:
    """The even rows of the stills, pieces of the longer videos, and the demo's footage."""
    rows = read_lines(data / "stills" / "things.jsonl")[::2]
    clips = [as_clip(data / "stills" / f"{row['id']}.jpg", work) for row in rows]
    for name, starts in _PIECES.items():
        for start in starts:
            clips.append(piece := work / "pieces" / f"{Path(name).stem.split('-')[0]}-{start}.mp4")
            if not piece.exists():
                piece.parent.mkdir(parents=True, exist_ok=True)
                cut(VideoFile(data / name), start, start + _SECONDS, piece)
    return clips + [
        footage(f"{name}.mp4") for name in ("bikes", "carphone_pristine", "bigbuckbunny")
    ]
