from collections import Counter

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases, unit
from reelgraph.scene.graph import Mention, MentionKey, Relation, SceneGraph, VideoGraph
from reelgraph.scene.text.factual import read_factual

NAMES = ["man", "guy", "dog", "car", "shirt"]
COLOURS = ["red", "blue"]
PREDICATES = ["near", "wear"]
WORDS = [*NAMES, *COLOURS, *PREDICATES, "person", "woman"]


def merged(frames, threshold=0.75):
    """Consolidate with bags of words for vectors, in which "guy" is nearly "man"."""
    frames = [read_factual(f).graph if isinstance(f, str) else f for f in frames]
    vectors = {}
    for phrase in phrases(frames):
        words = phrase.replace("guy", "guy man man man").split()
        vectors[phrase] = unit(np.array([float(words.count(word)) for word in WORDS]))
    return consolidate(frames, vectors, threshold)


@st.composite
def scene_graphs(draw):
    attributes = st.lists(st.sampled_from(COLOURS), unique=True).map(tuple)
    mentions = draw(st.lists(st.builds(Mention, st.sampled_from(NAMES), attributes), max_size=4))
    pairs = [(a, b) for a in range(len(mentions)) for b in range(len(mentions)) if a != b]
    possible = [Relation(a, predicate, b) for a, b in pairs for predicate in PREDICATES]
    relations = draw(st.lists(st.sampled_from(possible), unique=True, max_size=4)) if pairs else []
    return SceneGraph(tuple(mentions), tuple(relations))


videos = given(st.lists(scene_graphs(), max_size=7), st.sampled_from([0, 0.5, 0.75, 0.9, 1]))


@videos
def test_entities_partition_the_mentions_and_never_hold_two_of_a_frame(frames, threshold):
    entities = merged(frames, threshold).entities
    every = [(f, p) for f, frame in enumerate(frames) for p in range(len(frame.mentions))]
    assert sorted(key for entity in entities for key in entity.mentions) == every
    for entity in entities:
        own = [frames[f].mentions[p] for f, p in entity.mentions]
        assert len({key.frame for key in entity.mentions}) == entity.merge_count + 1
        assert entity.name in {mention.name for mention in own}
        assert sorted(entity.attributes) == sorted({a for m in own for a in m.attributes})


@videos
def test_relations_are_exactly_the_frames_relations_redirected(frames, threshold):
    graph = merged(frames, threshold)
    owner = {key: at for at, entity in enumerate(graph.entities) for key in entity.mentions}
    stated = Counter(
        (owner[f, r.subject], r.predicate, owner[f, r.object])
        for f, frame in enumerate(frames)
        for r in frame.relations
    )
    assert sorted(stated.items()) == [
        ((r.subject, r.predicate, r.object), r.support) for r in graph.relations
    ]


@videos
def test_replaying_the_merges_rebuilds_the_entities(frames, threshold):
    graph = merged(frames, threshold)
    sides = {key: [key] for entity in graph.entities for key in entity.mentions}
    for merge in sorted(graph.merges, key=lambda merge: merge.step):
        assert threshold < merge.similarity <= 1
        assert merge.joined < merge.mention
        sides[merge.joined] += sides.pop(merge.mention)
    assert sorted(tuple(sorted(side)) for side in sides.values()) == [
        entity.mentions for entity in graph.entities
    ]


@videos
def test_it_is_deterministic(frames, threshold):
    assert merged(frames, threshold) == merged(frames, threshold)


@given(scene_graphs(), st.integers(1, 5))
def test_a_still_scene_keeps_its_entities(frame, repeats):
    counts = [entity.merge_count for entity in merged([frame] * repeats).entities]
    assert counts == [repeats - 1] * len(frame.mentions)


def test_nothing_gives_an_empty_graph():
    assert merged([]) == merged([SceneGraph()]) == VideoGraph()


def test_attributes_decide_which_car_is_which():
    graph = merged(["(car, is, red) (car:1, is, blue)", "(car, is, blue) (car:1, is, red)"])
    assert [(e.attributes, e.merge_count) for e in graph.entities] == [
        (("red",), 1),
        (("blue",), 1),
    ]


def test_neighbours_decide_which_man_is_which():
    two = "(man, wear, shirt) (shirt, is, red) (man:1, wear, shirt:1) (shirt:1, is, blue)"
    graph = merged([two, "(man, wear, shirt) (shirt, is, blue)"])
    assert [e.merge_count for e in graph.entities if e.name == "man"] == [0, 1]


def test_the_most_similar_graphs_merge_first():
    graph = merged(["(man, near, dog)", "(man, near, car)", "(man, near, dog)"])
    assert [(m.step, m.mention, m.joined) for m in graph.merges] == [
        (1, MentionKey(2, 0), MentionKey(0, 0)),
        (1, MentionKey(2, 1), MentionKey(0, 1)),
        (2, MentionKey(1, 0), MentionKey(0, 0)),
    ]


def test_the_threshold_decides_on_near_synonyms_and_the_commonest_name_wins():
    frames = ["(guy)", "(man)", "(man)"]
    assert [e.name for e in merged(frames, 0.9).entities] == ["man"]
    assert [e.name for e in merged(frames, 0.99).entities] == ["guy", "man"]


def names(graph):
    return [(entity.name, [key.frame for key in entity.mentions]) for entity in graph.entities]


def test_a_man_meets_a_person_but_not_a_woman_even_through_that_person():
    assert names(merged(["(person)", "(man)"])) == [("man", [0, 1])]
    assert len(merged(["(man)", "(person)", "(person)", "(woman)"]).entities) == 2


def test_colours_part_two_things_once_a_frame_has_shown_both():
    red, blue = "(car, is, red)", "(car, is, blue)"
    assert names(merged([red, blue])) == [("car", [0, 1])]
    both = merged([red, blue, "(car, is, red) (car:1, is, blue) (dog) (shirt) (man)"])
    assert [entity.attributes for entity in both.entities if entity.name == "car"] == [
        ("red",),
        ("blue",),
    ]
