"""Algorithm 1 of Chu, Seo and Han, "Fine-Grained Video Captioning through Scene Graph
Consolidation" (arXiv 2502.16427). Comments give the paper's line numbers."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, islice, product

import numpy as np

from reelgraph.scene import geometry
from reelgraph.scene.assignment import assign
from reelgraph.scene.boxes import Box
from reelgraph.scene.embedding import Vectors, embed_mentions, unit
from reelgraph.scene.graph import (
    CAPTION,
    Entity,
    MentionKey,
    Merge,
    Relation,
    SceneGraph,
    VideoGraph,
)
from reelgraph.scene.individuals import Belonging
from reelgraph.scene.pair_queue import PairQueue, cosines
from reelgraph.scene.text.traits import VAGUE, Trait, rival_traits, traits

ALL_PAIRS = 64
"""The most graphs in one queue, whose cost grows with their square. More go in runs of this many
neighbours in time, and the results likewise."""
_WORDS_WEIGHT, _PLACE_WEIGHT = 0.8, 0.2
"""For two things of one kind, the weights of their words and of the overlap of their boxes."""
_KIND_COSINE = 0.95
"""Their words count as at least this alike, since a "phone" is a "cell phone"."""
_POSSESSING = ("wear", "carry")


@dataclass(frozen=True)
class _Object:
    mentions: tuple[MentionKey, ...]
    vector: Vectors
    """The sum of its mentions' vectors, so a merged graph is not encoded again."""
    traits: frozenset[Trait]
    kind: str
    box: Box | None
    tracks: frozenset[int]
    individual: int
    """See `individuals`. This and the next are -1 for none."""
    owner: int
    """The individual who wears or carries it."""

    def __add__(self, other: "_Object") -> "_Object":
        return _Object(
            self.mentions + other.mentions,
            self.vector + other.vector,
            self.traits | other.traits,
            self.kind or other.kind,
            other.box or self.box,
            self.tracks | other.tracks,
            max(self.individual, other.individual),
            max(self.owner, other.owner),
        )


@dataclass(frozen=True)
class _Rules:
    """What decides whether two objects merge."""

    threshold: float
    rivals: set[tuple[Trait, Trait]]
    belongings: Mapping[int, Belonging]


@dataclass(frozen=True)
class _Graph:
    """Objects go by their earliest mention. An edge's count is the frames that state it."""

    objects: dict[MentionKey, _Object]
    edges: Counter[tuple[MentionKey, str, MentionKey]]

    def embedding(self) -> Vectors:
        return unit(sum(each.vector for each in self.objects.values()))  # type: ignore[arg-type]


def consolidate(
    frames: Sequence[SceneGraph],
    phrase_vectors: Mapping[str, Vectors],
    threshold: float,
    belongings: Mapping[int, Belonging] | None = None,
) -> VideoGraph:
    """Merge frames' graphs, given in time order.

    `phrase_vectors` covers `phrases(frames)`, and `belongings` the tracks of their mentions.
    """
    rules, steps = _Rules(threshold, rival_traits(frames), belongings or {}), count(1)
    shown = [(at, frame) for at, frame in enumerate(frames) if frame.mentions]
    if not shown:
        return VideoGraph()
    merges: list[Merge] = []

    def merged(graphs: Iterator[_Graph]) -> list[_Graph]:
        runs = iter(lambda: [*islice(graphs, ALL_PAIRS)], [])
        return [_algorithm_1(run, rules, steps, merges) for run in runs]

    graphs = merged(_lift(at, frame, phrase_vectors, rules) for at, frame in shown)
    while len(graphs) > 1:
        graphs = merged(iter(graphs))
    (video,) = graphs
    places = {key: at for at, key in enumerate(sorted(video.objects))}
    return VideoGraph(
        entities=tuple(entity_of(video.objects[key].mentions, frames) for key in places),
        relations=tuple(
            Relation(places[x], predicate, places[y], support)
            for (x, predicate, y), support in sorted(video.edges.items())
        ),
        merges=tuple(merges),
    )


