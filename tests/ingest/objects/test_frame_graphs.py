"""Colours, clothes and places, from the real image encoder on real footage."""

import numpy as np
import pytest

from reelgraph.ingest.objects import frame_graphs
from reelgraph.ingest.objects.vocabulary import Vocabulary, word_lists
from reelgraph.ingest.pictures import as_stored
from reelgraph.ingest.video.file import VideoFile
from reelgraph.models.footage import footage
from reelgraph.results import silent
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import Frame, Mention, SceneGraph
from reelgraph.scene.kinds import kinds_meant
from reelgraph.settings import Settings


@pytest.fixture(scope="module")
def vocabulary(shared_library):
    models = shared_library._models
    return Vocabulary(models.image_encoder, models.detector.kinds, Settings())


def graph_of(vocabulary, clip, time, *detections, named=()):
    video = VideoFile(footage(clip))
    shown = [picture for _, picture in video.pictures([time], 384)]
    pictures = as_stored(vocabulary.encoder.encode_pictures(shown))
    said = SceneGraph(tuple(Mention(name, wording=f"a {name}") for name in named))
    frame = Frame(time, time, time, "", graph=said, detections=detections)
    (done,) = frame_graphs.with_pixels(video, [frame], np.array(pictures), vocabulary, silent)
    return done.graph


def test_a_street_is_named_though_no_caption_does(vocabulary):
    graph = graph_of(vocabulary, "bikes.mp4", 9)
    assert {mention.name for mention in graph.mentions} & {"street", "road"}


def test_someone_boxed_wears_their_clothes(vocabulary):
    man = Detection("person", 0.99, (0, 0.12, 0.95, 1), 0)
    graph = graph_of(vocabulary, "carphone_pristine.mp4", 0.5, man)
    ((subject, worn),) = [(r.subject, graph.mentions[r.object]) for r in graph.relations]
    assert (subject, worn.name, worn.sources) == (0, "suit", ("detector",))


def test_a_boxed_thing_has_its_colour(vocabulary):
    lawn = Detection("couch", 0.99, (0.6, 0.8, 1, 1))
    assert graph_of(vocabulary, "bigbuckbunny.mp4", 2, lawn).mentions[0].attributes == ("green",)


def test_the_pixels_bear_out_what_is_there_and_not_what_is_invented(vocabulary):
    graph = graph_of(vocabulary, "bikes.mp4", 9.5, named=["bicycle", "giraffe", "woman"])
    assert [m.name for m in graph.mentions if "caption" in m.sources] == ["bicycle"]


def test_the_vocabulary_leaves_the_detectors_kinds_to_it(vocabulary):
    things = word_lists()["things"]
    assert len(things) > 100
    assert [thing for thing in things if kinds_meant(thing, vocabulary.kinds)] == []
