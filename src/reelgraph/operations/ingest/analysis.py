"""From frames with their own graphs to a whole version: scenes, entities, confidences, events."""

from collections.abc import Sequence
from dataclasses import replace

from reelgraph.generation.event_sentences import with_sentences
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.ingest.pictures import confidences
from reelgraph.models.roles import Models
from reelgraph.scene.chapters import with_chapters
from reelgraph.scene.embedding import Vectors, phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Frame
from reelgraph.scene.scenes import consolidate_scenes, with_scenes
from reelgraph.search.hubness import hubness
from reelgraph.settings import Settings


def analyse(
    frames: Sequence[Frame], pictures: Vectors | None, settings: Settings, models: Models
) -> NewVersion:
    frames = with_chapters(with_scenes(frames, pictures), pictures)
    vectors = models.encoder.encode(phrases(frame.graph for frame in frames))
    graph = consolidate_scenes(frames, vectors, settings.threshold)
    if pictures is not None:
        found = zip(graph.entities, confidences(graph, pictures, models.image_encoder), strict=True)
        graph = replace(graph, entities=tuple(replace(e, confidence=c) for e, c in found))
    events = find_events(frames, graph)
    return NewVersion(
        frames=frames,
        graph=graph,
        events=with_sentences(events, frames, graph, models.decoder),
        pictures=[] if pictures is None else pictures.tolist(),
        hubness=[] if pictures is None else hubness(pictures, models.image_encoder, settings),
        meanings=models.encoder.encode(sorted({f.caption for f in frames if f.graph.mentions})),
    )
