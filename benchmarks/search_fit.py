"""Fit the weights in `search/scores.py`: `python -m benchmarks.search_fit DATA WORK`.

The clips are those of `fitting_clips.py`, and the queries are in `queries/fitting.json`.
"""

import argparse
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from benchmarks.fitting_clips import fitting_clips
from benchmarks.search import QUERIES
from benchmarks.workbench import Workbench, workbench
from reelgraph.graphstore.search_scope import Scope
from reelgraph.operations.search.frames import FrameSearch
from reelgraph.operations.search.probes import Probes
from reelgraph.scene.passages import SOURCES
from reelgraph.search.scores import TEXT_ONLY, UNFITTED, WITH_PICTURES, Judged, Weights

_PULL_TO_ZERO = 0.01
_LEAST_WEIGHT = 0.5
"""So that every signal decides between frames that the others cannot tell apart."""
_REFUSAL_COSTS = 4
"""As many wrong matches: one is passed over at a glance, and the other hides a moment.

Without pictures it costs one, since much of what is refused there is in no caption anyway.
"""
_CANDIDATES = 60
_FEWER = 4

Found = Sequence[Judged]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("data", type=Path)
    options.add_argument("work", type=Path)
    arguments = options.parse_args()
    queries = json.loads((QUERIES / "fitting.json").read_bytes())
    truth = queries["sentences"] | queries["short"]
    with workbench(arguments.work, "fitting", pictures=True) as bench:
        bench.add_clips(fitting_clips(arguments.data, arguments.work))
        present, absent = ([judged(bench, q) for q in own] for own in (truth, queries["absent"]))
    for weights, cost in ((WITH_PICTURES, _REFUSAL_COSTS), (TEXT_ONLY, 1)):
        of_cut_off = ("length", "size", "size_by_length", "bias")
        names = [name for name in weights if name not in (*UNFITTED, *of_cut_off)]
        ranking = fitted(present, [*truth.values()], names) | {**UNFITTED}
        print(
            ranking | {"size": -growth(ranking, absent)} | cut_off(ranking, present, absent, cost)
        )


def judged(bench: Workbench, query: str) -> Found:
    """The frames that a search scores, before they are joined into moments."""
    asked = Probes(bench.settings, bench.database, bench.models).of_text(query)
    search = FrameSearch(bench.database, bench.models, Scope(), _CANDIDATES, SOURCES, asked)
    return search.judged()[0]


def fitted(found: Sequence[Found], truth: Sequence[str], names: list[str]) -> dict[str, float]:
    """The weights under which each query's own clips are likeliest among all.

    A signal and its context share one weight, since most of the clips are a single picture.
    """
    kinds, shared = np.unique([n.removesuffix("_context") for n in names], return_inverse=True)
    summed, cases = torch.eye(len(kinds))[shared], []
    for own, right in zip(found, truth, strict=True):
        clips, owners = np.unique([Path(e.candidate.name).stem for e in own], return_inverse=True)
        if (wanted := np.isin(clips, right.split())).any():
            signals = [[each.signals.get(name, 0) for name in names] for each in own]
            cases.append(
                (torch.tensor(signals) @ summed, torch.tensor(owners), torch.tensor(wanted))
            )
    spread = torch.cat([signals - signals.mean(0) for signals, _, _ in cases]).std(dim=0)
    weights = torch.full((len(kinds),), 0.5, requires_grad=True)
    optimizer = torch.optim.Adam([weights], 0.08)
    for _ in range(120):
        loss = _PULL_TO_ZERO * weights.square().sum()
        for signals, owners, wanted in cases:
            best = torch.zeros(len(wanted)).scatter_reduce(
                0, owners, signals @ (weights / spread), "amax", include_self=False
            )
            loss = loss - best.log_softmax(0)[wanted].logsumexp(0) / len(cases)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        optimizer.step()
        weights.data.clamp_(min=_LEAST_WEIGHT * spread)
    return {
        name: round(w, 1)
        for name, w in zip(names, (weights / spread)[shared].tolist(), strict=True)
    }


def growth(weights: Weights, absent: Sequence[Found]) -> float:
    """How the best chance match rises with the logarithm of the number of clips."""
    draw, rises = np.random.default_rng(0), []
    clips = sorted({each.candidate.name for own in absent for each in own})
    for own in absent:
        best = dict.fromkeys(clips, -np.inf)
        for each in own:
            name = each.candidate.name
            best[name] = max(best[name], replace(each, weights=weights).odds)
        odds = np.array([*best.values()])
        rises += [odds.max() - draw.permutation(odds)[::_FEWER].max() for _ in range(20)]
    return round(float(np.mean(rises, where=np.isfinite(rises)) / np.log(_FEWER)), 1)


def cut_off(
    weights: Weights, present: Sequence[Found], absent: Sequence[Found], refusal_cost: float
) -> Mapping[str, float]:
    """Puts the score 0.5 where the shares of wrong matches and wrong refusals cost least."""
    there, lacking = (
        np.array(
            [
                (max(replace(e, weights=weights).odds for e in own), own[0].signals["length"])
                for own in found
            ]
        )
        for found in (present, absent)
    )

    def errors(length: float, bias: float) -> float:
        """Counted softly, so that no one query decides."""
        kept, matched = (np.tanh(own @ (1, length) + bias) for own in (there, lacking))
        return float(matched.mean() - refusal_cost * kept.mean())

    choices = [(length / 10, -bias / 10) for length in range(-20, 30) for bias in range(150)]
    return dict(zip(("length", "bias"), min(choices, key=lambda own: errors(*own)), strict=True))


if __name__ == "__main__":
    main()
