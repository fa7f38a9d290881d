"""A version's subgraph as rows, into the database and out of it, by Cypher made from the schema.

Rows are filed under their relationship's name. Each has the id of its `start`, and then either
the properties of the `node` that the start owns, or the id of the `end` and those of the `edge`.
"""

from collections.abc import Mapping

from neo4j import ManagedTransaction

from reelgraph.graphstore import schema
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.schema import Kind, Relationship

SubgraphRows = Mapping[str, list[Row]]

_ROWS_AT_ONCE = 500


def write(tx: ManagedTransaction, rows: SubgraphRows) -> None:
    if unknown := rows.keys() - schema.IN_VERSION:
        raise KeyError(f"The schema does not declare {sorted(unknown)}.")
    for name, relationship in schema.IN_VERSION.items():
        own, vectors = rows.get(name, []), schema.vectors(relationship.end) * relationship.owns
        for start in range(0, len(own), _ROWS_AT_ONCE):
            some = [_vectors_apart(row, vectors) for row in own[start : start + _ROWS_AT_ONCE]]
            tx.run(_writing(relationship), rows=some).consume()


def read(tx: ManagedTransaction, version: str) -> SubgraphRows:
    """Only what is declared, and so nothing that a user's own client has added."""
    return {
        name: [*map(dict, tx.run(_reading(relationship), version=version))]
        for name, relationship in schema.IN_VERSION.items()
    }


def deleting(variable: str, kind: Kind) -> str:
    """The Cypher that deletes the node in a variable, with all that belongs to it."""
    calls = [
        f"CALL ({variable}) {{ MATCH ({variable}){schema.path(kind, part)}(part) "
        "DETACH DELETE part }"
        for part in schema.parts(kind)
    ]
    return "\n".join([*calls, f"DETACH DELETE {variable}"])


def _writing(each: Relationship) -> str:
    start = f"UNWIND $rows AS row MATCH (start:{each.start.__name__} {{id: row.start}})"
    if not each.owns:
        return f"""{start} MATCH (end:{each.end.__name__} {{id: row.end}})
        CREATE (start)-[edge:{each.type}]->(end) SET edge = row.edge"""
    node = f"{start} CREATE (start)-[:{each.type}]->(node:{each.end.__name__}) SET node = row.node"
    if not schema.vectors(each.end):
        return node
    # Set as any other property, a vector would take twice the space.
    return f"""{node} WITH node, row UNWIND keys(row.vectors) AS name
    CALL db.create.setNodeVectorProperty(node, name, row.vectors[name])"""


def _vectors_apart(row: Row, vectors: list[str]) -> Row:
    if not vectors:
        return row
    node = dict(row["node"])
    return row | {"vectors": {key: node.pop(key) for key in vectors if key in node}, "node": node}


def _reading(each: Relationship) -> str:
    """Row by row, since a long video's vectors would not fit the server's memory as one value."""
    start = "(start:Version {id: $version})"
    if each.start is not schema.Version:
        start = f"(:Version {{id: $version}}){schema.path(schema.Version, each.start)}(start)"
    found = f"MATCH {start}-[edge:{each.type}]->(end:{each.end.__name__})"
    if each.owns:
        return f"{found} RETURN start.id AS start, {schema.projection('end', each.end)} AS node"
    edge = schema.projection("edge", each.properties) if each.properties.model_fields else "{}"
    return f"{found} RETURN start.id AS start, end.id AS end, {edge} AS edge"
