from dataclasses import replace

import numpy as np

from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from tests.scene.frames import lettered


def spans(letters, blank_before=None):
    frames = lettered(letters)
    if blank_before:
        frames[blank_before] = replace(frames[blank_before], start=blank_before + 0.4)
    graphs = [frame.graph for frame in frames]
    graph = consolidate(graphs, dict(zip(phrases(graphs), np.eye(99), strict=False)), 0.7)
    return [(e.predicate, e.start, e.end, e.continues) for e in find_events(frames, graph)]


def test_a_short_lapse_is_bridged_and_a_long_one_is_not():
    assert spans("rrwr") == [("ride", 0, 4, None), ("wave", 2, 3, 0)]
    assert spans("rrwwwr") == [("ride", 0, 2, None), ("wave", 2, 5, 0), ("ride", 5, 6, 1)]


def test_an_event_ends_when_its_subject_leaves():
    assert spans("rrtr") == [("ride", 0, 2, None), ("appear", 2, 3, None), ("ride", 3, 4, 0)]


def test_no_event_crosses_a_cut_or_a_blank_stretch():
    assert spans("rr|rr") == [("ride", 0, 2, None), ("ride", 2, 4, 0)]
    assert spans("rr", blank_before=1) == [("ride", 0, 1, None), ("ride", 1.4, 2, 0)]
