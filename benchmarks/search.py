"""Score search on a folder of clips: `python -m benchmarks.search CLIPS WORK [--fit]`.

The clips' own queries are only ever scored. `--fit` prints weights for `search/signals.py`,
fitted on the model-written `queries.json`: its clips, and every other present and absent thing.
"""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.datasets import read_clips
from benchmarks.workbench import Workbench, workbench
from reelgraph.graphstore import search_keys
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.operations.search import FEWEST_CANDIDATES, Search
from reelgraph.search.signals import TEXT_ONLY, WITH_PICTURES, Judged

_PULL_TO_ZERO = 0.01
_LEAST_WEIGHT = 0.5
"""So that every signal decides between frames that the others cannot tell apart."""

Found = Sequence[Judged]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("clips", type=Path)
    options.add_argument("work", type=Path)
    options.add_argument("--videos", type=int, help="only this many, from the top")
    options.add_argument("--fit", action="store_true")
    arguments = options.parse_args()
    videos = read_clips(arguments.clips, arguments.videos)
    own = json.loads(Path(__file__).with_name("queries.json").read_bytes())

    with workbench(arguments.work, arguments.clips.stem, pictures=True) as bench:
        ids = bench.add_clips([video["file"] for video in videos])
        if arguments.fit:
            by_name = {video["id"]: stored for video, stored in zip(videos, ids, strict=True)}
            found = searched(bench, [*own["clips"].values()])
            present, absent = (searched(bench, own[kind][::2]) for kind in ("present", "absent"))
            for names in (WITH_PICTURES, TEXT_ONLY):
                weights = fitted(found, [by_name[name] for name in own["clips"]], [*names][:-1])
                print(weights | {"bias": bias(weights, [*found, *present], absent)})
            return
        queries = [video["query"] for video in videos]
        found = searched(bench, queries)
        print_recalls(bench, queries, found, ids)
        for name, each in {
            "absent things": searched(bench, own["absent"][1::2]),
            "present things": searched(bench, own["present"][1::2]),
            "the clips' queries": found,
        }.items():
            for signals, score in {"all": _score, "text only": _text_score}.items():
                none = sum(
                    max(map(score, own), default=0) < bench.settings.min_score for own in each
                )
                print(f"No match by {signals} signals: {none} of {len(each)} {name}")


def searched(bench: Workbench, queries: Sequence[str]) -> list[Found]:
    """The frames that a search scores, before they are joined into moments."""
    parse_captions(queries, bench.models.parser)
    bench.models.image_encoder.encode_texts(queries)
    return [
        Search(query, bench.settings, bench.database, bench.models).candidates(
            FEWEST_CANDIDATES, None
        )
        for query in queries
    ]


def print_recalls(
    bench: Workbench, queries: Sequence[str], found: Sequence[Found], ids: Sequence[str]
) -> None:
    texts = bench.models.image_encoder.encode_texts(queries)
    versions = [next(v for v in bench.versions(video) if v.current) for video in ids]
    pictures = [np.array(search_keys.pictures(bench.database, version.id)) for version in versions]
    means = np.array([own.mean(axis=0) / np.linalg.norm(own.mean(axis=0)) for own in pictures])
    scores: dict[str, Callable[[Judged], float]] = {
        **{
            f"{name} alone": lambda each, name=name: each.signals.get(name, 0)
            for name in ("meaning", "words", "graph")
        },
        "Text signals together": _text_score,
        "All together": _score,
    }
    # SigLIP's rows compare every frame, so that no index holds the baseline back.
    tables = {
        "SigLIP alone, best frame": np.array([(texts @ own.T).max(axis=1) for own in pictures]).T,
        "SigLIP alone, mean of frames": texts @ means.T,
        **{name: _by_video(found, ids, score) for name, score in scores.items()},
    }
    ranks = {
        name: (table >= table.diagonal()[:, None]).sum(axis=1) for name, table in tables.items()
    }
    for name, rank in ranks.items():  # a tie counts as lost
        print(f"| {name} |", " | ".join(f"{100 * (rank <= n).mean():.1f}" for n in (1, 5, 10)), "|")
    baseline = max((rank == 1 for name, rank in ranks.items() if "SigLIP" in name), key=sum)
    lead = 100 * ((ranks["All together"] == 1).astype(int) - baseline)
    draws = np.random.default_rng(0).integers(len(lead), size=(2000, len(lead)))
    low, high = np.percentile(lead[draws].mean(axis=1), [2.5, 97.5])
    print(f"Lead in R@1 over SigLIP's better row: {lead.mean():+.1f} ({low:+.1f} to {high:+.1f})")


def fitted(found: Sequence[Found], truth: Sequence[str], names: list[str]) -> dict[str, float]:
    """The weights under which each query's own video is likeliest among all."""
    cases = []
    for own, video in zip(found, truth, strict=True):
        videos = [video, *sorted({each.candidate.video for each in own} - {video})]
        if any(each.candidate.video == video for each in own):
            signals = torch.tensor([[each.signals.get(name, 0) for name in names] for each in own])
            cases.append(
                (signals, torch.tensor([videos.index(each.candidate.video) for each in own]))
            )
    spread = torch.cat([signals for signals, _ in cases]).std(dim=0)
    weights = torch.full((len(names),), 0.5, requires_grad=True)
    optimizer = torch.optim.Adam([weights], 0.05)
    for _ in range(150):
        loss = _PULL_TO_ZERO * weights.square().sum()
        for signals, owners in cases:
            best = torch.zeros(int(owners.max()) + 1).scatter_reduce(
                0, owners, signals @ (weights / spread), "amax", include_self=False
            )
            loss = loss - best.log_softmax(0)[0] / len(cases)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        weights.data.clamp_(min=_LEAST_WEIGHT * spread)
    return {name: round(w, 1) for name, w in zip(names, (weights / spread).tolist(), strict=True)}


def bias(weights: Mapping[str, float], present: Sequence[Found], absent: Sequence[Found]) -> float:
    """Puts the score 0.5 where wrong matches and wrong refusals are fewest, as shares."""
    there, lacking = (
        np.array([max(replace(each, weights=weights).odds for each in own) for own in found])
        for found in (present, absent)
    )
    bars = np.arange(0, there.max(), 0.1)
    errors = np.array([(there < bar).mean() + (lacking >= bar).mean() for bar in bars])
    return -round(float(np.median(bars[errors <= errors.min() + 0.05])), 1)


def _score(each: Judged) -> float:
    return each.score


def _text_score(each: Judged) -> float:
    return replace(each, weights=TEXT_ONLY).score


def _by_video(
    found: Sequence[Found], ids: Sequence[str], score: Callable[[Judged], float]
) -> np.ndarray:
    table = np.full((len(found), len(ids)), -np.inf)
    places = {video: at for at, video in enumerate(ids)}
    for row, own in zip(table, found, strict=True):
        for each in own:
            row[places[each.candidate.video]] = max(row[places[each.candidate.video]], score(each))
    return table


if __name__ == "__main__":
    main()
