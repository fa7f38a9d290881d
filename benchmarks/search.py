"""Score search as users meet it, with the cut-off on: `python -m benchmarks.search CLIPS WORK`.

Nothing here is fitted on. `benchmarks.search_fit` uses other clips.
"""

import argparse
import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from benchmarks.datasets import read_clips
from benchmarks.workbench import Workbench, workbench
from reelgraph.graphstore import search_keys
from reelgraph.operations.search.probes import Probes
from reelgraph.scene.embedding import unit
from reelgraph.scene.graph import SceneGraph
from reelgraph.search import signals
from reelgraph.search.matching import match

QUERIES = Path(__file__).with_name("queries")
_DEEPEST = 10

Cases = Sequence[tuple[str, str]]
"""Queries, each with the names of the clips that are right for it."""


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clips", type=Path)
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    videos = read_clips(arguments.clips, None)
    scored = json.loads((QUERIES / "scored.json").read_bytes())
    with workbench(arguments.work, arguments.clips.stem, pictures=True) as bench:
        bench.keep_only(bench.add_clips([video["file"] for video in videos]))
        contest = Contest(bench)
        print_real(contest, [(video["query"], video["id"]) for video in videos])
        for name in ("present", "absent"):
            refused = [query for query in scored[name] if not bench.search(query)]
            print(f"No match for {len(refused)} of {len(scored[name])} {name} things")
            print("  wrongly:", refused if name == "present" else [*{*scored[name]} - {*refused}])
        print_structured(contest, scored["structured"])
        print_languages(contest)


class Contest:
    """The rank of a query's first right clip, by Reelgraph and by the picture model alone."""

    def __init__(self, bench: Workbench) -> None:
        self.bench, self.refused = bench, 0
        self._frames = {
            Path(video.name).stem: np.array(
                search_keys.pictures(bench.database, f"{video.video}-v{video.version}")
            )
            for video in bench.list()
        }

    def searched(self, cases: Cases) -> tuple[np.ndarray, np.ndarray]:
        """With the cut-off and without. A lower one lists the same moments, and then more."""
        ranks, least = [], self.bench.settings.min_score
        self.refused = 0
        for query, right in cases:
            moments = self.bench.search(query, limit=2 * _DEEPEST, min_score=0)
            scores = [(Path(moment.name).stem, moment.score) for moment in moments]
            passing = [(name, score) for name, score in scores if score >= least]
            self.refused += not passing
            ranks.append([_rank(own, right) for own in (passing, scores)])
        return np.array(ranks)[:, 0], np.array(ranks)[:, 1]

    def by_pictures(self, cases: Cases) -> dict[str, np.ndarray]:
        """Every frame is compared, so that no index holds the baseline back."""
        texts = self.bench.models.image_encoder.encode_texts([query for query, _ in cases])
        frames = self._frames.values()
        tables = {
            "SigLIP 2 alone, by a clip's best frame": [(own @ texts.T).max(0) for own in frames],
            "SigLIP 2 alone, by the mean of its frames": [texts @ unit(f.mean(0)) for f in frames],
        }
        return {
            name: np.array(
                [
                    _rank(zip(self._frames, row, strict=True), right)
                    for row, (_, right) in zip(np.array(table).T, cases, strict=True)
                ]
            )
            for name, table in tables.items()
        }


def print_real(contest: Contest, cases: Cases) -> None:
    baselines = contest.by_pictures(cases)
    ours, uncut = contest.searched(cases)
    print(f"No match for {contest.refused} of the clips' {len(cases)} queries")
    with patch.object(Probes, "_parsed", lambda _, texts: [SceneGraph()] * len(texts)):
        _, graphless = contest.searched(cases)
    with patch.object(
        signals, "match", lambda wanted, _, vectors: match(wanted, SceneGraph(), vectors)
    ):
        _, unstored = contest.searched(cases)
    rows = {
        "Without the query's graph or the videos', and no cut-off": graphless,
        "Without the videos' graphs, and no cut-off": unstored,
        "No cut-off": uncut,
        "Reelgraph": ours,
    }
    for name, ranks in (baselines | rows).items():
        print(f"| {name} |", " | ".join(f"{_recall(ranks, n):.1f}" for n in (1, 5, _DEEPEST)), "|")
    print("Over SigLIP 2's better row:", _lead(ours, max(baselines.values(), key=_recall)))
    print("Owed to both graphs:", _lead(uncut, graphless))
    print("Owed to the videos' graphs:", _lead(uncut, unstored))


def print_structured(contest: Contest, groups: Mapping[str, Mapping[str, str]]) -> None:
    ranks: list[dict[str, Any]] = []
    for name, group in groups.items():
        cases = [*group.items()]
        ranks.append(contest.by_pictures(cases) | {"Reelgraph": contest.searched(cases)[0]})
        print(f"| {name} |", " | ".join(f"{_recall(own):.0f}" for own in ranks[-1].values()), "|")
    *baselines, ours = (np.concatenate([own[name] for own in ranks]) for name in ranks[0])
    print("| All |", " | ".join(f"{_recall(own):.0f}" for own in (*baselines, ours)), "|")
    print("Over SigLIP 2's better row:", _lead(ours, max(baselines, key=_recall)))


def print_languages(contest: Contest) -> None:
    rows = translations()
    recalls = {
        code: _recall(contest.searched([(row[code], row["clip"]) for row in rows])[0])
        for code in ("en", "de", "fr", "es")
    }
    for code, recall in recalls.items():
        print(f"| {code} | {recall:.0f} | {recall / recalls['en']:.0%} |")


def translations() -> list[dict[str, str]]:
    with (QUERIES / "languages.tsv").open(encoding="utf-8", newline="") as file:
        return [*csv.DictReader(file, delimiter="\t")]


def _rank(scores: Iterable[tuple[str, float]], right: str) -> float:
    """Among clips. A tie counts as lost."""
    scores, names = [*scores], right.split()
    if (best := max((score for name, score in scores if name in names), default=None)) is None:
        return np.inf
    return 1 + len({name for name, score in scores if score >= best and name not in names})


def _recall(ranks: np.ndarray, depth: int = 1) -> float:
    return float(100 * (ranks <= depth).mean())


def _lead(ours: np.ndarray, theirs: np.ndarray) -> str:
    """In R@1, with its 95% interval."""
    lead = 100 * ((ours == 1).astype(int) - (theirs == 1))
    draws = np.random.default_rng(0).integers(len(lead), size=(2000, len(lead)))
    low, high = np.percentile(lead[draws].mean(axis=1), [2.5, 97.5])
    return f"{lead.mean():+.1f} ({low:+.1f} to {high:+.1f})"


if __name__ == "__main__":
    main()
