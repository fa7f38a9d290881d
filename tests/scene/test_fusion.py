"""A frame's graph from its caption and its detections."""

import pytest

from reelgraph.scene.boxes import Detection
from reelgraph.scene.fusion import Fusion, Pixels
from reelgraph.scene.kinds import kinds_meant, kinds_possible
from reelgraph.scene.layout import with_layout
from reelgraph.scene.text.factual import read_factual
from reelgraph.scene.text.grounding import ground

KNOWN = {
    "person",
    "dog",
    "hot dog",
    "couch",
    "dining table",
    "sports ball",
    "skis",
    "toilet",
    "car",
    "bus",
}
LARGE, SMALL, TINY = (0.1, 0.1, 0.5, 0.9), (0.6, 0.2, 0.9, 0.8), (0.92, 0.1, 0.95, 0.2)


def fused(sentence, parse, *detections, borne_out=(), fusion=None, **answers):
    pixels = Pixels()
    vars(pixels).update(answers, bears_out=lambda mention: mention.name in borne_out)
    said = ground(sentence, read_factual(parse).graph)
    return (fusion or Fusion(KNOWN)).fuse(said, detections, pixels)


def people(*boxes):
    return [Detection("person", 0.99, box, track) for track, box in enumerate(boxes)]


def triples(graph):
    names = [mention.name for mention in graph.mentions]
    return [(names[r.subject], r.predicate, names[r.object]) for r in graph.relations]


def test_a_mention_takes_the_box_that_it_names_and_a_sure_detection_is_added():
    others = [Detection("couch", 0.6, SMALL), Detection("toilet", 0.99, TINY)]
    unsure = Detection("sports ball", 0.6, TINY)
    graph = fused("a man on a sofa", "(man, on, sofa)", *people(TINY, LARGE), *others, unsure)
    assert [(m.name, m.kind, m.box, m.sources, m.track) for m in graph.mentions] == [
        ("man", "person", LARGE, ("caption", "detector"), 1),
        ("sofa", "couch", SMALL, ("caption", "detector"), None),
        ("person", "person", TINY, ("detector",), 0),
        ("toilet", "toilet", TINY, ("detector",), None),
    ]
    assert triples(graph) == [("man", "on", "sofa")]


def test_what_the_detector_knows_and_does_not_find_goes_with_its_relations_and_clothes():
    said = "a man in a suit is cleaning a bathroom", "(man, wear, suit) (man, clean, bathroom)"
    graph = fused(*said, borne_out={"bathroom"})
    assert ([m.name for m in graph.mentions], graph.relations) == (["bathroom"], ())
    cartoon = fused(*said, borne_out={"man"})
    assert [(m.name, m.kind, m.box) for m in cartoon.mentions] == [
        ("man", "person", None),
        ("suit", None, None),
        ("bathroom", None, None),
    ]
    assert len(cartoon.relations) == 2


def test_a_middling_detection_is_added_only_where_the_picture_suits_its_kind():
    found = Detection("couch", 0.7, LARGE), Detection("toilet", 0.7, SMALL)
    graph = fused("", "", *found, Detection("couch", 0.7, TINY), suits="couch".__eq__)
    assert [mention.box for mention in graph.mentions] == [LARGE]


def test_what_the_detector_does_not_know_stays():
    graph = fused("a guitar on a table", "(guitar, on, table)")
    assert triples(graph) == [("guitar", "on", "table")]


@pytest.mark.parametrize(
    ("sentence", "parse", "names"),
    [
        ("two men walking on a street", "(men, walk on, street) (men, is, 2)", "man man person"),
        ("people walking on a street", "(people, walk on, street)", "person person person"),
    ],
)
def test_several_people_are_a_mention_each_and_one_keeps_the_words(sentence, parse, names):
    graph = fused(sentence, parse, *people(LARGE, SMALL, TINY))
    found = [mention for mention in graph.mentions if mention.kind == "person"]
    assert [(m.name, m.box, m.attributes) for m in found] == [
        (name, box, ()) for name, box in zip(names.split(), (LARGE, SMALL, TINY), strict=True)
    ]
    assert [m.wording for m in found] == [sentence.partition(" walking")[0], "", ""]
    assert [(r.predicate, r.wording) for r in graph.relations] == [
        ("walk on", "walking on"),
        ("walk on", ""),
    ]


