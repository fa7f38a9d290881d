from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest

from reelgraph.scene import consolidation
from reelgraph.scene.chapters import with_chapters
from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases, unit
from reelgraph.scene.scenes import consolidate_scenes, with_scenes
from tests.scene.frames import GRAPHS, lettered

VECTORS = dict(zip(phrases(GRAPHS.values()), np.eye(99), strict=False))


def looks(*places):
    """Pictures of two places have the cosine 0.65."""
    return unit(np.eye(9)[list(places)] * 0.35**0.5 + np.eye(9)[8] * 0.65**0.5)


def men(frames, pictures):
    graph = consolidate_scenes(with_scenes(frames, pictures), VECTORS, 0.7)
    return [[key.frame for key in e.mentions] for e in graph.entities if e.name == "man"]


def test_men_in_two_places_are_two_and_one_who_returns_is_one():
    assert men(lettered("ww|ww|w"), looks(0, 0, 1, 1, 0)) == [[0, 1, 4], [2, 3]]
    assert men(lettered("wttttw"), looks(*[0] * 6)) == [[0, 5]]


def test_with_no_pictures_each_shot_is_a_scene():
    assert men(lettered("ww|w"), None) == [[0, 1], [2]]


def test_a_dissolve_to_another_place_is_a_cut():
    frames = with_scenes(lettered("wwww"), np.eye(2)[[0, 0, 1, 1]])
    assert [(frame.shot, frame.scene) for frame in frames] == [(0, 0), (0, 0), (1, 1), (1, 1)]


def test_a_likeness_that_joins_near_shots_does_not_join_far_ones():
    pictures = np.array([[1, 0], [0.8, 0.6]])
    near, far = lettered("w|w")
    assert men([near, far], pictures) == [[0, 1]]
    assert men([near, replace(far, start=600, time=600, end=601)], pictures) == [[0], [1]]


def test_a_film_with_one_look_throughout_is_not_one_scene():
    places = [0, 1, 0, 2, 3, 4, 5, 6]
    graded = unit(np.eye(9)[places] * 0.22**0.5 + np.eye(9)[8] * 0.78**0.5)
    frames = with_scenes(lettered("|".join("w" * len(places)), 10), graded)
    assert [frame.scene for frame in frames] == places


def test_the_men_of_two_scenes_are_namesakes():
    graph = consolidate_scenes(with_scenes(lettered("r|t|w"), None), VECTORS, 0.7)
    assert [(e.name, e.namesake) for e in graph.entities] == [
        ("man", 0), ("hat", 1), ("horse", 2), ("tree", 3), ("man", 0),
    ]  # fmt: skip


@pytest.mark.parametrize("count", [1, 4, 12, consolidation.ALL_PAIRS])
def test_a_short_scene_merges_just_as_the_papers_one_queue_does(count, monkeypatch):
    frames = lettered("".join(np.random.default_rng(count).choice([*GRAPHS], count)))
    found = consolidate_scenes(frames, VECTORS, 0.7)
    monkeypatch.setattr(consolidation, "ALL_PAIRS", 10**6)
    papers = consolidate([frame.graph for frame in frames], VECTORS, 0.7)
    assert (found.merges, found.relations) == (papers.merges, papers.relations)
    assert tuple(replace(e, weight=0, namesake=0) for e in found.entities) == papers.entities


def test_a_long_scene_still_becomes_one_graph():
    graph = consolidate_scenes(lettered("rwt" * 100), VECTORS, 0.7)
    counts = {entity.name: len(entity.mentions) for entity in graph.entities}
    assert counts == {"man": 200, "hat": 100, "horse": 100, "tree": 100}
    assert len(graph.merges) == 500 - 4


def chapter_starts(letters, seconds):
    frames = with_chapters(with_scenes(lettered(letters, seconds), None), None)
    return [next(own).start for _, own in groupby(frames, lambda frame: frame.chapter)]


def test_chapters_begin_with_scenes_and_none_is_a_moment_long():
    assert chapter_starts("rr|tt", 5) == [0]
    assert chapter_starts("rrrrrr|t|wwwwww|tttt", 5) in ([0, 30, 65], [0, 35, 65])


def test_a_long_scene_is_divided_where_its_words_change():
    assert chapter_starts("r" * 9 + "t" * 11, 5) == [0, 45]
