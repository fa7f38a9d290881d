"""Peak memory for two hours of talk, against twelve minutes: `python -m benchmarks.long_talk WORK`.

The lecture is repeated to each length, and ingested by a command of its own.
"""

import argparse
import shutil
from pathlib import Path

from benchmarks import talks
from benchmarks.bounds import ingested, repeated
from reelgraph import Library


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("work", type=Path)
    work = options.parse_args().work
    lecture, home = talks.make("lecture", work / "talks"), work / "long-talk"
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    print(
        "| Minutes | Peak memory, without Neo4j | Spoken passages | On screen | Frames | Chapters |"
    )
    with Library(home) as library:
        library.db_start()
        first = None
        for count in (4, 40):
            video, peak = ingested(repeated(lecture.file, count, home), home)
            first, shown = first or peak, library.show(video)
            cells = [
                round(shown.duration / 60),
                f"{peak / first:.2f}, which is {peak / 1e6:.2f} GB",
                *(len(library.transcript(video, source=each)) for each in ("speech", "screen")),
                len(shown.frames),
                len(library.summarize(video).chapters),
            ]
            print("|", " | ".join(map(str, cells)), "|", flush=True)
        library.db_stop()


if __name__ == "__main__":
    main()
