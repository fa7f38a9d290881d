"""The nodes and relationships in a query's result, joined as the database has them."""

from collections.abc import Iterable, Mapping
from typing import Any

from neo4j.graph import Node, Path, Relationship

from reelgraph import results
from reelgraph.graphstore.database import Database

_NAMING = ("name", "sentence", "caption", "text")
_ENDS = f"""
UNWIND $ids AS id MATCH (n) WHERE elementId(n) = id
RETURN id, labels(n) AS labels, n {{.{", .".join(_NAMING)}, .merge_count}} AS properties
"""


class ResultGraph:
    def __init__(self) -> None:
        self._nodes: dict[str, results.Node] = {}
        self._links: dict[str, results.Link] = {}

    def add(self, value: Any) -> None:
        """All that is in one of the driver's values, however deep."""
        if isinstance(value, Node):
            self._nodes[value.element_id] = _node(value.element_id, value.labels, dict(value))
        elif isinstance(value, Relationship):
            start, end = (node.element_id for node in value.nodes if node is not None)
            name = str(value.get("predicate") or value.type)
            self._links[value.element_id] = results.Link(start=start, name=name, end=end)
        elif isinstance(value, Path):
            self.add([*value.nodes, *value.relationships])
        elif isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                self.add(item)

    def completed(self, database: Database) -> tuple[list[results.Node], list[results.Link]]:
        """A relationship comes with only the ids of its ends, so the ends are looked up.

        One whose end was deleted meanwhile is left out.
        """
        links, nodes = self._links.values(), dict(self._nodes)
        if ids := [end for link in links for end in (link.start, link.end) if end not in nodes]:
            for row in database.read(_ENDS, ids=[*dict.fromkeys(ids)]):
                nodes[row["id"]] = _node(row["id"], row["labels"], row["properties"])
        return [*nodes.values()], [each for each in links if {each.start, each.end} <= nodes.keys()]


def _node(own_id: str, labels: Iterable[str], properties: Mapping[str, Any]) -> results.Node:
    name = next(filter(None, map(properties.get, _NAMING)), min(labels, default="node"))
    merges = properties.get("merge_count")
    return results.Node(id=own_id, name=str(name), merge_count=merges if type(merges) is int else 0)
