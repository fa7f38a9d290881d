"""From frames with their own graphs to a whole version: scenes, entities, doubts, events."""

from collections.abc import Sequence

from reelgraph.generation.event_sentences import with_sentences
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.ingest.confidence import with_confidences
from reelgraph.ingest.doubts import Lead, with_doubts
from reelgraph.ingest.objects.vocabulary import Vocabulary
from reelgraph.models.roles import Models
from reelgraph.scene.chapters import with_chapters
from reelgraph.scene.corrections.applying import with_corrections
from reelgraph.scene.corrections.correction import Correction
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.embedding import Vectors, phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Consolidated, Frame, Track
from reelgraph.scene.passages import Passage
from reelgraph.scene.scenes import consolidate_scenes, with_scenes
from reelgraph.scene.slides import shown_slides, slide_events, with_slide_mentions
from reelgraph.search.hubness import hubness
from reelgraph.settings import Settings


def analyse(
    frames: Sequence[Frame],
    tracks: Sequence[Track],
    passages: Sequence[Passage],
    pictures: Vectors | None,
    corrections: Sequence[Correction],
    settings: Settings,
    models: Models,
) -> NewVersion:
    frames = with_chapters(with_scenes(frames, pictures, tracks), pictures)
    slides = shown_slides(frames, passages)
    frames = with_slide_mentions(frames, slides)
    words = phrases(frame.graph for frame in frames)
    vectors = models.encoder.encode(words) if words else {}  # a model with no work is not loaded
    graph = consolidate_scenes(frames, vectors, settings.threshold, tracks)
    judge = None if pictures is None else Vocabulary(models.image_encoder, (), settings)
    graph = with_confidences(graph, frames, pictures, judge)
    frames = with_doubts(frames, graph, tracks, _lead(pictures, judge))
    captions = {frame.caption for frame in frames if frame.caption and frame.graph.mentions}
    video, unfit = with_corrections(Consolidated(frames, graph, tracks), corrections)
    original = Original.of(frames, tracks, video)
    frames, graph, tracks = video
    events = find_events(frames, graph, tracks, [*slide_events(frames, graph, slides)])
    texts = sorted(captions | {passage.text for passage in passages})
    return NewVersion(
        frames=frames,
        graph=graph,
        tracks=tracks,
        passages=sorted(passages, key=lambda passage: passage.start),
        events=with_sentences(events, frames, graph, lambda: models.decoder),
        pictures=[] if pictures is None else pictures.tolist(),
        hubness=[] if pictures is None else hubness(pictures, models.image_encoder, settings),
        meanings=models.search_encoder.encode(texts) if texts else {},
        original=original,
        unfit=unfit or None,
    )


def _lead(pictures: Vectors | None, vocabulary: Vocabulary | None) -> Lead | None:
    if pictures is None or vocabulary is None:
        return None
    return lambda at, words: float(vocabulary.leads(pictures[at], words))
