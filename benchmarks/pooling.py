"""Judge the vision tower's pooling by the graph: `python -m benchmarks.pooling STILLS WORK`.

The photographs are ingested with several shares of each picture pooled, and with no detector, so
that the graph holds just what the captioner said.
"""

from collections import Counter

import numpy as np

from benchmarks.stills import given_stills, tally
from benchmarks.workbench import workbench
from reelgraph.models import hub
from reelgraph.models.openvino import pooling
from reelgraph.models.openvino.captioner import TunedCaptioner, vision_tower
from reelgraph.models.openvino.checkpoint import Checkpoint
from reelgraph.models.openvino.runtime import Network
from reelgraph.results import silent

_SHARES = (0, pooling.SHARE, 0.75)
_MEASURES = (
    "Wanted kinds that reach the graph",
    "Named kinds that the labels confirm",
    "Pictures without people that get one",
)


def main() -> None:
    rows, clips, work = given_stills(__doc__)
    print("| Pooled | Captions as with none | Mean confidence |", " | ".join(_MEASURES), "|")
    with workbench(work, "pooling", pictures=True, extract="captions") as bench:
        folder = hub.fetch(bench.settings.captioner, bench.settings)
        weights, captioner = (
            Checkpoint(folder, None, lambda *_: None),
            TunedCaptioner(bench.settings, silent),
        )
        bench.caption_with(captioner.caption)
        kinds, unpooled = bench.models.detector.kinds, None
        for share in _SHARES:
            captioner._vision_tower = Network(vision_tower(weights, silent, share))
            ids = bench.add_anew(clips)
            audits = [*map(bench.audit, ids)]
            texts = np.array([bench.show(video).frames[0].caption for video in ids])
            unpooled = texts if unpooled is None else unpooled
            total = sum(
                (tally(r["things"], a, kinds) for r, a in zip(rows, audits, strict=True)), Counter()
            )
            cells = [
                f"{share:.0%}",
                f"{(texts == unpooled).sum()} of {len(texts)}",
                f"{np.mean([each.confidence for own in audits for each in own]):.3f}",
                *(f"{total[measure]} of {total[f'{measure} of']}" for measure in _MEASURES),
            ]
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
