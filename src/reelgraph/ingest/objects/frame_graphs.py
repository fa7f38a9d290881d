"""The frames' finished graphs: captions and detections fused, with clothes, colours and places."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np

from reelgraph.ingest.objects.crops import crop_vectors
from reelgraph.ingest.objects.vocabulary import Vocabulary
from reelgraph.ingest.video.file import VideoFile
from reelgraph.results import Progress
from reelgraph.scene.boxes import Detection
from reelgraph.scene.embedding import Vectors
from reelgraph.scene.fusion import Fusion, Pixels
from reelgraph.scene.graph import Frame, Mention, Relation, SceneGraph
from reelgraph.scene.kinds import PERSON, PLACES
from reelgraph.scene.layout import with_layout
from reelgraph.scene.text.words import COLOURS, head, singular

_TELLING_LEAD = 0.02
"""A crop whose lead for some words is this far above the others' fits them fully."""


def without_pixels(frames: Sequence[Frame], known: Collection[str]) -> list[Frame]:
    """With no image encoder to ask, nothing bears out what the detector does not find."""
    fusion = Fusion(known)
    graphs = (fusion.fuse(frame.graph, frame.detections or (), Pixels()) for frame in frames)
    return [replace(f, graph=with_layout(graph)) for f, graph in zip(frames, graphs, strict=True)]


def with_pixels(
    video: VideoFile,
    frames: Sequence[Frame],
    pictures: Vectors,
    vocabulary: Vocabulary,
    progress: Progress,
) -> list[Frame]:
    crops = crop_vectors(video, frames, vocabulary.encoder, progress)
    tracked = {d.track: v for own in crops.values() for d, v in own.items() if d.track is not None}
    fusion, done = Fusion(vocabulary.kinds), []
    for at, (frame, picture) in enumerate(zip(frames, pictures, strict=True)):
        found = frame.detections or ()
        views = {each: tracked[each.track] for each in found if each.track in tracked}
        pixels = _FramePixels(frame.graph, picture, views, vocabulary)
        graph = fusion.fuse(frame.graph, found, pixels)
        graph = _described(with_layout(graph), crops.get(at, {}), vocabulary)
        done.append(replace(frame, graph=_tagged(graph, vocabulary.tags(picture))))
    return done


class _FramePixels(Pixels):
    def __init__(
        self,
        graph: SceneGraph,
        picture: Vectors,
        views: Mapping[Detection, Vectors],
        vocabulary: Vocabulary,
    ) -> None:
        """`views` has the vector of the best crop of each tracked detection's track."""
        self._graph, self._picture, self._views = graph, picture, views
        self._vocabulary, self._suited = vocabulary, vocabulary.kinds_suited(picture)

    def bears_out(self, mention: Mention) -> bool:
        return self._vocabulary.bears_out(self._picture, mention)

    def suits(self, kind: str) -> bool:
        return kind in self._suited

    def fit(self, mention: Mention, detection: Detection) -> float:
        """By its name and colour, and what it wears: "woman wearing red dress"."""
        rivals = [each for each in self._views if each.kind == detection.kind]
        if detection not in rivals or len(rivals) < 2:
            return 0
        mentions = self._graph.mentions
        wears = (r for r in self._graph.relations if r.predicate == "wear")
        worn = [mentions[r.object] for r in wears if mentions[r.subject] is mention]
        words = " wearing ".join(
            " ".join([*(a for a in each.attributes if a in COLOURS), singular(each.name)])
            for each in (mention, *worn[:1])
        )
        leads = self._vocabulary.name_leads(np.array([self._views[d] for d in rivals]), words)
        lead = leads[rivals.index(detection)] - leads.mean()
        return float(np.clip(lead / _TELLING_LEAD, -1, 1))


def _described(
    graph: SceneGraph, crops: Mapping[Detection, Vectors], vocabulary: Vocabulary
) -> SceneGraph:
    """What the caption says of a thing's colour, or of the same garment, stands."""
    by_box = {each.box: vector for each, vector in crops.items()}
    mentions, relations = [*graph.mentions], [*graph.relations]
    for at, mention in enumerate(graph.mentions):
        if mention.box is None or (crop := by_box.get(mention.box)) is None:
            continue
        if mention.kind != PERSON:
            if COLOURS.isdisjoint(mention.attributes) and (colour := vocabulary.colour(crop)):
                mentions[at] = replace(mention, attributes=(*mention.attributes, colour))
        elif (clothes := vocabulary.clothes(crop)) and clothes.name not in _related(graph, at):
            relations.append(Relation(at, "wear", len(mentions)))
            mentions.append(clothes)
    return SceneGraph(tuple(mentions), tuple(relations))


def _related(graph: SceneGraph, subject: int) -> set[str]:
    return {graph.mentions[r.object].name for r in graph.relations if r.subject == subject}


def _tagged(graph: SceneGraph, tags: Sequence[Mention]) -> SceneGraph:
    """The caption's word for the place stands, since a "street" is not also a "parking lot"."""
    places = {head(place) for place in PLACES}
    heads = {head(mention.name) for mention in graph.mentions}
    said = heads | (places if heads & places else set())
    new = [tag for tag in tags if head(tag.name) not in said]
    return replace(graph, mentions=(*graph.mentions, *new))
