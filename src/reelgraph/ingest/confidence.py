"""An entity's confidence: how well the pixels of its frames bear it out."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from reelgraph.ingest.pictures import as_stored
from reelgraph.models.roles import ImageEncoder
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import Frame, VideoGraph

_EVEN_ODDS, _SLOPE = 0.004, 42.0
"""Tells a frame's own entities from other videos'. `benchmarks.confidence` fits it."""


def with_confidences(
    graph: VideoGraph,
    frames: Sequence[Frame],
    pictures: Vectors | None,
    encoder: Callable[[], ImageEncoder],
) -> VideoGraph:
    """The detector's mean score or, for what it never found, how well the name fits the frames."""
    scores = [
        [score for f, m in entity.mentions if (score := frames[f].graph.mentions[m].score)]
        for entity in graph.entities
    ]
    found = {at: fmean(own) for at, own in enumerate(scores) if own}
    if pictures is not None and (unfound := [at for at, own in enumerate(scores) if not own]):
        prompts = [name_prompt(graph.entities[at].name) for at in unfound]
        for at, name in zip(unfound, as_stored(encoder().encode_texts(prompts)), strict=True):
            shown = [key.frame for key in graph.entities[at].mentions]
            found[at] = float(chances((pictures[shown] @ name).mean()))
    entities = (
        replace(entity, confidence=round(found[at], 3)) if at in found else entity
        for at, entity in enumerate(graph.entities)
    )
    return replace(graph, entities=tuple(entities))


def chances(cosines: Vectors) -> Vectors:
    return np.asarray(1 / (1 + np.exp(_SLOPE * (_EVEN_ODDS - cosines))))


def name_prompt(name: str) -> str:
    return f"a photo of {name}"
