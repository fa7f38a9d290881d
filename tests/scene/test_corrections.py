"""Corrections of boxed and followed things, on videos that are spelt out."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reelgraph.generation.proper_names import with_proper_names
from reelgraph.graphstore import version_rows
from reelgraph.graphstore.values import from_json, to_json
from reelgraph.operations.backup.records import version_record
from reelgraph.scene.boxes import Detection
from reelgraph.scene.corrections.anchors import anchored
from reelgraph.scene.corrections.applying import corrected, with_corrections
from reelgraph.scene.corrections.correction import Correction
from reelgraph.scene.corrections.draft import UnfitError
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Consolidated, Frame, Mention, Relation, SceneGraph, Track
from reelgraph.scene.scenes import consolidate_scenes
from reelgraph.scene.subgraph import Span
from reelgraph.scene.text.proper_names import as_noun
from reelgraph.scene.widths import APPEARANCE_WIDTH

BOTH = ("caption", "detector")
SPANS = [(0, 6), (0, 6), (6, 12), (0, 6)]


def box(track, time):
    left = round(0.02 * time + (0.1, 0.5, 0.3, 0.7)[track], 4)
    return left, 0.2, round(left + 0.1, 4), 0.8


def street(step=2.0):
    """Two men walk a dog past a tree. After a cut, a man sits."""
    look = (0.0,) * APPEARANCE_WIDTH
    tracks = [
        Track(kind, (a, b - 0.01), (box(n, a), box(n, b)), look, fixed_camera=True)
        for n, (kind, (a, b)) in enumerate(zip(["person"] * 3 + ["dog"], SPANS, strict=True))
    ]
    frames = []
    for time in np.arange(step / 2, 12, step).tolist():

        def seen(track, name, wording, remark="", time=time):
            kind = tracks[track].kind
            return Mention(name, (), wording, remark, BOTH, kind, box(track, time), 0.9, track)

        graph = SceneGraph((seen(2, "man", "a man", "sitting"),))
        if time < 6:
            men = seen(0, "man", "two men"), seen(1, "man", "")
            walking = Relation(0, "walk", 2, wording="walking"), Relation(1, "walk", 2)
            others = seen(3, "dog", "a dog"), Mention("tree", wording="a tree")
            graph = SceneGraph((*men, *others), walking)
        found = tuple(Detection(m.kind, 0.9, m.box, m.track) for m in graph.mentions if m.box)
        span, shot = (time - step / 2, time + step / 2), int(time >= 6)
        frames.append(Frame(time, *span, "", None, graph, 1, shot, shot, detections=found))
    words = phrases(frame.graph for frame in frames)
    vectors = dict(zip(words, np.eye(len(words)), strict=True))
    return Consolidated(frames, consolidate_scenes(frames, vectors, 0.7, tracks), tracks)


STREET = street()
LEFT, RIGHT, DOG, TREE, SITTER = range(5)


def correction(action, *entities, video=STREET, number=1, **rest):
    name = video.graph.entities[entities[0]].name
    return Correction(number, action, anchored(video, entities), name, **rest)


def check(video):
    """By the rules that a backup is held to."""
    frames, graph, tracks = video
    events = find_events(*video)
    new = version_rows.NewVersion(frames, graph, events=events, tracks=tracks)
    version_record().model_validate({"id": "a-v1", **version_rows.rows("a-v1", new)})


def test_a_renamed_person_is_still_a_person_and_leaves_his_group():
    video = corrected(STREET, correction("rename", RIGHT, name="Marco"))
    marco = video.graph.entities[RIGHT]
    assert (marco.name, marco.noun, marco.kind, marco.tracks) == ("Marco", "man", "person", (1,))
    graph = video.frames[0].graph
    assert [m.wording for m in graph.mentions[:2]] == ["a man", "a man"]
    assert [r.wording for r in graph.relations] == ["walking", "walking"]


def test_a_noun_of_another_kind_changes_the_kind():
    for name, kind in {"cat": "cat", "poodle": "dog", "Cat": "dog"}.items():
        video = corrected(STREET, correction("rename", DOG, name=name))
        assert video.graph.entities[DOG].kind == kind


def test_removing_one_of_two_leaves_one_with_the_words_and_takes_its_track():
    video = corrected(STREET, correction("remove", LEFT))
    frame = video.frames[0]
    assert [(m.wording, m.track) for m in frame.graph.mentions[:2]] == [("a man", 0), ("a dog", 2)]
    assert frame.graph.relations == (Relation(0, "walk", 1, wording="walking"),)
    assert [each.track for each in frame.detections] == [0, 2]
    assert video.tracks == STREET.tracks[1:]


def test_a_merge_across_a_cut_joins_the_scenes():
    video = corrected(STREET, correction("merge", LEFT, SITTER))
    assert (video.graph.entities[0].tracks, video.graph.entities[0].merge_count) == ((0, 2), 5)
    assert {frame.scene for frame in video.frames} == {0}


def test_two_who_are_followed_side_by_side_cannot_be_merged():
    with pytest.raises(UnfitError, match="side by side"):
        corrected(STREET, correction("merge", LEFT, RIGHT))


def test_a_split_cuts_the_track():
    video = corrected(STREET, correction("split", DOG, time=2.5))
    dogs = [each for each in video.graph.entities if each.name == "dog"]
    tracks = [video.tracks[number] for each in dogs for number in each.tracks]
    assert [(each.start, each.end) for each in tracks] == [(0, 2.499), (2.5, 5.99)]
    assert [len(each.mentions) for each in dogs] == [1, 2]


@pytest.mark.parametrize("step", [0.5, 1.5, 6])
def test_in_other_frames_an_entity_is_known_by_where_it_is(step):
    made = [correction("rename", RIGHT, name="Marco"), correction("remove", TREE, number=2)]
    video, unfit = with_corrections(street(step), made)
    assert unfit == []
    assert [(each.name, each.tracks) for each in video.graph.entities] == [
        ("man", (0,)),
        ("Marco", (1,)),
        ("dog", (3,)),
        ("man", (2,)),
    ]


def test_a_name_is_not_given_to_someone_elsewhere_in_the_picture():
    without = corrected(street(1.5), correction("remove", RIGHT, video=street(1.5)))
    assert with_corrections(without, [correction("rename", RIGHT, name="Marco")]) == (without, [1])


@settings(max_examples=60)
@given(st.data())
def test_any_corrections_keep_the_rules_and_can_be_made_again_from_the_original(data):
    video, made = STREET, []
    for number in range(1, 6):
        action = data.draw(st.sampled_from(["rename", "remove", "merge", "split"]))
        places, count = range(len(video.graph.entities)), 1 + (action == "merge")
        if len(places) < count:
            break
        new = replace(
            correction(action, *data.draw(st.permutations(places))[:count], video=video),
            number=number,
            name=data.draw(st.sampled_from(["Marco", "cat", "women"])),
            time=data.draw(st.sampled_from([1, 2.5, 3, 6, 9])),
        )
        new = replace(new, anchors=from_json(type(new.anchors), to_json(new.anchors)))
        video, unfit = with_corrections(video, [new])
        made += [new] * (not unfit)
        check(video)
    original = from_json(Original, to_json(Original.of(STREET.frames, STREET.tracks, video)))
    assert original.restored(video.frames, video.tracks) == (STREET.frames, STREET.tracks)
    assert with_corrections(STREET, made) == (video, [])


@pytest.mark.parametrize(
    ("name", "of_person", "noun"),
    [
        ("a desk", False, "desk"),
        ("quokka", False, "quokka"),
        ("police officer", True, "police officer"),
        ("marco", True, None),
        ("Baker", True, None),
        ("my car", False, None),
    ],
)
def test_a_noun_is_told_from_a_proper_name(name, of_person, noun):
    assert as_noun(name, of_person) == noun


@pytest.mark.parametrize(
    ("marked", "told"),
    [
        ("A tall, old [man] sits. Then [he] eats.", "Marco sits. Then he eats."),
        ("A girl pats a black and white [dog].", "A girl pats Marco."),
        ("A girl and the [man]'s hat.", "A girl and Marco's hat."),
        ("A girl holds [food].", "A girl holds Marco."),
        ("A girl waves at [men].", "A girl waves at Marco."),
    ],
)
def test_a_proper_name_takes_the_place_of_a_whole_noun_phrase(marked, told):
    text, spans = marked, []
    while (start := text.find("[")) >= 0:
        spans.append(Span(start, text.index("]") - 1, "e0"))
        text = text.replace("[", "", 1).replace("]", "", 1)
    text, spans = with_proper_names(text, spans, {"e0": "Marco"})
    assert (text, text[spans[0].start : spans[0].end]) == (told, "Marco")
