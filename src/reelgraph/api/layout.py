"""Where the boxes and the lines of a drawing go. Graphviz decides, and is given only numbers."""

import threading
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

Pair = tuple[float, float]

_POINTS_PER_INCH = 72
_GRAPH = {
    "overlap": "vpsc",  # moves boxes apart as little as it can
    "sep": "+7",
    "splines": "true",  # lines go around boxes
    "esep": "+3",
    "pack": "12",
}
_LINE_INCHES = 0.9
_one_at_a_time = threading.Lock()
"""Graphviz keeps its state in global variables."""


@dataclass(frozen=True)
class Layout:
    centres: list[Pair]
    lines: list[list[Pair]]
    """Each is a start, and then three points for each of its cubic Bézier curves."""


def lay_out(sizes: Sequence[Pair], lines: Sequence[tuple[int, int]]) -> Layout:
    """Boxes of these sizes, none on another. A line joins two of them, by their places."""
    from pygraphviz import AGraph

    with _one_at_a_time, closing(AGraph(directed=True, strict=False, **_GRAPH)) as graph:
        graph.node_attr.update(shape="box", fixedsize="true", label="")
        graph.edge_attr.update(arrowhead="none", len=_LINE_INCHES)
        for at, (width, height) in enumerate(sizes):
            graph.add_node(at, width=width / _POINTS_PER_INCH, height=height / _POINTS_PER_INCH)
        for at, ends in enumerate(lines):
            graph.add_edge(*ends, key=at)
        graph.layout("neato")
        return Layout(
            [_points(graph.get_node(at).attr["pos"])[0] for at in range(len(sizes))],
            [_points(graph.get_edge(*ends, key=at).attr["pos"]) for at, ends in enumerate(lines)],
        )


def _points(text: str) -> list[Pair]:
    """Graphviz's y runs upwards."""
    return [(float(x), -float(y)) for x, y in (each.split(",") for each in text.split())]
