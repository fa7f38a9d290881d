"""Writes and reads of graphs that are spelt out here, with no model between."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from reelgraph import DatabaseError
from reelgraph.graphstore import captions, reads, search_keys, writes
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.search_scope import Scope
from reelgraph.ingest.objects.detection import MOST_DETECTIONS
from reelgraph.results import silent
from reelgraph.scene.boxes import Detection
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.fusion import Fusion, Pixels
from reelgraph.scene.graph import Frame, SceneGraph, Track
from reelgraph.scene.scenes import consolidate_scenes
from reelgraph.scene.text.factual import read_factual
from reelgraph.scene.widths import APPEARANCE_WIDTH, fitted
from reelgraph.settings import MAX_FRAMES, Settings
from training.subgraphs import top_subgraph

VIDEO = writes.NewVideo("abc", "v", 4.0)
GRAPHS = [
    read_factual(text).graph
    for text in (
        "(bird) (man, ride, horse) (horse, is, brown)",
        "(man, ride, horse) (horse, on, beach) (horse, is, tall) (horse, is, brown)",
        "(man, wear, hat) (dog, near, tree)",
        "(man, hold, rope) (man, on, beach) (man, near, man:1)",
    )
]
VECTORS = dict(zip(phrases(GRAPHS), np.eye(99), strict=False))
FRAMES = [Frame(t, t, t + 1, f"frame {t}", None, graph) for t, graph in enumerate(GRAPHS)]
VERSION = writes.NewVersion(FRAMES, consolidate_scenes(FRAMES, VECTORS, 0.75), {"n": 0})


def test_frame_graphs_and_the_merge_tree_come_back_as_stored(database, home):
    assert writes.store_version(database, VIDEO, VERSION) == (1, True)
    for stored, given in zip(reads.frames(database, "abc-v1"), FRAMES, strict=True):
        assert (stored.caption, stored.graph.mentions) == (given.caption, given.graph.mentions)
        assert set(stored.graph.relations) == set(given.graph.relations)
    edges = [frame for audit in reads.audit(database, "abc-v1", home) for frame in audit.frames]
    assert {(e.step, e.similarity, e.mention_id, e.joined) for e in edges if e.step} == {
        (m.step, m.similarity, *(f"abc-v1-f{f}-m{p}" for f, p in (m.mention, m.joined)))
        for m in VERSION.graph.merges
    }


def test_a_write_that_fails_midway_stores_nothing(database):
    database.write("CREATE (:Entity {id: 'abc-v1-e2'})")
    with pytest.raises(DatabaseError, match="already exists"):
        writes.store_version(database, VIDEO, VERSION)
    left = database.write("MATCH (n) WHERE NOT n:Reelgraph DELETE n RETURN count(*) AS nodes")
    assert left == [{"nodes": 1}]


def test_a_version_at_the_limits_on_frames_and_detections_is_stored_and_removed(database):
    """In one transaction, within the built-in server's memory."""
    people, looks = MOST_DETECTIONS // MAX_FRAMES, (0.089,) * APPEARANCE_WIDTH
    frames, tracks = [], []
    for t in range(MAX_FRAMES):
        boxes = [(n / people, 0.2, (n + 1) / people, 0.8) for n in range(people)]
        if t % 3 == 0:
            tracks += [Track("person", (t, t + 1, t + 2), (box,) * 3, looks) for box in boxes]
        found = [
            Detection("person", 0.99, b, len(tracks) - people + n) for n, b in enumerate(boxes)
        ]
        graph = Fusion({"person"}).fuse(SceneGraph(), found, Pixels())
        frames.append(Frame(t, t, t + 1, "", None, graph, scene=t // 3, detections=tuple(found)))
    graph = consolidate_scenes(frames, {"person": np.ones(1)}, 0.7, tracks)
    version = writes.NewVersion(
        frames,
        graph,
        {"image_encoder": "any", "search_encoder": "any"},
        events=find_events(frames, graph, tracks),
        tracks=tracks,
        pictures=[[768**-0.5] * 768] * len(frames),
        meanings={"": [384**-0.5] * 384},
        hubness=[0.0] * len(frames),
    )
    writes.store_version(database, VIDEO, version)
    assert database.read("MATCH (m:Mention) RETURN count(m) AS n") == [{"n": MOST_DETECTIONS}]
    assert len(captions.top_subgraph(database, "abc-v1", 1).frames) == MAX_FRAMES
    writes.remove_video(database, "abc")


@pytest.mark.parametrize("width", [512, 1024])
def test_another_models_vectors_are_found_at_their_own_width_and_at_format_1s(database, width):
    pictures = np.random.default_rng(0).normal(size=(4, width)) / width**0.5
    for name, stored in {"own": width, "old": 768}.items():
        version = replace(
            VERSION,
            settings={"image_encoder": "other"},
            pictures=[fitted(picture, stored) for picture in pictures],
            hubness=[0.0] * 4,
        )
        writes.store_version(database, replace(VIDEO, id=name), version)
    assert {*map(len, search_keys.pictures(database, "own-v1"))} == {width}
    probe = search_keys.Probe({"other": pictures[2].tolist()})
    best = search_keys.candidates(database, probe, 1, Scope())
    assert best == {("own-v1", 2), ("old-v1", 2)}
    assert search_keys.candidates(database, probe, 1, Scope(["old-v1"], one_video=True)) == {
        ("old-v1", 2)
    }
    cosines = [each.picture for each in search_keys.candidate_frames(database, probe, best)]
    assert cosines == pytest.approx([1, 1], abs=1e-4)
    foreign = search_keys.Probe({"a third": pictures[2].tolist()})
    assert search_keys.candidates(database, foreign, 1, Scope()) == set()
    assert {each.picture for each in search_keys.candidate_frames(database, foreign, best)} == {
        None
    }


def test_racing_writers_store_each_recipe_once(database):
    def store(at):
        return writes.store_version(database, VIDEO, replace(VERSION, settings={"n": at % 2}))

    with ThreadPoolExecutor(6) as pool:
        outcomes = list(pool.map(store, range(6)))
    assert sorted(number for number, new in outcomes if new) == [1, 2]


def test_racing_migrations_all_succeed(database):
    def open_anew(_):
        with closing(Database(Settings.load(), silent)) as own:
            return own.open()

    indexes = "SHOW INDEXES YIELD name, type WHERE type IN ['VECTOR', 'FULLTEXT'] RETURN name"
    before = database.read(indexes)
    for _ in range(3):
        for index in before:
            database.write(f"DROP INDEX {index['name']}")
        database.write("MATCH (r:Reelgraph) SET r.format = 0, r.migrations = []")
        with ThreadPoolExecutor(4) as pool:
            assert {*pool.map(open_anew, range(4))} == {database.open()}
        assert database.read(indexes) == before


def test_top_k_is_the_most_merged_entities_with_their_best_relations(database):
    writes.store_version(database, VIDEO, VERSION)
    subgraph = captions.top_subgraph(database, "abc-v1", 1)
    assert [(node.name, node.support) for node in subgraph.entities] == [
        ("man", 4),
        ("horse", 2),
        ("beach", 2),
        ("hat", 1),
    ]
    assert [sighting.entities for sighting in subgraph.frames] == [
        (0, 1),
        (0, 1, 2),
        (0, 3),
        (0, 2),
    ]
    assert len(captions.top_subgraph(database, "abc-v1", None).entities) == 9


@pytest.mark.parametrize("k", [1, 2, 4, 100])
def test_training_selects_what_cypher_does(database, k):
    writes.store_version(database, VIDEO, VERSION)
    stored = captions.top_subgraph(database, "abc-v1", k)
    trained = top_subgraph(GRAPHS, VERSION.graph, k)
    assert stored.frames == trained.frames
    assert stored.entities == tuple(replace(n, id=f"abc-v1-e{n.id}") for n in trained.entities)
