"""Score the graph against labelled photographs: `python -m benchmarks.stills STILLS WORK`.

Each is made into a clip and ingested with the default settings. Thresholds were fitted on the even
rows of `things.jsonl`, so the odd rows are the ones to report.
"""

import argparse
from collections import Counter
from pathlib import Path
from typing import Any

import av
from PIL import Image

from benchmarks.datasets import read_lines
from benchmarks.workbench import Workbench, workbench
from reelgraph.results import Audit
from reelgraph.scene import geometry
from reelgraph.scene.assignment import assign
from reelgraph.scene.kinds import kinds_meant
from reelgraph.scene.text.traits import general_name
from reelgraph.scene.text.words import WORD

_LEAST_AREA = 0.01


def main() -> None:
    rows, clips, work = given_stills(__doc__)
    with workbench(work, "stills", pictures=True) as bench:
        known = bench.models.detector.kinds
        tallies = [
            tally(row["things"], bench.audit(video), known) + people(bench, video, row["things"])
            for row, video in zip(rows, bench.add_anew(clips), strict=True)
        ]
    for name, half in {"Even rows, fitted": tallies[::2], "Odd rows": tallies[1::2]}.items():
        total = sum(half, Counter())
        print(f"{name}: {total['entities'] / len(half):.1f} entities a picture")
        for measure in (key.removesuffix(" of") for key in [*total] if key.endswith(" of")):
            right, count = total[measure], total[f"{measure} of"]
            print(f"| {measure} | {right / count:.0%} | {right} of {count} |")


def given_stills(description: str) -> tuple[list[dict[str, Any]], list[Path], Path]:
    """From the command line: the labelled rows, a clip of each, and the work folder."""
    options = argparse.ArgumentParser(description=description)
    options.add_argument("stills", type=Path, help="holds things.jsonl and ID.jpg")
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    rows = read_lines(arguments.stills / "things.jsonl")
    clips = [as_clip(arguments.stills / f"{row['id']}.jpg", arguments.work) for row in rows]
    return rows, clips, arguments.work


def as_clip(still: Path, work: Path) -> Path:
    """Two seconds of one picture."""
    clip = work / "still-clips" / f"{still.stem}.mp4"
    if not clip.exists():
        clip.parent.mkdir(parents=True, exist_ok=True)
        picture = Image.open(still).convert("RGB")
        with av.open(str(clip), "w") as file:
            stream = file.add_stream("libx264", rate=2, options={"crf": "18"})
            stream.width, stream.height = (side // 2 * 2 for side in picture.size)
            for _ in range(4):
                file.mux(stream.encode(av.VideoFrame.from_image(picture)))
            file.mux(stream.encode())
    return clip


def people(bench: Workbench, video: str, things: list[dict[str, Any]]) -> Counter[str]:
    """For a picture without people, which of the texts about it name one."""
    if any(thing["kind"] == "person" for thing in things):
        return Counter()
    texts = {
        "frame caption": bench.show(video).frames[0].caption,
        "caption": bench.caption(video).text,
        "caption at k = 8": bench.caption(video, top_k=8).text,
    }
    counts: Counter[str] = Counter()
    for name, text in texts.items():
        measure = f"Pictures without people whose {name} names one"
        counts.update({measure: any(map(general_name, WORD.findall(text))), f"{measure} of": 1})
    return counts


def tally(things: list[dict[str, Any]], audits: list[Audit], known: frozenset[str]) -> Counter[str]:
    """An entity with no kind counts as the kind that its name means, if it means one."""
    labelled = Counter(thing["kind"] for thing in things)
    large = [thing for thing in things if geometry.areas([thing["box"]])[0] >= _LEAST_AREA]
    meant = [{each.kind} if each.kind else kinds_meant(each.name, known) for each in audits]
    named = Counter(min(own & {*labelled} or own) for own in meant if own)
    wanted, boxed = {thing["kind"] for thing in large}, 0
    for kind in wanted:
        found = [a.frames[0].box for a in audits if a.kind == kind and a.frames[0].box]
        true = [thing["box"] for thing in large if thing["kind"] == kind]
        boxed += len(assign((geometry.overlaps(true, found) >= 0.5).astype(float)))
    groups = [kind for kind in wanted if labelled[kind] > 1]
    shares = {
        "Wanted kinds that reach the graph": (len(wanted & {*named}), len(wanted)),
        "Named kinds that the labels confirm": (len({*named} & {*labelled}), len(named)),
        "Large things with a box of their kind": (boxed, len(large)),
        "Groups counted right": (sum(named[k] == labelled[k] for k in groups), len(groups)),
        "Pictures without people that get one": (
            "person" in named and "person" not in labelled,
            "person" not in labelled,
        ),
    }
    counts = Counter({"entities": len(audits)})
    for measure, (right, count) in shares.items():
        counts.update({measure: right, f"{measure} of": count})
    return counts


if __name__ == "__main__":
    main()
