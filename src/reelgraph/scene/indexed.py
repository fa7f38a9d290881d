"""A graph as phrases for the full-text index, where word order tells who chases whom."""

from collections import Counter

from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.categories import wider_names
from reelgraph.scene.text.words import singular


def indexed_phrases(graph: SceneGraph) -> list[str]:
    """Each thing with each attribute, and each relation."""
    names = [mention.name for mention in graph.mentions]
    described = [f"{a} {m.name}" for m in graph.mentions for a in m.attributes]
    return described + [
        f"{names[r.subject]} {r.predicate} {names[r.object]}" for r in graph.relations
    ]


def indexed_text(graph: SceneGraph) -> str:
    """Of a frame. It adds what a query may call its things, and how many there are: "2 animal"."""
    counts = Counter(
        name
        for mention in graph.mentions
        for name in wider_names(mention.name) | wider_names(mention.kind or singular(mention.name))
    )
    things = (f"{count} {name}" if count > 1 else name for name, count in sorted(counts.items()))
    return ". ".join([*indexed_phrases(graph), *things])
