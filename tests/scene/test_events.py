from dataclasses import replace

import numpy as np

from reelgraph.scene.consolidation import consolidate
from reelgraph.scene.embedding import phrases
from reelgraph.scene.events import find_events
from reelgraph.scene.factual import read_factual
from reelgraph.scene.graph import Frame
from reelgraph.scene.grounding import ground

GRAPHS = {
    "r": ground("a man in a hat riding a horse", read_factual("(man) (hat) (horse)").graph),
    "w": ground("a man waving", read_factual("(man)").graph),
    "t": ground("a tree", read_factual("(tree)").graph),
}


def spans(letters, pictures=None, blank_before=None):
    """A frame for each letter, a second long."""
    frames = [Frame(t + 0.5, t, t + 1, "", None, GRAPHS[key]) for t, key in enumerate(letters)]
    if blank_before:
        frames[blank_before] = replace(frames[blank_before], start=blank_before + 0.4)
    graphs = [frame.graph for frame in frames]
    graph = consolidate(graphs, dict(zip(phrases(graphs), np.eye(99), strict=False)), 0.7)
    return [
        (e.predicate, e.start, e.end, e.continues) for e in find_events(frames, graph, pictures)
    ]


def test_a_short_lapse_is_bridged_and_a_long_one_is_not():
    assert spans("rrwr") == [("ride", 0, 4, None), ("wave", 2, 3, 0)]
    assert spans("rrtttr") == [("ride", 0, 2, None), ("appear", 2, 5, None), ("ride", 5, 6, 0)]


def test_no_event_crosses_a_cut_or_a_blank_stretch():
    assert spans("rrrr", np.eye(2)[[0, 0, 1, 1]]) == [("ride", 0, 2, None), ("ride", 2, 4, None)]
    assert spans("rr", blank_before=1) == [("ride", 0, 1, None), ("ride", 1.4, 2, None)]
