"""Score a parser: `python -m benchmarks.parser FACTUAL_FOLDER WORK`.

On FACTUAL's test split, both what the model writes and the graph that is stored. Then, if
`captions` has run on clips in WORK, the share of the frame captions' nouns that reach a graph.
"""

import argparse
import csv
import json
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

from benchmarks.captions import lacking
from benchmarks.scoring import nouns
from benchmarks.workbench import workbench
from reelgraph.ingest.captions.parser import parse_captions, parser_outputs
from reelgraph.models.roles import TextModel
from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.factual import read_factual
from reelgraph.scene.text.phrases import without_camera_talk


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("factual", type=Path, help="the folder that holds test.csv")
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    with (arguments.factual / "test.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    truth = [tuples(read_factual(row["scene_graph"]).graph) for row in rows]
    with workbench(arguments.work, "parser", pictures=False) as bench:
        for name, graphs in both([row["caption"] for row in rows], bench.models.parser).items():
            pairs = list(zip(map(tuples, graphs), truth, strict=True))
            print(
                f"{name}: set match {mean(found == true for found, true in pairs):.1%}, "
                f"tuple F1 {mean(2 * len(f & t) / (len(f) + len(t)) for f, t in pairs):.1%}"
            )
        if (cache := arguments.work / "msrvtt-captions.json").exists():
            captions = sorted({c for own in json.loads(cache.read_bytes())["frames"] for c in own})
            wanted = [nouns(without_camera_talk(caption.lower())) for caption in captions]
            for name, graphs in both(captions, bench.models.parser).items():
                lost = [
                    noun
                    for own, graph in zip(wanted, graphs, strict=True)
                    for noun in lacking(own, [text for found in tuples(graph) for text in found])
                ]
                kept = 1 - len(lost) / sum(map(len, wanted))
                print(f"{name}: {kept:.1%} of the nouns of {len(captions)} frame captions")


def both(captions: Sequence[str], model: TextModel) -> dict[str, list[SceneGraph]]:
    outputs = parser_outputs(captions, model)
    return {
        "The model's output": [read_factual(outputs[caption]).graph for caption in captions],
        "The stored graph": [parse.graph for parse in parse_captions(captions, model)],
    }


def tuples(graph: SceneGraph) -> set[tuple[str, ...]]:
    """By name, since this split does not number two entities of one name."""
    names = [mention.name for mention in graph.mentions]
    found: set[tuple[str, ...]] = {(name,) for name in names}
    found |= {(m.name, attribute) for m in graph.mentions for attribute in m.attributes}
    return found | {(names[r.subject], r.predicate, names[r.object]) for r in graph.relations}


if __name__ == "__main__":
    main()
