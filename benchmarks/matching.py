"""Merge precision and recall by threshold: `python -m benchmarks.matching [--graph-decoder A]`.

Counted over pairs of mentions in `identities.txt`. With an adapter, its graph encoder's vectors
are tried too, which is how the paper matches.
"""

import argparse
import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np

from reelgraph.generation.brief import linearise, whole_brief
from reelgraph.ingest.captions.parser import parse_captions
from reelgraph.models.roles import Models
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import Vectors, phrases, unit
from reelgraph.scene.graph import MentionKey, SceneGraph
from reelgraph.scene.subgraph import SubgraphFrame
from reelgraph.settings import Settings
from training.graph_attention import GraphDecoder

_THRESHOLDS = (0.3, 0.4, 0.5, 0.55, 0.6, 0.65, 0.7, 0.75, 0.8, 0.9)

Labelled = tuple[list[SceneGraph], dict[MentionKey, str]]


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("--graph-decoder")
    adapter = options.parse_args().graph_decoder
    settings = Settings.load()
    models = Models(settings)
    text = Path(__file__).with_name("identities.txt").read_text(encoding="utf-8")
    videos = [labelled(block.splitlines(), models) for block in text.split("\n\n")[1:]]
    graphs = [graph for frames, _ in videos for graph in frames]
    vectors = models.encoder.encode(phrases(graphs))
    print_scores("sentence encoder", videos, vectors)
    if adapter:
        encoded = graph_vectors(graphs, GraphDecoder(adapter, settings))
        with patch("reelgraph.scene.consolidation.embed_mentions", lambda g, _: encoded[g]):
            print_scores("graph encoder", videos, vectors)


def labelled(lines: list[str], models: Models) -> Labelled:
    captions = [re.sub(r"/\w", "", line) for line in lines]
    frames = [parse.graph for parse in parse_captions(captions, models.parser)]
    labels = {}
    for at, (line, frame) in enumerate(zip(lines, frames, strict=True)):
        left = dict(enumerate(frame.mentions))
        for noun, label in re.findall(r"(\w+)/(\w)", line):
            place = next(place for place, m in left.items() if m.wording.endswith(noun))
            labels[MentionKey(at, place)] = label
            del left[place]
    return frames, labels


def print_scores(name: str, videos: Sequence[Labelled], vectors: Mapping[str, Vectors]) -> None:
    for threshold in _THRESHOLDS:
        pairs = []
        for frames, labels in videos:
            entities = consolidate(frames, vectors, threshold).entities
            owners = {key: at for at, entity in enumerate(entities) for key in entity.mentions}
            pairs += [
                (owners[a] == owners[b], labels[a] == labels[b]) for a, b in combinations(labels, 2)
            ]
        merged, same = np.array(pairs).T
        right = (merged & same).sum()
        print(
            f"{name} at {threshold:.2f}: precision {right / merged.sum():.1%}, "
            f"recall {right / same.sum():.1%} of {same.sum()} pairs"
        )


def graph_vectors(graphs: list[SceneGraph], decoder: Any) -> dict[SceneGraph, list[Vectors]]:
    """The encoder's mean state over each mention's last word, less the mean of all mentions."""
    states = {}
    for graph in graphs:
        text = linearise(whole_brief(SubgraphFrame(graph, tuple(range(len(graph.mentions))))))
        tokens = decoder._tokenizer(text, return_tensors="pt").to(decoder._model.device)
        encoded = decoder._model.encoder(**tokens).last_hidden_state[0].detach().cpu().numpy()
        states[graph] = []
        for mention in graph.mentions:
            wording = mention.wording or mention.name
            end = max(text.find(wording), 0) + len(wording)
            letters = range(end - len(wording.split()[-1]), end)
            own = {tokens.char_to_token(at) for at in letters} - {None}
            states[graph].append(encoded[sorted(own)].mean(axis=0))
    centre = np.mean([state for own in states.values() for state in own], axis=0)
    return {graph: [unit(state - centre) for state in own] for graph, own in states.items()}


if __name__ == "__main__":
    main()
