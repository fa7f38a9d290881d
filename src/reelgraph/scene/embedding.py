"""The graph encoder, φ in the paper: a vector for each mention of a scene graph.

A vector has three blocks, for the name, the attributes and the neighbours, so the cosine of two
mentions is a weighted mean of three cosines. The name decides whether two mentions may merge;
the other two decide which of several alike ones do.
"""

from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from reelgraph.scene.graph import SceneGraph
from reelgraph.scene.text.traits import general_name

Vectors = NDArray[np.float64]

NAME_WEIGHT = 0.8
ATTRIBUTE_WEIGHT = 0.1
NEIGHBOUR_WEIGHT = 0.1
_GENERAL_SHARE = 2
"""A name for a person is one part itself and this many parts "person", so the two can meet."""


def phrases(graphs: Iterable[SceneGraph]) -> list[str]:
    """Every text that `embed_mentions` will look up for these graphs."""
    return sorted(
        {text for graph in graphs for blocks in _texts(graph) for block in blocks for text in block}
    )


def embed_mentions(graph: SceneGraph, phrase_vectors: Mapping[str, Vectors]) -> list[Vectors]:
    """A unit vector for each mention."""
    weights = np.sqrt([NAME_WEIGHT, ATTRIBUTE_WEIGHT, NEIGHBOUR_WEIGHT])
    vectors = []
    for blocks in _texts(graph):
        zero = np.zeros_like(phrase_vectors[blocks[0][0]])
        sums = np.array([sum((phrase_vectors[text] for text in block), zero) for block in blocks])
        vectors.append(unit((weights[:, None] * unit(sums)).ravel()))
    return vectors


def name_texts(name: str) -> list[str]:
    """The texts whose vectors add up to a name's."""
    general = general_name(name)
    return [name, *[general] * _GENERAL_SHARE] if general else [name]


def unit(vectors: Vectors) -> Vectors:
    """Scale along the last axis to length one. Zero stays zero."""
    scaled: Vectors = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
    return scaled


def _texts(graph: SceneGraph) -> list[tuple[list[str], list[str], list[str]]]:
    """For each mention: its name, its attributes and its relations, in words."""
    # A neighbour brings its attributes along: they alone tell "man in red shirt" from "in blue".
    described = [" ".join((*mention.attributes, mention.name)) for mention in graph.mentions]
    neighbours: list[list[str]] = [[] for _ in graph.mentions]
    for relation in graph.relations:
        neighbours[relation.subject].append(f"{relation.predicate} {described[relation.object]}")
        neighbours[relation.object].append(f"{described[relation.subject]} {relation.predicate}")
    return [
        (name_texts(mention.name), list(mention.attributes), around)
        for mention, around in zip(graph.mentions, neighbours, strict=True)
    ]
