import csv
import io

import pytest

from reelgraph import Library, QueryError
from reelgraph.graphstore import guard


def hidden(subquery):
    """Inside a CASE, a subquery gets no operator of its own in the plan."""
    return f"RETURN CASE WHEN rand() < 2 THEN COLLECT {{ {subquery} }} END AS found"


REFUSED = [
    "CREATE (:Stray)",
    "MATCH (n) DETACH DELETE n",
    "MATCH (n) CALL (n) { SET n.format = 9 } RETURN n",
    "CREATE INDEX FOR (n:Stray) ON (n.x)",
    "CALL db.createLabel('Stray')",
    "CALL dbms.listConfig()",
    "CALL db.awaitIndexes()",
    "SHOW USERS",
    "SHOW SETTINGS",
    "SHOW TRANSACTIONS",
    "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
    "UNWIND [1] AS x CALL (x) { RETURN 1 AS y } IN TRANSACTIONS RETURN y",
    "LOAD CSV FROM $url AS line RETURN line",
    hidden("load  csv with headers from $url AS line RETURN line"),
    hidden('WITH 1 AS `"` LOAD /* */ CSV FROM $url AS line RETURN line'),
    hidden("CALL db.info() YIELD name RETURN name"),
]


@pytest.mark.parametrize("query", REFUSED)
def test_anything_but_reading_the_graph_is_refused(library, server, query):
    with pytest.raises(QueryError, match="Refused"):
        library.cypher(query, {"url": server.url})
    assert server.requests == []


def test_a_plug_ins_function_is_refused():
    plan = {"operatorType": "Projection@neo4j", "args": {"Details": "apoc.cypher.run($q) AS x"}}
    with pytest.raises(QueryError, match=r"plug-in function apoc\.cypher\.run"):
        guard.check("r", plan)


@pytest.mark.parametrize(
    "step",
    [
        {},
        {"operatorType": "Projection@neo4j"},
        {"operatorType": "Projection@neo4j", "args": {"Details": {"text": "x"}}},
        {"operatorType": "FetchAddress@neo4j", "args": {}},
    ],
)
def test_a_plan_that_cannot_be_read_is_refused(step):
    with pytest.raises(QueryError, match="cannot read"):
        guard.check("r", {"operatorType": "ProduceResults@neo4j", "args": {}, "children": [step]})


def test_a_server_whose_plans_hide_subqueries_is_not_trusted():
    plan = {"operatorType": "Projection@neo4j", "args": {"Details": "subquery_0 AS found"}}
    with pytest.raises(QueryError, match=r"cannot read the plans of Neo4j/2030\.01"):
        guard.check_server("Neo4j/2030.01.0", lambda _: plan)


@pytest.mark.parametrize(
    "query",
    [
        "MATCH p = shortestPath((a:Entity)-[*]-(b:Frame)) RETURN p",
        "MATCH p = SHORTEST 2 (:Video)(()-->()){1,3}(:Entity) RETURN p",
        "MATCH (a:Video) OPTIONAL MATCH (a)-[*1..2]->(b) WHERE NOT (b)--() RETURN DISTINCT b",
        "MATCH (e:Entity) WHERE e.name STARTS WITH 'm' OR e.id IN ['a'] RETURN e ORDER BY e.id",
        "MATCH (a)-->(b)-->(c) WHERE NOT (a)-->(c) RETURN a, count(*) SKIP 1 LIMIT 2",
        "MATCH ()-[r:RELATES]->() RETURN count(r) AS n UNION RETURN 1 AS n",
        "MATCH (a:Entity), (b:Mention) WHERE a.id = b.id RETURN [(a)-->(m) | m], {a: 'CALL x'}",
        "MATCH (n) WHERE elementId(n) = '' CALL (n) { MATCH (n)--(m) RETURN m } FINISH",
        "SHOW INDEXES",
    ],
)
def test_every_way_of_reading_is_allowed(library, query):
    assert not library.cypher(query).truncated


@pytest.mark.parametrize(
    ("query", "value"),
    [
        (
            "RETURN 'delete; LOAD CSV FROM x; CALL dbms.x()'",
            "delete; LOAD CSV FROM x; CALL dbms.x()",
        ),
        ("// CREATE\nRETURN $text;", "'}) DELETE n //"),
        ("CALL db.labels() YIELD label RETURN 'Reelgraph' IN collect(label)", True),
        (hidden("CALL db.labels() YIELD label WHERE label = 'x' RETURN label"), []),
        ("RETURN date.truncate('month', date('2020-02-09'))", "2020-02-01"),
        ("RETURN [duration('PT90S'), 0.0 / 0.0, {a: null}]", ["PT1M30S", "nan", {"a": None}]),
        ("RETURN point({x: 1, y: 2})", {"srid": 7203, "x": 1, "y": 2}),
    ],
)
def test_reading_gives_plain_values(library, query, value):
    (row,) = library.cypher(query, {"text": "'}) DELETE n //"})
    assert list(row.values()) == [value]


def test_a_path_is_its_nodes_and_relationships(library, import_captions):
    import_captions("v", "a man riding a horse")
    (row,) = library.cypher("MATCH p = (:Entity)-[:RELATES]->() RETURN p")
    man, rides, horse = row["p"]
    assert (man["_labels"], man["name"], horse["name"]) == (["Entity"], "man", "horse")
    assert rides == {"_type": "RELATES", "predicate": "ride", "support": 1, "_start": man["id"]}


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("RETURN nothing", r"not defined \(line 1, column 8\)"),
        ("RETURN $absent", "absent"),
        ("RETURN 1; RETURN 2", "one statement"),
        ("PROFILE RETURN 1", "PROFILE is not supported"),
        (" ", "empty"),
        pytest.param("RETURN 1" + " " * 100_000, "over 100,000 characters", id="long"),
    ],
)
def test_a_faulty_query_says_why(library, query, cause):
    with pytest.raises(QueryError, match=cause):
        library.cypher(query)


@pytest.mark.usefixtures("database")
def test_limits_on_rows_and_time():
    with Library(query_rows=3, query_timeout=6) as library:
        assert not library.cypher("UNWIND range(1, 3) AS n RETURN n").truncated
        rows = library.cypher("UNWIND range(1, 2000000000) AS n RETURN n")
        assert (rows, rows.truncated) == ([{"n": 1}, {"n": 2}, {"n": 3}], True)
        with pytest.raises(QueryError, match="past the limit of 6 s"):
            library.cypher("UNWIND range(1, 99999999) AS a UNWIND range(1, a) AS b RETURN count(*)")


def test_csv_cells_stay_text(library):
    texts = ["=1+1", " @sum", "-x", "a;+b", 'say "é",\nok']
    rows = library.cypher(
        "UNWIND $all AS t RETURN t AS `=t`, -1 AS n, null AS z, [t] AS l", {"all": texts}
    )
    header, *lines = csv.reader(io.StringIO(rows.csv()))
    assert header == ["'=t", "n", "z", "l"]
    assert [line[0] for line in lines] == ["'=1+1", "' @sum", "'-x", "a;'+b", texts[4]]
    assert lines[0][1:] == ["-1", "", '["=1+1"]']
