"""An entity's confidence: the chance that it is really there, by the pixels of its frames."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np
from scipy.special import expit

from reelgraph.ingest.objects.vocabulary import Vocabulary, chances
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.graph import CAPTION, Entity, Frame, Mention, VideoGraph
from reelgraph.scene.kinds import PERSON
from reelgraph.scene.text.words import indefinite, is_participle

BOXED = (0.48, 40.28, 2.04, -2.06)
"""Log-odds for each of a box's `signs`. `benchmarks.confidence` fits them."""


def with_confidences(
    graph: VideoGraph,
    frames: Sequence[Frame],
    pictures: Vectors | None,
    vocabulary: Vocabulary | None,
) -> VideoGraph:
    """With no pictures to ask, it is the detector's own score, where there is one."""

    wearers = [entity.kind == PERSON and bool(entity.tracks) for entity in graph.entities]
    worn = {r.object for r in graph.relations if r.predicate == "wear" and wearers[r.subject]}

    def confidence(place: int, entity: Entity) -> float | None:
        own = [(f, frames[f].graph.mentions[m]) for f, m in entity.mentions]
        found = [(at, mention) for at, mention in own if mention.score]
        if pictures is None or vocabulary is None:
            return round(fmean(m.score or 0 for _, m in found), 3) if found else None
        if found:
            return round(fmean(_chance(m, pictures[at], vocabulary) for at, m in found), 3)
        shown = pictures[[at for at, _ in own]]
        leads = vocabulary.name_leads(shown, _described(entity, place in worn))
        return round(float(chances(leads.mean())), 3)

    entities = (replace(e, confidence=confidence(at, e)) for at, e in enumerate(graph.entities))
    return replace(graph, entities=tuple(entities))


def _described(entity: Entity, worn: bool) -> str:
    """A picture of someone is not "a photo of a shirt", though the shirt is in it."""
    looks = [each for each in entity.attributes if each.isalpha() and not is_participle(each)]
    words = " ".join([*looks[:1], entity.name])
    return f"person wearing {indefinite(words)}" if worn else words


def signs(score: float, lead: float, named: bool) -> Vectors:
    """What speaks for a box: the detector, the image encoder, and a caption that names it."""
    return np.array([np.log(score / (1.001 - score)), lead, named, 1])


def _chance(mention: Mention, picture: Vectors, vocabulary: Vocabulary) -> float:
    """A detector is far too sure of itself. The image encoder's own scores are chances already."""
    if not (mention.kind and mention.box and mention.score):
        return mention.score or 0
    lead = float(vocabulary.name_leads(picture, mention.kind))
    return float(expit(signs(mention.score, lead, CAPTION in mention.sources) @ BOXED))