def test_how_a_box_looks_decides_between_two_people():
    def fit(mention, detection):
        return 1 if (mention.name == "woman") == (detection.box == LARGE) else -1

    graph = fused("a man and a woman", "(man) (woman)", *people(LARGE, SMALL), fit=fit)
    assert [(m.name, m.box) for m in graph.mentions] == [("man", SMALL), ("woman", LARGE)]


def test_a_track_keeps_its_name_though_the_next_caption_begins_with_someone_else():
    fusion, two = Fusion(KNOWN), people(LARGE, SMALL)
    fused("a man and a woman", "(man) (woman)", *two, fusion=fusion)
    graph = fused("a woman and a man", "(woman) (man)", *two, fusion=fusion)
    assert [(m.name, m.track) for m in graph.mentions] == [("woman", 1), ("man", 0)]


def test_a_car_that_was_detected_as_a_bus_is_one_car_if_the_pixels_bear_it_out():
    bus = Detection("bus", 0.95, LARGE, 0)
    for borne_out, name in (({"car"}, "car"), ((), "bus")):
        graph = fused("a car", "(car)", bus, borne_out=borne_out)
        assert [(m.name, m.kind, m.box) for m in graph.mentions] == [(name, name, LARGE)]


@pytest.mark.parametrize(
    ("name", "meant", "possible"),
    [
        ("nurses", {"person"}, {"person"}),
        ("puppies", {"dog"}, {"dog"}),
        ("hot dogs", {"hot dog"}, {"hot dog"}),
        ("dog bed", set(), set()),
        ("ski", {"skis"}, {"skis"}),
        ("coffee table", set(), {"dining table"}),
        ("soccer ball", set(), {"sports ball"}),
        ("snowman", set(), set()),
        ("cat", set(), set()),
    ],
)
def test_the_kinds_that_a_name_stands_for(name, meant, possible):
    assert (kinds_meant(name, KNOWN), kinds_possible(name, KNOWN)) == (meant, possible)


@pytest.mark.parametrize(
    ("kind", "box", "predicate"),
    [
        ("handbag", (0.52, 0.45, 0.62, 0.6), "carry"),
        ("handbag", (0.8, 0.45, 0.9, 0.6), None),
        ("cell phone", (0.5, 0.35, 0.53, 0.4), "hold"),
        ("bottle", (0.5, 0.74, 0.53, 0.8), None),
        ("tie", (0.49, 0.3, 0.51, 0.45), "wear"),
        ("bicycle", (0.3, 0.5, 0.7, 0.95), "ride"),
        ("bicycle", (0.7, 0.5, 0.99, 0.95), None),
        ("couch", (0.1, 0.4, 0.9, 0.85), "sit on"),
        ("chair", (0.58, 0.5, 0.7, 0.8), None),
    ],
)
def test_two_boxes_show_what_someone_does_with_a_thing(kind, box, predicate):
    found = [*people((0.4, 0.2, 0.6, 0.8)), Detection(kind, 0.99, box, 1)]
    graph = with_layout(fused("", "", *found))
    assert triples(graph) == [("person", predicate, kind)] * bool(predicate)


def test_a_cup_on_a_table_is_not_held_and_the_captions_word_comes_first():
    things = [Detection("cup", 0.99, (0.3, 0.5, 0.35, 0.6))]
    things += [Detection("dining table", 0.99, (0, 0.55, 1, 1)), *people(LARGE)]
    assert triples(with_layout(fused("", "", *things))) == [("cup", "on", "dining table")]
    couch = Detection("couch", 0.99, (0, 0.3, 0.9, 1))
    said = "a man sleeping on a couch", "(man, sleep on, couch)"
    graph = with_layout(fused(*said, couch, *people(LARGE)))
    assert triples(graph) == [("man", "sleep on", "couch")]


def test_the_man_who_was_found_does_not_bear_out_the_someone_he_talks_to():
    said = "a man is talking to someone", "(man, talk to, someone)"
    (man,) = fused(*said, *people(LARGE), borne_out=["someone"]).mentions
    assert (man.name, man.remark) == ("man", "talking")
