"""What `reelgraph.graphstore.captions` selects by Cypher, without a database."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from reelgraph.scene.graph import SceneGraph, VideoGraph
from reelgraph.scene.subgraph import RELATIONS_PER_ENTITY, Subgraph, SubgraphEntity, SubgraphFrame


def top_subgraph(frames: Sequence[SceneGraph], video: VideoGraph, k: int) -> Subgraph:
    seen = [len(entity.mentions) for entity in video.entities]
    stated: Counter[int] = Counter()
    for r in video.relations:
        stated.update({r.subject: r.support, r.object: r.support})
    top = sorted(range(len(seen)), key=lambda at: (-seen[at], -stated[at]))[:k]
    relations = sorted(
        (r for r in video.relations if r.subject in top or r.object in top),
        key=lambda r: (-r.support, -seen[r.subject] - seen[r.object], r.subject, r.object),
    )[: RELATIONS_PER_ENTITY * k]
    order = list(dict.fromkeys(top + [end for r in relations for end in (r.subject, r.object)]))
    places = {key: place for place, at in enumerate(order) for key in video.entities[at].mentions}
    shown = []
    for at, frame in enumerate(frames):
        if kept := [own for own in range(len(frame.mentions)) if (at, own) in places]:
            graph = frame.keeping(kept)
            graph = replace(graph, relations=tuple(sorted(graph.relations)))
            shown.append(SubgraphFrame(graph, tuple(places[at, own] for own in kept)))
    return Subgraph(
        tuple(SubgraphEntity(str(at), video.entities[at].name, seen[at]) for at in order),
        tuple(shown),
    )
