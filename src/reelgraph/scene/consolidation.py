"""Algorithm 1 of Chu, Seo and Han, "Fine-Grained Video Captioning through Scene Graph
Consolidation" (arXiv 2502.16427). Comments give the paper's line numbers."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, product

import numpy as np
from scipy.optimize import linear_sum_assignment

from reelgraph.scene.embedding import Vectors, embed_mentions, unit
from reelgraph.scene.graph import Entity, MentionKey, Merge, Relation, SceneGraph, VideoGraph
from reelgraph.scene.pair_queue import PairQueue, cosines
from reelgraph.scene.text.traits import VAGUE, Trait, rival_traits, traits

ALL_PAIRS = 64
"""The most graphs in one queue, whose cost grows with their square. More go in runs of this many
neighbours in time, and the results likewise."""


@dataclass(frozen=True)
class _Object:
    mentions: tuple[MentionKey, ...]
    vector: Vectors
    """The sum of its mentions' vectors, so a merged graph is not encoded again."""
    traits: frozenset[Trait]

    def __add__(self, other: "_Object") -> "_Object":
        return _Object(
            self.mentions + other.mentions, self.vector + other.vector, self.traits | other.traits
        )


@dataclass(frozen=True)
class _Graph:
    """Objects go by their earliest mention. An edge's count is the frames that state it."""

    objects: dict[MentionKey, _Object]
    edges: Counter[tuple[MentionKey, str, MentionKey]]

    def embedding(self) -> Vectors:
        return unit(sum(each.vector for each in self.objects.values()))  # type: ignore[arg-type]


def consolidate(
    frames: Sequence[SceneGraph], phrase_vectors: Mapping[str, Vectors], threshold: float
) -> VideoGraph:
    """Merge frames' graphs, given in time order. `phrase_vectors` covers `phrases(frames)`."""
    graphs = [_lift(at, frame, phrase_vectors) for at, frame in enumerate(frames) if frame.mentions]
    if not graphs:
        return VideoGraph()
    rivals, steps = rival_traits(frames), count(1)
    merges: list[Merge] = []
    while len(graphs) > 1:
        runs = [graphs[at : at + ALL_PAIRS] for at in range(0, len(graphs), ALL_PAIRS)]
        graphs = [_algorithm_1(run, threshold, rivals, steps, merges) for run in runs]
    (video,) = graphs
    places = {key: at for at, key in enumerate(sorted(video.objects))}
    return VideoGraph(
        entities=tuple(_entity(video.objects[key], frames) for key in places),
        relations=tuple(
            Relation(places[x], predicate, places[y], support)
            for (x, predicate, y), support in sorted(video.edges.items())
        ),
        merges=tuple(merges),
    )


def _algorithm_1(
    graphs: Sequence[_Graph],
    threshold: float,
    rivals: set[tuple[Trait, Trait]],
    steps: Iterator[int],
    merges: list[Merge],
) -> _Graph:
    """One graph from all of them. Each merge of two objects is added to `merges`."""
    queue: PairQueue[_Graph] = PairQueue(2 * len(graphs), len(graphs[0].embedding()))  # line 2
    for graph in graphs:
        queue.enqueue(graph, graph.embedding())
    while len(queue) > 1:  # line 8
        step = next(steps)
        source, target = queue.dequeue_pair()  # lines 9 and 10
        objects = source.objects | target.objects  # line 11
        moved: dict[MentionKey, MentionKey] = {}
        for p, q, similarity in _matches(source, target, threshold, rivals):  # lines 12, 13
            first, later = sorted((p, q))
            # Lines 14 to 16. The class and attributes follow from the mentions: see `_entity`.
            objects[first] += objects.pop(later)
            moved[later] = first
            merges.append(Merge(step, similarity, mention=later, joined=first))
        edges: Counter[tuple[MentionKey, str, MentionKey]] = Counter()
        for (x, predicate, y), support in (source.edges + target.edges).items():  # lines 17, 18
            edges[moved.get(x, x), predicate, moved.get(y, y)] += support
        merged = _Graph(objects, edges)
        queue.enqueue(merged, merged.embedding())  # line 20
    return queue.dequeue_last()  # line 22


def _matches(
    source: _Graph, target: _Graph, threshold: float, rivals: set[tuple[Trait, Trait]]
) -> Iterator[tuple[MentionKey, MentionKey, float]]:
    """Equation 1: the Hungarian assignment. Being one to one, it never joins two of one frame."""
    left, right = sorted(source.objects), sorted(target.objects)
    similarity = cosines(
        unit(np.array([source.objects[key].vector for key in left])),
        unit(np.array([target.objects[key].vector for key in right])),
    )
    for p, q in np.argwhere(similarity > threshold):
        if rivals.intersection(
            product(source.objects[left[p]].traits, target.objects[right[q]].traits)
        ):
            similarity[p, q] = 0
    # A pair that cannot merge scores as a dummy does, lest two of them outweigh a true match.
    gain = np.where(similarity > threshold, similarity, 0)
    for p, q in zip(*linear_sum_assignment(gain, maximize=True), strict=True):
        if similarity[p, q] > threshold:
            yield left[p], right[q], float(similarity[p, q])


def _lift(frame: int, graph: SceneGraph, phrase_vectors: Mapping[str, Vectors]) -> _Graph:
    keys = [MentionKey(frame, position) for position in range(len(graph.mentions))]
    vectors = embed_mentions(graph, phrase_vectors)
    return _Graph(
        {
            key: _Object((key,), vector, traits(mention))
            for key, vector, mention in zip(keys, vectors, graph.mentions, strict=True)
        },
        Counter({(keys[r.subject], r.predicate, keys[r.object]): 1 for r in graph.relations}),
    )


def _entity(merged: _Object, frames: Sequence[SceneGraph]) -> Entity:
    """The class is the commonest name (line 14), the attributes are the union (line 15)."""
    keys = tuple(sorted(merged.mentions))
    mentions = [frames[frame].mentions[position] for frame, position in keys]
    names = Counter(mention.name for mention in mentions)
    attributes = Counter(attribute for mention in mentions for attribute in mention.attributes)
    name = max(names, key=lambda name: (names[name], name not in VAGUE))
    return Entity(name, tuple(a for a, _ in attributes.most_common()), keys)
