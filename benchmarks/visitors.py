"""Score a room that people visit in turn: `python -m benchmarks.visitors VIDEO WORK`.

VIDEO is `one-by-one-person-detection.mp4`, of Intel's sample videos, unless `--visits` is given.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.workbench import workbench
from reelgraph.scene.text.traits import general_name

_VISITS = "6-19.5 22.5-44.5 50-69.5 74.5-86.5 92-120 123.5-136"
"""Seconds, to the nearest half, model-labelled from the pictures. Each is another person's."""
_STEP = 0.1


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("video", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--visits", default=_VISITS, help="START-END of each, between spaces")
    arguments = options.parse_args()
    visits = [tuple(map(float, visit.split("-"))) for visit in arguments.visits.split()]
    with workbench(arguments.work, "visitors", pictures=True) as bench:
        (video,) = bench.add_anew([arguments.video])
        shown, events, audits = bench.show(video), bench.events(video), bench.audit(video)

    times = np.arange(_STEP / 2, shown.duration, _STEP)
    empty = [time for time in times if not any(start <= time <= end for start, end in visits)]
    of_people = [event for event in events if general_name(event.subject)]
    for name, own in {"a person event": of_people, "any event": events}.items():
        claimed = sum(any(event.start <= time <= event.end for event in own) for time in empty)
        print(f"Empty room with {name}: {claimed * _STEP:.1f} s of {len(empty) * _STEP:.1f} s")
    people = [audit for audit in audits if general_name(audit.name)]
    seen_at = [
        {visit for visit in visits for frame in each.frames if visit[0] <= frame.time <= visit[1]}
        for each in people
    ]
    apart = sum([own for own in seen_at if visit in own] == [{visit}] for visit in visits)
    print(f"Visitors with one entity of their own: {apart} of {len(visits)}, in {len(people)} all")
    print(*(f"{e.start:6.1f} {e.end:6.1f} {e.sentence}" for e in events), sep="\n")


if __name__ == "__main__":
    main()
