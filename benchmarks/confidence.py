"""How well confidence tells real from invented: `python -m benchmarks.confidence STILLS WORK`.

Each labelled photograph is ingested as a clip. The captioner seldom invents one of the labelled
kinds, so a stand-in also names real things, and as many absent ones that often go with them.
The odd rows of `things.jsonl` are scored. `--fit` prints the curves for `ingest/confidence.py` and
`ingest/objects/vocabulary.py`, from the even rows.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets import read_lines
from benchmarks.stills import as_clip
from benchmarks.workbench import Workbench, workbench
from reelgraph.graphstore import reads, search_keys
from reelgraph.ingest.confidence import signs
from reelgraph.ingest.objects.vocabulary import Vocabulary
from reelgraph.scene import geometry
from reelgraph.scene.graph import CAPTION
from reelgraph.scene.kinds import kinds_meant, may_be_named
from reelgraph.scene.text.words import indefinite

_NAMED = 3
"""The stand-in names so many real things, the largest, and so many absent ones."""

Scored = list[tuple[float, bool]]
"""Confidences, each with whether the labels confirm its entity."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("stills", type=Path, help="holds things.jsonl and ID.jpg")
    options.add_argument("work", type=Path)
    options.add_argument("--fit", action="store_true")
    arguments = options.parse_args()
    rows = read_lines(arguments.stills / "things.jsonl")[0 if arguments.fit else 1 :: 2]
    clips = [as_clip(arguments.stills / f"{row['id']}.jpg", arguments.work) for row in rows]
    things = [sorted(row["things"], key=lambda t: -geometry.areas([t["box"]])[0]) for row in rows]
    real = [[*dict.fromkeys(thing["kind"] for thing in own)] for own in things]
    absent = [likeliest_absent(own, real) for own in real]

    with workbench(arguments.work, "confidence", pictures=True) as bench:
        known, ids = bench.models.detector.kinds, bench.add_anew(clips)
        if arguments.fit:
            print_curves(bench, ids, real, absent)
            return
        print("| Captions | Real | Invented | Area under the curve | Mean confidence of each |")
        print_row("The captioner's own", scored(bench, ids, real, known))
    for name, extract in {"Stand-in": "captions,objects", "No detector": "captions"}.items():
        with workbench(arguments.work, "confidence", pictures=True, extract=extract) as bench:
            said = (
                " ".join(f"{indefinite(kind)}." for kind in sorted(there[:_NAMED] + lacking))
                for there, lacking in zip(real, absent, strict=True)
            )
            bench.caption_with(lambda questions, said=said: [next(said) for _ in questions])
            print_row(name, scored(bench, bench.add_anew(clips), real, known))


def likeliest_absent(kinds: Sequence[str], pictures: Sequence[Sequence[str]]) -> list[str]:
    """The kinds that the other pictures most often have beside these."""
    beside = Counter(
        other for own in pictures for kind in kinds if kind in own for other in own
    ) + Counter({other: 0.01 for own in pictures for other in own})
    return [kind for kind, _ in beside.most_common() if kind not in kinds][:_NAMED]


def scored(
    bench: Workbench, ids: Sequence[str], real: Sequence[Sequence[str]], known: frozenset[str]
) -> Scored:
    """For each kind that a picture's graph names, its surest entity."""
    found = []
    for video, labelled in zip(ids, real, strict=True):
        best: dict[str, float] = {}
        for entity in bench.show(video).entities:
            if meant := {entity.kind} if entity.kind else kinds_meant(entity.name, known):
                kind = min(meant & {*labelled} or meant)
                best[kind] = max(best.get(kind, 0), entity.confidence or 0)
        found += [(confidence, kind in labelled) for kind, confidence in best.items()]
    return found


def print_row(name: str, found: Scored) -> None:
    confidences, truths = map(np.array, zip(*found, strict=True))
    real, invented = confidences[truths], confidences[~truths]
    wins = (np.sign(real[:, None] - invented) + 1) / 2
    chance = np.random.default_rng(0)
    draws = [wins[np.ix_(*(chance.integers(n, size=n) for n in wins.shape))] for _ in range(2000)]
    low, high = np.percentile([each.mean() for each in draws], [2.5, 97.5])
    print(
        f"| {name} | {len(real)} | {len(invented)} | {wins.mean():.2f} ({low:.2f} to {high:.2f}) "
        f"| {real.mean():.2f} and {invented.mean():.2f} |"
    )


def print_curves(
    bench: Workbench,
    ids: Sequence[str],
    real: Sequence[Sequence[str]],
    absent: Sequence[Sequence[str]],
) -> None:
    vocabulary = Vocabulary(bench.models.image_encoder, (), bench.settings)
    names, boxes = [], []
    for video, there, lacking in zip(ids, real, absent, strict=True):
        version = bench.versions(video)[-1].id
        (picture,) = np.array(search_keys.pictures(bench.database, version))
        (frame,) = reads.frames(bench.database, version)
        for kind in (*there[:_NAMED], *lacking):
            names.append(([vocabulary.name_leads(picture, kind), 1], kind in there))
        named = {each.kind for each in frame.graph.mentions if CAPTION in each.sources}
        ranked = sorted(filter(may_be_named, frame.detections or ()), key=lambda d: d.score)
        for kind, score in {each.kind: each.score for each in ranked}.items():
            lead = float(vocabulary.name_leads(picture, kind))
            boxes.append((signs(score, lead, kind in named), kind in there))
    slope, bias = logistic(names)
    print(f"EVEN_ODDS, SLOPE = {-bias / slope:.3f}, {slope:.1f}")
    print(f"BOXED = {(*logistic(boxes).round(2).tolist(),)}")


def logistic(cases: Sequence[tuple[Sequence[float], bool]]) -> np.ndarray:
    """The weights under which the truths are likeliest."""
    features, truths = map(np.array, zip(*cases, strict=True))
    signed = features * np.where(truths, 1, -1)[:, None]
    return minimize(lambda w: np.logaddexp(0, -signed @ w).sum(), np.zeros(signed.shape[1])).x


if __name__ == "__main__":
    main()
