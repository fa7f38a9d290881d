"""Decides from the server's own plan whether a user's query only reads the graph.

A plan that cannot be read is refused, so a Neo4j release that words its plans in a new way can
make queries fail, but cannot make them unsafe.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any

from reelgraph.errors import QueryError

Plan = dict[str, Any]

_PROCEDURES = frozenset(
    {
        "db.labels",
        "db.relationshipTypes",
        "db.propertyKeys",
        "db.schema.visualization",
        "db.schema.nodeTypeProperties",
        "db.schema.relTypeProperties",
        "db.index.fulltext.queryNodes",
        "db.index.fulltext.queryRelationships",
        "db.index.vector.queryNodes",
        "db.index.vector.queryRelationships",
    }
)
_FUNCTION_FAMILIES = frozenset(
    {"date", "datetime", "localdatetime", "localtime", "time", "duration", "point", "vector"}
    | {"coll", "string", "uuid"}
)
_READING = re.compile(
    r"""
    \w*(Scan|Seek|Search|Lookup|Apply|Join|Expand|Repeat|ShortestPath|CountFromCountStore)\w*
    | (Triadic|Assert|RemoteBatchProperties)\w* | Argument(Tracker)? | Anti | CacheProperties
    | CartesianProduct | (Ordered|Eager)?(Distinct|Aggregation|Union) | Eager | Empty(Result|Row)
    | Error | (Exhaustive)?Limit | Filter | Input | NonFuseable | NullifyMetadata | Optional
    | (Partial)?(Sort|Top) | Top1WithTies | (Partitioned)?Unwind | PathPropagatingBFS
    | PreserveOrder | ProcedureCall | ProduceResults | ProjectEndpoints | Projection | Skip
    | Show(Indexes|Constraints)
    """,
    re.VERBOSE,
)
_LOADS, _ADMINISTERS = "loads a file or an address", "administers the server"
# The server counts all of these as reading.
_OPERATORS = {
    r"LoadCSV": _LOADS,
    r"Transaction(Apply|Foreach)": "starts transactions of its own",
    r"Terminate.*|Show(?!Indexes|Constraints).*": _ADMINISTERS,
}
_CLAUSES = {
    r"LOAD CSV (WITH HEADERS )?FROM ": _LOADS,
    r"\b(SHOW|TERMINATE) [A-Z]": _ADMINISTERS,
}
_QUOTED = re.compile(r'`[^`]*`|"(?:[^"\\]|\\.)*"', re.DOTALL)
_BUILT_IN_SERVER = "Neo4j/5.26."
_SAMPLES = {
    "LOAD CSV FROM 'file:///none' AS line RETURN line": _LOADS,
    "CALL db.info() YIELD name RETURN name": "calls the procedure db.info",
}
"""Subqueries whose faults a plan must show. They are planned, and never run."""


def check(query_type: str | None, plan: Plan | None) -> None:
    """Raise unless the answer to `EXPLAIN` shows a query that reads the graph and nothing else."""
    if query_type != "r" or plan is None:
        fault: str | None = "changes the graph or administers the server"
    else:
        fault = next(_faults(plan), None)
    if fault:
        raise QueryError(f"Refused: the query {fault}. Queries may only read the graph.")


def check_server(agent: str | None, explain: Callable[[str], Plan | None]) -> None:
    """Raise unless this release of Neo4j words its plans in a way that `check` can read."""
    if (agent or "").startswith(_BUILT_IN_SERVER):
        return
    for subquery, fault in _SAMPLES.items():
        plan = explain(f"RETURN CASE WHEN rand() < 2 THEN COLLECT {{ {subquery} }} END AS found")
        if fault not in _faults(plan or {}):
            raise QueryError(
                f"Refused: Reelgraph cannot read the plans of {agent}, so it cannot tell that a "
                "query only reads the graph. Upgrade Reelgraph, or use Neo4j's own client."
            )


def _faults(step: Plan) -> Iterator[str]:
    operator = str(step.get("operatorType", "")).partition("@")[0]
    details = step["args"].get("Details", "") if "args" in step else None
    yield from (fault for pattern, fault in _OPERATORS.items() if re.fullmatch(pattern, operator))
    if not (isinstance(details, str) and _READING.fullmatch(operator.partition("(")[0])):
        yield f"has a step in its plan that Reelgraph cannot read ({operator or 'unnamed'})"
        return

    # A subquery inside an expression has no operator. It shows only in the details, respelt by
    # the server. These searches include quoted text, so that no quoting can hide a clause.
    inner = details.partition("{")[2]
    yield from (fault for pattern, fault in _CLAUSES.items() if re.search(pattern, inner))
    calls = re.findall(r"ResolvedCall\(([^(]*)", details)  # as Neo4j 5 writes one
    calls += re.findall(r"\bCALL ([^\s(]+)\(", inner)
    # The server prints a procedure's variables unquoted, so beside one the quotes may not pair.
    code = details if calls else _QUOTED.sub("_", details)
    if operator == "ProcedureCall":
        calls.append(details.partition("(")[0])
    yield from (f"calls the procedure {name}" for name in calls if name not in _PROCEDURES)

    # Another server may have plug-ins, whose functions can run Cypher or open files.
    for name in re.findall(r"(?<![\w.])\w+(?:\.\w+)+(?=\()", code):
        if name not in calls and name.partition(".")[0].lower() not in _FUNCTION_FAMILIES:
            yield f"calls the plug-in function {name}"

    for child in step.get("children", ()):
        yield from _faults(child)
