"""How well confidence tells true from false: `python -m benchmarks.confidence CLIPS WORK`.

The name of each entity that only captions give is scored against its own frames, and against those
of another clip that does not name it. It scores the shipped curve on the quick set. `--fit` also
prints the curve for `ingest/confidence.py`, fitted on the clips after those.
"""

import argparse
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import QUICK_SET, captioned_clips
from benchmarks.workbench import Workbench, workbench
from reelgraph.graphstore import search_keys
from reelgraph.ingest.confidence import chances, name_prompt


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clips", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--fit", action="store_true")
    arguments = options.parse_args()
    videos = captioned_clips(arguments.clips, arguments.work, None if arguments.fit else QUICK_SET)
    with workbench(arguments.work, "confidence", pictures=True, extract="captions") as bench:
        ids = bench.add_videos(videos)
        own, other = cosines(bench, ids[:QUICK_SET])
        if arguments.fit:
            print_curve(cosines(bench, ids[QUICK_SET:]))
    print(
        f"{len(own)} entities. Area under the ROC curve {(own[:, None] > other).mean():.2f}. "
        f"Over 0.5: {(chances(own) > 0.5).mean():.0%} with their own frames, "
        f"{(chances(other) > 0.5).mean():.0%} with another clip's"
    )


def print_curve(fitting: np.ndarray) -> None:
    def loss(curve: np.ndarray) -> float:
        odds = curve[1] * (fitting - curve[0])
        return float(np.logaddexp(0, -odds[0]).mean() + np.logaddexp(0, odds[1]).mean())

    even, slope = minimize(loss, [0, 50], method="Nelder-Mead").x
    print(f"Even odds at {even:.3f}, slope {slope:.0f}")


def cosines(bench: Workbench, ids: list[str]) -> np.ndarray:
    """Two rows, with a column for each entity: by its own frames, and by as many of another's."""
    chance, found = np.random.default_rng(0), []
    shown = [bench.show(video) for video in ids]
    pictures = [
        np.array(search_keys.pictures(bench.database, f"{each.video}-v{each.version}"))
        for each in shown
    ]
    said = [" ".join(frame.caption for frame in each.frames).lower() for each in shown]
    for at, contents in enumerate(shown):
        times = [frame.time for frame in contents.frames]
        for audit in bench.audit(contents.video):
            (name,) = bench.models.image_encoder.encode_texts([name_prompt(audit.name)])
            lacking = [k for k, text in enumerate(said) if k != at and audit.name not in text]
            own = pictures[at][[times.index(frame.time) for frame in audit.frames]]
            other = pictures[chance.choice(lacking)][: len(own)]
            found.append([(own @ name).mean(), (other @ name).mean()])
    return np.array(found).T


if __name__ == "__main__":
    main()
