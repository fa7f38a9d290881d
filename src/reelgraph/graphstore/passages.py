"""Reading a version's passages, and finding passages through their indexes.

As with frames, a passage's vector and indexed terms are on a node of their own, which carries the
label `SearchedPassage` only while its version is current.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from itertools import pairwise

from reelgraph import results
from reelgraph.graphstore import locks, schema
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.schema import projection
from reelgraph.graphstore.search_scope import Scope, chosen
from reelgraph.graphstore.tracks import boxes_in
from reelgraph.scene.passages import SOURCES, Passage

_MOST_TERMS = 100
_SHORTEST_MISSPELT = 6


def _shown(variable: str) -> str:
    return projection(variable, schema.Passage, results.Passage)


_PASSAGES = f"""
MATCH (:Version {{id: $version}})-[:HAS_PASSAGE]->(p) WHERE p.source IN $sources
RETURN {_shown("p")} AS passage ORDER BY p.position
"""
_ANY = "MATCH (:Version {id: $version})-[:HAS_PASSAGE]->() RETURN 1 LIMIT 1"
_ANY_CURRENT = "MATCH (:SearchedPassage) RETURN 1 LIMIT 1"
_MEANINGS = """
MATCH (:Version {id: $version})-[:HAS_PASSAGE]->(p)-[:FOUND_BY]->(key {encoder: $encoder})
WHERE p.source IN $sources RETURN p.text AS text, key.meaning AS meaning
"""
_WANTED = """
($within IS NULL OR node.version IN $within)
AND EXISTS { (node)<-[:FOUND_BY]-(p) WHERE p.source IN $sources }
"""
_WORDED = f"""
CALL db.index.fulltext.queryNodes('reelgraph_terms', $lucene) YIELD node, score
WHERE {_WANTED} WITH node, score LIMIT $hits
"""
_NEAR = f"""CYPHER 5
CALL db.index.vector.queryNodes('reelgraph_passages', $hits, $vector) YIELD node, score
WHERE node.encoder = $encoder AND {_WANTED}
"""
_NEAR_WITHIN = """
UNWIND $within AS id
MATCH (:Version {id: id})-[:HAS_PASSAGE]->(p)-[:FOUND_BY]->(node {encoder: $encoder})
WHERE p.source IN $sources
WITH node, vector.similarity.cosine(node.meaning, $vector) AS score
"""
_BEST = """
MATCH (node)<-[:FOUND_BY]-(p)
WITH node.version AS version, p, score ORDER BY score DESC, p.position
WITH version, collect([score, p.id])[..$each] AS best
UNWIND best AS hit
RETURN version, hit[1] AS id ORDER BY hit[0] DESC, version LIMIT $hits
"""
_CANDIDATES = f"""
UNWIND $ids AS id
MATCH (key)<-[:FOUND_BY]-(p:Passage {{id: id}})<-[:HAS_PASSAGE]-()<-[:HAS_VERSION]-(video)
RETURN video.id AS video, video.name AS name, key.version AS version, {_shown("p")} AS passage,
  [(other)-[:NEXT]->(p) | {_shown("other")}] AS before,
  [(p)-[:NEXT]->(other) | {_shown("other")}] AS after,
  2 * vector.similarity.cosine(key.meaning, $meaning[key.encoder]) - 1 AS meaning
"""
_FRAMES = """
MATCH (:Version {id: $version})-[:HAS_FRAME]->(f)
WITH f ORDER BY abs(f.time - $start) + abs(f.time - $end), f.time LIMIT $most
RETURN f.time AS time, f.caption AS caption, f.thumbnail AS thumbnail
"""


def shown(
    database: Database, version: str, sources: Collection[str] = SOURCES
) -> list[results.Passage]:
    """In order of start."""
    rows = locks.of_version(database, version, _PASSAGES, sources=[*sources])
    return [results.Passage(**row["passage"]) for row in rows]


def stored(database: Database, version: str, sources: Collection[str]) -> list[Passage]:
    """As they went into the version."""
    return [*map(plain, shown(database, version, sources))]


def plain(passage: results.Passage) -> Passage:
    p, box = passage, boxes_in(passage.box or ())
    return Passage(p.source, p.start, p.end, p.text, p.language, p.confidence, *box)


def exist(database: Database, version: str) -> bool:
    return bool(locks.of_version(database, version, _ANY))


def any_current(database: Database) -> bool:
    return bool(database.read(_ANY_CURRENT))


def meanings(
    database: Database, version: str, sources: Collection[str], encoder: str
) -> dict[str, list[float]]:
    """Each text's vector, if this encoder made it."""
    rows = locks.of_version(database, version, _MEANINGS, sources=[*sources], encoder=encoder)
    return {row["text"]: row["meaning"] for row in rows}


def candidates(
    database: Database,
    terms: Sequence[str],
    meaning: Mapping[str, list[float]],
    count: int,
    scope: Scope,
    sources: Collection[str],
) -> list[Row]:
    """The best `count` by each index, each with the passages `before` and `after` it.

    `meaning` has the query's vectors under the names of their encoders.
    """
    read = partial(database.read, sources=[*sources], **scope.limits(count))
    lucene = _lucene(terms) + scope.lucene()
    rows = chosen(read(_WORDED + _BEST, lucene=lucene), count) if terms else []
    for encoder, vector in meaning.items():
        ways = (
            partial(read, q + _BEST, encoder=encoder, vector=vector) for q in (_NEAR, _NEAR_WITHIN)
        )
        rows += scope.nearest(count, *ways)
    if not (found := {row["id"]: locks.video_of(row["version"]) for row in rows}):
        return []
    return locks.of_videos(database, found.values(), _CANDIDATES, ids=[*found], meaning=meaning)


def frames_near(database: Database, version: str, start: float, end: float, most: int) -> list[Row]:
    """Those within a span come first."""
    rows = locks.of_videos(
        database,
        [locks.video_of(version)],
        _FRAMES,
        version=version,
        start=start,
        end=end,
        most=most,
    )
    return rows[:1] + [row for row in rows[1:] if start <= row["time"] <= end]


def _lucene(terms: Sequence[str]) -> str:
    """A term holds no quotation mark or backslash, so inside quotation marks it is no operator.

    Pairs of terms bring up a phrase that runs from one passage into the next.
    """
    terms = terms[:_MOST_TERMS]
    phrases = {*terms, *map(" ".join, pairwise(terms))}
    misspelt = {term for term in terms if term.isalpha() and len(term) >= _SHORTEST_MISSPELT}
    clauses = [f'"{" ".join(terms)}"^4', *(f'"{each}"' for each in sorted(phrases))]
    clauses += [f"{term}~1" for term in sorted(misspelt)[:5]]
    return f"+terms:({' '.join(clauses)})"
