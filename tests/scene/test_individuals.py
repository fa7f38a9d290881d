"""Tracks in consolidation and in events, on scenes that are spelt out here."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from reelgraph.scene.appearance import appearance
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.graph import Frame, Mention, Relation, SceneGraph, Track
from reelgraph.scene.paths import box_at
from reelgraph.scene.scenes import consolidate_scenes


def track(colour, *path, seen_to_pass=True, fixed_camera=True):
    """`path` is times, each with the left side of the box."""
    looks = appearance(Image.new("RGB", (40, 80), colour), (0, 0, 1, 1))
    boxes = tuple((left, 0.3, left + 0.1, 0.7) for _, left in path)
    times = tuple(time for time, _ in path)
    return Track("person", times, boxes, tuple(looks), seen_to_pass, seen_to_pass, fixed_camera)


def crossing(colour, start, **options):
    return track(colour, (start, 0), (start + 4, 0.9), **options)


def scene(tracks, count, names=(), cuts=(), remark=""):
    """A frame every two seconds, which shows a table and whoever is there."""
    frames = []
    for time in range(1, 2 * count, 2):
        people = [
            Mention(
                names[at] if names else "person",
                remark=remark,
                kind="person",
                box=box_at(each.times, each.boxes, time),
                score=0.9,
                track=at,
            )
            for at, each in enumerate(tracks)
            if each.start <= time <= each.end
        ]
        graph, shot = SceneGraph((*people, Mention("table"))), sum(time > cut for cut in cuts)
        frames.append(Frame(time, time - 1, time + 1, "", graph=graph, shot=shot, detections=()))
    return frames


def merged(frames, tracks, threshold=0.7):
    texts = phrases(frame.graph for frame in frames)
    return consolidate_scenes(frames, dict(zip(texts, np.eye(99), strict=False)), threshold, tracks)


def individuals(tracks, count=10, threshold=0.7, **options):
    graph = merged(scene(tracks, count, **options), tracks, threshold)
    return [entity.tracks for entity in graph.entities if entity.kind == "person"]


def test_clothes_tell_apart_those_who_come_in_turn_and_know_one_who_comes_back():
    tracks = [crossing("red", 0), crossing("blue", 6), crossing("red", 12)]
    assert individuals(tracks) == [(0, 2), (1,)]
    assert individuals(tracks, names=["man", "man", "woman"]) == [(0,), (1,), (2,)]


def test_two_in_view_at_once_are_two_however_alike():
    assert individuals([crossing("red", 0), crossing("red", 3.5)]) == [(0,), (1,)]


def test_nearly_the_same_clothes_are_enough_after_a_cut_but_not_after_leaving():
    shades = (40, 40, 40), (30, 30, 30)
    assert individuals([crossing(shades[0], 0), crossing(shades[1], 6)]) == [(0,), (1,)]
    glimpses = [crossing(c, t, seen_to_pass=False) for c, t in zip(shades, (0, 6), strict=True)]
    assert individuals(glimpses, cuts=[6]) == [(0, 1)]


def test_one_track_is_one_entity_whatever_it_is_called_and_at_any_threshold():
    tracks = [track("red", (0, 0), (6, 0.9))]
    frames = scene(tracks, 3)
    for at, name in enumerate(["man", "woman", "woman"]):
        frames[at] = scene(tracks, 3, names=[name])[at]
    graph = merged(frames, tracks, threshold=1)
    assert [(e.name, e.merge_count) for e in graph.entities if e.kind] == [("woman", 2)]


def test_each_persons_shirt_is_their_own():
    tracks = [crossing("red", 0), crossing("blue", 6)]
    frames = [
        Frame(f.time, f.start, f.end, "", graph=SceneGraph(shown, (Relation(0, "wear", 1),)))
        for f in scene(tracks, 5)
        if (shown := (f.graph.mentions[0], Mention("shirt")))[0].kind
    ]
    assert [e.merge_count for e in merged(frames, tracks).entities if e.name == "shirt"] == [1, 1]


def test_things_of_one_kind_are_matched_by_their_places():
    def chairs(*lefts):
        boxes = [(left, 0.5, left + 0.2, 0.9) for left in lefts]
        return SceneGraph(tuple(Mention("chair", kind="chair", box=box) for box in boxes))

    frames = [
        Frame(0, 0, 1, "", graph=chairs(0.1, 0.6)),
        Frame(1, 1, 2, "", graph=chairs(0.6, 0.1)),
    ]
    assert [entity.mentions for entity in merged(frames, []).entities] == [
        ((0, 0), (1, 1)),
        ((0, 1), (1, 0)),
    ]


@given(
    st.lists(
        st.tuples(st.sampled_from(["red", "blue"]), st.integers(0, 16), st.integers(2, 8)),
        max_size=8,
    )
)
def test_a_track_has_one_entity_and_an_entitys_tracks_never_overlap(visits):
    tracks = [track(colour, (start, 0), (start + stay, 0.9)) for colour, start, stay in visits]
    found = individuals(tracks, count=13)
    assert sorted(number for own in found for number in own) == [*range(len(tracks))]
    for own in found:
        spans = sorted((tracks[number].start, tracks[number].end) for number in own)
        assert all(one[1] < other[0] for one, other in pairwise(spans))


def timeline(tracks, count, **options):
    frames = scene(tracks, count, **options)
    return find_events(frames, merged(frames, tracks), tracks)


def test_someone_too_slow_to_be_called_moving_still_enters_and_leaves():
    events = timeline([track("red", (3.5, 0), (60.5, 0.9))], 32)
    assert [event.predicate for event in events] == ["enter", "leave"]


def test_a_track_shows_entering_moving_stopping_and_leaving_and_the_empty_room_nothing():
    visit = track("red", (4.5, 0), (7.5, 0.5), (14, 0.5), (17.5, 0))
    events = timeline([visit], 12)
    assert [event.sentence for event in events] == [
        "A person enters from the left.",
        "A person moves to the right.",
        "A person stops.",
        "A person moves to the left.",
        "A person leaves at the left.",
    ]
    assert (events[0].start, events[-1].end) == (4.5, 17.5)
    assert (events[2].start, events[2].end) == pytest.approx((7.5, 14), abs=0.8)


def test_a_track_gives_the_borders_of_what_the_captions_state():
    events = timeline([track("red", (4.5, 0), (9.5, 0.9))], 8, remark="waving")
    assert [(e.start, e.end) for e in events if e.predicate == "wave"] == [(4.5, 9.5)]


@pytest.mark.parametrize(("caption", "count"), [("A table.", 1), ("A man is laying a table.", 0)])
def test_what_is_left_of_an_invented_action_is_no_event(caption, count):
    frames = [replace(frame, caption=caption) for frame in scene([], 2)]
    assert len(find_events(frames, merged(frames, []))) == count
    still = [replace(frame, still=True) for frame in frames]
    assert find_events(still, merged(still, [])) == ()


def test_under_a_moving_camera_no_motion_is_claimed():
    events = timeline([track("red", (0, 0), (6, 0.9), fixed_camera=False)], 3)
    assert [event.predicate for event in events] == ["appear"]
