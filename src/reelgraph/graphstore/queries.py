"""Running users' Cypher: judged first, then read under limits, and always rolled back."""

import json
import math
import re
import threading
from collections.abc import Mapping
from concurrent.futures import Future, wait
from typing import Any

import neo4j
from neo4j.exceptions import AuthError, Neo4jError
from neo4j.graph import Node, Path, Relationship
from neo4j.spatial import Point

from reelgraph.errors import QueryError
from reelgraph.graphstore import guard
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.result_graph import ResultGraph
from reelgraph.results import Rows
from reelgraph.settings import MAX_QUERY_CHARACTERS, MAX_RESULT_CHARACTERS, Settings

_EXPLAIN = "EXPLAIN\n"
"""On a line of its own, so that the columns in the server's errors are the user's."""
_ROWS_AT_ONCE = 100
"""The server sends a whole batch, however early a result is cut."""


def run_query(
    database: Database,
    query: str,
    parameters: Mapping[str, Any],
    settings: Settings,
    with_graph: bool = False,
) -> Rows:
    if not query.strip():
        raise QueryError("The query is empty.")
    if len(query) > MAX_QUERY_CHARACTERS:
        raise QueryError(
            f"The query is over {MAX_QUERY_CHARACTERS:,} characters. Put long values in parameters."
        )
    database.open()  # starting the server is no part of the query's time
    # Neo4j cannot stop inside an expression, so the caller does not wait for it to.
    answer: Future[Rows] = Future()

    def run() -> None:
        try:
            graph = ResultGraph() if with_graph else None
            rows = _judged_and_read(database, query, parameters, settings, graph)
            if graph:
                rows.nodes, rows.links = graph.completed(database)
            answer.set_result(rows)
        except Exception as error:
            answer.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # a pool's would hold up the program's exit
    if not wait([answer], settings.query_timeout).done:
        raise QueryError(_too_slow(settings))
    return answer.result()


def _judged_and_read(
    database: Database,
    query: str,
    parameters: Mapping[str, Any],
    settings: Settings,
    graph: ResultGraph | None,
) -> Rows:
    # An explicit transaction, which the driver does not retry: a query that exhausts the heap
    # fails as a transient error.
    with database.session(
        default_access_mode=neo4j.READ_ACCESS, fetch_size=_ROWS_AT_ONCE
    ) as session:
        transaction = session.begin_transaction(timeout=settings.query_timeout)
        try:
            summary = transaction.run(_EXPLAIN + query, dict(parameters)).consume()
            guard.check(summary.query_type, summary.plan)
            guard.check_server(
                summary.server.agent, lambda own: transaction.run(_EXPLAIN + own).consume().plan
            )
            return _limited(transaction.run(query, dict(parameters)), settings.query_rows, graph)
        except AuthError:
            raise
        except Neo4jError as error:
            raise QueryError(_message(error, settings)) from error
        except (OverflowError, RecursionError, TypeError, ValueError) as error:
            raise QueryError(f"The query or a parameter cannot be sent: {error}.") from error
        finally:
            transaction.close()


def _limited(result: neo4j.Result, most: int, graph: ResultGraph | None) -> Rows:
    rows, size = Rows([], list(result.keys()), truncated=False), 0
    for record in result:
        row = _plain(dict(record))
        size += len(json.dumps(row, ensure_ascii=False))
        if len(rows) == most or size > MAX_RESULT_CHARACTERS:
            rows.truncated = True
            break
        rows.append(row)
        if graph:
            graph.add(record.values())
    return rows


def _too_slow(settings: Settings) -> str:
    return (
        f"The query ran past the limit of {settings.query_timeout:g} s. "
        "Narrow it, or raise query_timeout."
    )


def _message(error: Neo4jError, settings: Settings) -> str:
    message = error.message or ""
    if "TransactionTimedOut" in (error.code or ""):
        return _too_slow(settings)
    if "conflicting values for execution mode" in message:
        return "PROFILE is not supported. Run the query without it."
    if "exactly one statement" in message:
        return "Run one statement at a time. This query has several, with semicolons between them."
    # A fault of the whole query is placed at the EXPLAIN, which the user did not write.
    message = re.sub(r"\s*\(line 1, column \d+ \(offset: \d+\)\)\s*\"EXPLAIN\"[\s^]*$", "", message)
    return "The query failed: " + re.sub(
        r"\(line (\d+), column (\d+) \(offset: \d+\)\)",
        lambda place: f"(line {int(place[1]) - 1}, column {place[2]})",
        message,
    )


def _plain(value: Any) -> Any:
    """A value of the driver's as JSON. A node or a relationship is its properties."""
    if isinstance(value, Path):
        steps: list[Any] = [value.start_node]
        for relationship, node in zip(value.relationships, value.nodes[1:], strict=True):
            # A path may run against its arrows.
            start = relationship.start_node and relationship.start_node.get("id")
            steps += [_plain(relationship) | {"_start": start}, node]
        return _plain(steps)
    if isinstance(value, Node):
        return {"_labels": sorted(value.labels), **_plain(dict(value))}
    if isinstance(value, Relationship):
        return {"_type": value.type, **_plain(dict(value))}
    if isinstance(value, Point):
        return {"srid": value.srid, **_plain(dict(zip("xyz", value, strict=False)))}
    if hasattr(value, "iso_format"):
        return value.iso_format()
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | bytes):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value