def _algorithm_1(
    graphs: Sequence[_Graph],
    rules: _Rules,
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
        for p, q, similarity in _matches(source, target, rules):  # lines 12, 13
            first, later = sorted((p, q))
            # Lines 14 to 16. The class and attributes follow from the mentions: see `entity_of`.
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
    source: _Graph, target: _Graph, rules: _Rules
) -> Iterator[tuple[MentionKey, MentionKey, float]]:
    """Equation 1: the Hungarian assignment. Being one to one, it never joins two of one frame.

    The objects of one individual are matched whatever they are called, and to no one else.
    """
    left, right = dict(sorted(source.objects.items())), dict(sorted(target.objects.items()))
    individuals = {each.individual: key for key, each in right.items() if each.individual >= 0}
    for key, each in [*left.items()]:
        if (same := individuals.get(each.individual)) is not None:
            yield key, same, _likeness(left.pop(key), right.pop(same), rules)
    if left and right:
        similarity = _similarities([*left.values()], [*right.values()], rules)
        ones, others = [*left], [*right]
        for p, q in assign(np.where(similarity > rules.threshold, similarity, 0)):
            yield ones[p], others[q], float(similarity[p, q])


def _likeness(one: _Object, other: _Object, rules: _Rules) -> float:
    if one.tracks & other.tracks:
        return 1.0
    return float(min(rules.belongings[track].likeness for track in one.tracks | other.tracks))


def _similarities(left: Sequence[_Object], right: Sequence[_Object], rules: _Rules) -> Vectors:
    """The cosine of each pair, raised by a shared kind and place, and 0 where they must be two."""

    def compared(field: str, none: object) -> tuple[np.ndarray, np.ndarray]:
        """Where both sides have one: whether it is the same, and whether it is another."""
        one, other = (np.array([getattr(each, field) for each in side]) for side in (left, right))
        both, same = (one != none)[:, None] & (other != none), one[:, None] == other
        return both & same, both & ~same

    similarity = cosines(*(unit(np.array([o.vector for o in side])) for side in (left, right)))
    same_kind, other_kind = compared("kind", "")
    if same_kind.any():
        boxes = ([each.box or (0, 0, 0, 0) for each in side] for side in (left, right))
        placed = _WORDS_WEIGHT * np.maximum(
            similarity, _KIND_COSINE
        ) + _PLACE_WEIGHT * geometry.overlaps(*boxes)
        similarity = np.where(same_kind, placed.round(6), similarity)
    similarity[other_kind | compared("individual", -1)[1] | compared("owner", -1)[1]] = 0
    for p, q in np.argwhere(similarity > rules.threshold):
        if rules.rivals.intersection(product(left[p].traits, right[q].traits)):
            similarity[p, q] = 0
    return similarity


def _lift(
    frame: int, graph: SceneGraph, phrase_vectors: Mapping[str, Vectors], rules: _Rules
) -> _Graph:
    keys = [MentionKey(frame, position) for position in range(len(graph.mentions))]
    who = [-1 if m.track is None else rules.belongings[m.track].individual for m in graph.mentions]
    owners = {r.object: who[r.subject] for r in graph.relations if r.predicate in _POSSESSING}
    vectors = embed_mentions(graph, phrase_vectors)
    return _Graph(
        {
            keys[at]: _Object(
                (keys[at],),
                vectors[at],
                traits(mention),
                mention.kind or "",
                mention.box,
                frozenset(() if mention.track is None else (mention.track,)),
                who[at],
                owners.get(at, -1),
            )
            for at, mention in enumerate(graph.mentions)
        },
        Counter({(keys[r.subject], r.predicate, keys[r.object]): 1 for r in graph.relations}),
    )


def entity_of(merged: Iterable[MentionKey], frames: Sequence[SceneGraph]) -> Entity:
    """The class is the commonest name (line 14), the attributes are the union (line 15).

    A caption's name comes before the detector's, which is wider: "man", not "person".
    """
    keys = tuple(sorted(merged))
    mentions = [frames[frame].mentions[position] for frame, position in keys]
    named = [mention for mention in mentions if CAPTION in mention.sources]
    names = Counter(mention.name for mention in named or mentions)
    attributes = Counter(attribute for mention in mentions for attribute in mention.attributes)
    boxed = [m for m in named if m.box] or mentions
    kinds = Counter(mention.kind for mention in boxed if mention.kind)
    return Entity(
        max(names, key=lambda name: (names[name], name not in VAGUE)),
        tuple(attribute for attribute, _ in attributes.most_common()),
        keys,
        kind=max(kinds, key=kinds.__getitem__, default=None),
        tracks=tuple(sorted({m.track for m in mentions if m.track is not None})),
    )
