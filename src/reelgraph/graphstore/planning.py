"""What a language model is told so that it can write the Cypher for a question."""

from reelgraph.graphstore.questions import videos

_REQUEST = """\
Write one read-only Cypher query for Neo4j 5 that finds the evidence for a question about videos.

(:Video {{id, name, duration}})-[:CURRENT]->(version)
(version)-[:HAS_FRAME]->(:Frame {{time, start, end, caption}})
(version)-[:HAS_ENTITY]->(:Entity {{name, kind, attributes, first_seen, last_seen, confidence}})
(:Entity)-[:RELATES {{predicate}}]->(:Entity)
(:Entity)-[:HAS_TRACK]->(:Track {{start, end, enters, leaves}})
(version)-[:HAS_EVENT]->(:Event {{start, end, sentence, predicate}})
(:Event)-[:SUBJECT|OBJECT]->(:Entity)
(version)-[:HAS_PASSAGE]->(:Passage {{source, start, end, text}})

An entity is one individual. Its kind is a class of MS-COCO, such as "person" for a man, or null.
Names, attributes and predicates are in lower case, and verbs are bare: "ride", "sit on". A track
is a span in which an entity is in view. A passage is said or shown. Times are in seconds.

Return a row for each piece of evidence, in the columns video, start, end and text. For example:

{videos}
MATCH (version)-[:HAS_ENTITY]->(e:Entity {{kind: "dog"}})
RETURN v.id AS video, e.first_seen AS start, e.last_seen AS end, e.name AS text

Begin with the same first line. Use no parameters and no comments. Reply with the query alone, or
with NONE if only looking at the pictures can answer the question.

Some of the entities' names: {names}
Question: {question}"""


def request(question: str, video: str | None, names: list[str]) -> str:
    return _REQUEST.format(videos=videos(video), names=", ".join(names), question=question)
