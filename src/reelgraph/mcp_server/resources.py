"""What an assistant reads before it writes Cypher. Both are made from the one copy there is."""

import json
from importlib.resources import files
from types import NoneType
from typing import Annotated, Any, Literal, get_args, get_origin, get_type_hints

from reelgraph.graphstore.schema import RELATIONSHIPS, SEARCHED, Detections, Kind
from reelgraph.graphstore.values import Instant, ZonedTime

_SCHEMA = """\
# The graph

Begin a pattern with `(:Video)-[:CURRENT]->()`, or it also matches each video's older versions.
A mention is a thing as one frame shows it, and an entity is the mentions of one thing, merged.
Names and predicates are in lower case, and a predicate's verb is bare, such as `ride`. `kind` is
the detector's class, such as `person` for a man. Times are seconds. A box is
`[left, top, right, bottom]`, as shares of the picture, and `boxes` has four numbers for each time.

## Nodes

```
{nodes}
```

## Relationships

```
{relationships}
```
"""
_COOKBOOK = """\
# Cookbook

Give the tool `cypher` these parameters: `$name` is a video's name, `$thing` an entity's name such
as "man", and `$part` a box such as [0, 0, 0.5, 1].
"""
_PRIVATE = (*SEARCHED, Detections)
_TYPES = {str: "STRING", int: "INTEGER", float: "FLOAT", bool: "BOOLEAN", NoneType: "NULL"}


def schema() -> str:
    """The graph's nodes, relationships and properties."""
    public = [each for each in RELATIONSHIPS if each.end not in _PRIVATE]
    nodes = dict.fromkeys(kind for each in public for kind in (each.start, each.end))
    return _SCHEMA.format(
        nodes="\n".join(f"(:{kind.__name__}{_properties(kind)})" for kind in nodes),
        relationships="\n".join(
            f"(:{r.start.__name__})-[:{r.type}{_properties(r.properties)}]->(:{r.end.__name__})"
            for r in public
        ),
    )


def cookbook() -> str:
    """Cypher queries to start from."""
    recipes = json.loads((files("reelgraph") / "api" / "web" / "cookbook.json").read_bytes())
    return _COOKBOOK + "".join(
        f"\n## {each['title']}\n\n```cypher\n{each['query']}\n```\n" for each in recipes
    )


def _properties(kind: Kind) -> str:
    hints = get_type_hints(kind, include_extras=True)
    listed = ", ".join(f"{name}: {_type(hints[name])}" for name in kind.model_fields)
    return f" {{{listed}}}" if listed else ""


def _type(hint: Any) -> str:
    """A declared type as Cypher spells it."""
    origin, inner = get_origin(hint), get_args(hint)
    if hint in (Instant, ZonedTime):
        return "DATETIME"
    if origin is None:
        return _TYPES[hint]
    if origin is Annotated:
        return _type(inner[0])
    if origin is list:
        return f"LIST<{_type(inner[0])}>"
    return "|".join(map(json.dumps if origin is Literal else _type, inner))
