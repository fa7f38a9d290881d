"""Frames from a few letters."""

from reelgraph.scene.graph import Frame
from reelgraph.scene.text.factual import read_factual
from reelgraph.scene.text.grounding import ground

GRAPHS = {
    "r": ground("a man in a hat riding a horse", read_factual("(man) (hat) (horse)").graph),
    "w": ground("a man waving", read_factual("(man)").graph),
    "t": ground("a tree", read_factual("(tree)").graph),
}


def lettered(letters, seconds=1):
    """A frame for each letter. A bar is a cut."""
    shown = [(shot, key) for shot, keys in enumerate(letters.split("|")) for key in keys]
    return [
        Frame((t + 0.5) * seconds, t * seconds, (t + 1) * seconds, "", None, GRAPHS[key], shot=shot)
        for t, (shot, key) in enumerate(shown)
    ]
