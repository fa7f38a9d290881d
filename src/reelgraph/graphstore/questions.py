"""The Cypher that answers questions.

A reply shows its query for users to run again, so values are written into it, each by `literal`.
All but `said` give one row for each video, in the same columns, and so can be joined by `union`.
"""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.scene.sightings import Sighting
from reelgraph.scene.sought import Name, Predicates, Sought
from reelgraph.scene.text.periods import Instant, Period

_SURE = 0.5
"""The least confidence of a thing that bears an answer out. A track is evidence by itself."""
_SURE_DETECTION = 0.7

_VIDEOS = "MATCH (v:Video)-[:CURRENT]->(version)"
_SEEN = (
    """MATCH (e)-[:MERGED_FROM]->(m)<-[:SHOWS]-(f) WHERE NOT m.name IN coalesce(m.doubted, [])"""
)
_TRACKED = """OPTIONAL MATCH (e)-[:HAS_TRACK]->(t {position: m.track})
WITH v, e, CASE WHEN t.enters OR t.start < f.start THEN t.start ELSE f.start END AS start,
  CASE WHEN t.leaves OR t.end > f.end THEN t.end ELSE f.end END AS end"""
_PASSING = {
    way: f"MATCH (e)-[:HAS_TRACK]->(t {{{way}s: true}})\nWITH v, e, {time} AS start, {time} AS end"
    for way, time in {"enter": "t.start", "leave": "t.end"}.items()
}
_WORN = 'worn: [(e)-[:RELATES {predicate: "wear"}]->(w) | w.attributes + w.name]'
_RESULT = """RETURN v.id AS video, v.name AS name, v.duration AS duration,
  count(DISTINCT e) AS count,
  collect(DISTINCT e {{.id, .name, .noun, .kind, .attributes, start: start, end: end,
    {}}}) AS seen"""
_NAMES = """MATCH (version)-[:HAS_ENTITY]->(e)
RETURN DISTINCT e.name AS name, e.kind AS kind, coalesce(e.noun, e.name) AS noun"""
_LOOKS = """
MATCH (version)-[:HAS_FRAME]->(f) WITH v, version, f, f.start AS start, f.end AS end {period}
OPTIONAL MATCH (f)-[:HAS_DETECTIONS]->(d)
RETURN v.id AS video, v.name AS name, version.settings AS settings, version.partial AS partial,
  min(start) AS start, max(end) AS end, count(f) AS frames, count(d) AS detected,
  any(own IN collect(d) WHERE any(at IN range(0, size(own.kinds) - 1) WHERE
    own.kinds[at] IN $kinds AND own.scores[at] >= $score AND own.tracks[at] < 0)) AS glimpsed
ORDER BY name, video
"""
_FRAMES = """
MATCH (version)-[:HAS_FRAME]->(f) WHERE f.thumbnail IS NOT NULL
WITH v, f, f.start AS start, f.end AS end {period}
RETURN v.id AS video, v.name AS name, v.duration AS duration, f.time AS time, start, end,
  f.thumbnail AS file
ORDER BY f.position
"""


class Scope(NamedTuple):
    """The video and the time that a question is about. None is all."""

    video: str | None
    period: Period | None = None


def literal(value: str | float | Sequence[str]) -> str:
    """JSON's texts, numbers and lists are Cypher's too."""
    return json.dumps(value, ensure_ascii=False)


def sightings(
    scope: Scope,
    subject: Sought | None,
    places: Iterable[Sought] = (),
    passing: str | None = None,
    sure: bool = True,
) -> str:
    """When each entity is in view, or the instants at which it is seen to `enter` or `leave`."""
    conditions = _conditions("e", subject, sure)
    if subject and subject.is_followed and subject.kinds and subject.names:
        # Where the detector has found the members, a caption's "people" are not more of them.
        found = f"(version)-[:HAS_ENTITY]->(one) WHERE one.kind IN {literal(subject.kinds)}"
        conditions.append(f"(e.kind IS NOT NULL OR NOT EXISTS {{ {found} }})")
    seen = "\n  AND ".join([_SEEN, *(_shows(place) for place in places)]) + f"\n{_TRACKED}"
    return _query(
        scope,
        f"MATCH (version)-[:HAS_ENTITY]->(e){_where(conditions)}",
        _PASSING.get(passing or "", seen),
        _WORN,
    )


def events(
    scope: Scope, subject: Sought | None, action: Predicates, objects: Sequence[Sought] = ()
) -> str:
    """The first object that is no place is what is acted on. The others need only be in view."""
    conditions = [*_conditions("e", subject), *_has("event.predicate", action)]
    target = next((each for each in objects if not each.is_place), None)
    if target:
        own = " AND ".join(_conditions("o", target))
        conditions.append(f"EXISTS {{ (event)-[:OBJECT]->(o) WHERE {own} }}")
    conditions += [_shows(each, "(event)-[:SEEN_IN]->()") for each in objects if each is not target]
    return _query(
        scope,
        f"MATCH (version)-[:HAS_EVENT]->(event)-[:SUBJECT]->(e){_where(conditions)}",
        "WITH v, e, event.start AS start, event.end AS end, event.sentence AS text",
        f"text: text, {_WORN}",
    )


def relations(
    scope: Scope, subject: Sought | None, action: Predicates, objects: Sequence[Sought]
) -> str:
    """The frames that state a relation. Not every one is an event: a cup on a table is none."""
    conditions = [*_conditions("e", subject), *_conditions("o", objects[0])]
    conditions += [*_has("r.predicate", action), *map(_shows, objects[1:])]
    conditions.append("m.doubted IS NULL AND n.doubted IS NULL")
    return _query(
        scope,
        "MATCH (version)-[:HAS_ENTITY]->(e)-[:MERGED_FROM]->(m)<-[:SHOWS]-(f),\n"
        f"  (m)-[r:RELATES]->(n)<-[:MERGED_FROM]-(o){_where(conditions)}",
        'WITH v, e, f.start AS start, f.end AS end, e.name + " → " + r.predicate + " → " + o.name'
        " AS text",
        f"text: text, {_WORN}",
    )


def union(queries: Iterable[str]) -> str:
    return "\nUNION ALL\n".join(dict.fromkeys(queries))


def said(scope: Scope, sources: Collection[str]) -> str:
    return f"""{videos(scope.video)}
MATCH (version)-[:HAS_PASSAGE]->(p) WHERE p.source IN {literal([*sources])}
WITH v, p, p.start AS start, p.end AS end{_during(scope.period)}
RETURN v.id AS video, v.name AS name, start, end, p.source AS source, p.text AS text
ORDER BY name, video, p.position"""


def durations(video: str | None) -> str:
    return f"{videos(video)}\nRETURN v.id AS video, v.name AS name, v.duration AS duration"


def read_sightings(rows: Iterable[Row]) -> list[Sighting]:
    return [
        Sighting(
            row["video"],
            row["name"],
            row["duration"],
            seen["id"],
            seen["noun"] or seen["name"],
            seen["kind"],
            seen["start"],
            seen["end"],
            seen.get("text"),
            (*seen["attributes"],),
            (*map(tuple, seen["worn"]),),
            called=seen["noun"] and seen["name"],
        )
        for row in rows
        for seen in row["seen"]
    ]


def names(database: Database, video: str | None) -> list[Name]:
    return [Name(**row) for row in database.read(f"{videos(video)} {_NAMES}")]


def looks(database: Database, scope: Scope, kinds: Collection[str]) -> list[Row]:
    """For each video, how many frames the detector saw, and whether it `glimpsed` such a kind."""
    query = videos(scope.video) + _LOOKS.format(period=_during(scope.period))
    return database.read(query, kinds=[*kinds], score=_SURE_DETECTION)


def pictured_frames(database: Database, scope: Scope) -> list[Row]:
    return database.read(videos(scope.video) + _FRAMES.format(period=_during(scope.period)))


def videos(video: str | None) -> str:
    return _VIDEOS.replace("Video", f"Video {{id: {literal(video)}}}") if video else _VIDEOS


def _query(scope: Scope, match: str, spans: str, details: str) -> str:
    parts = videos(scope.video), match, spans + _during(scope.period), _RESULT.format(details)
    return "\n".join(parts)


def _where(conditions: Sequence[str]) -> str:
    return "\nWHERE " + "\n  AND ".join(conditions) if conditions else ""


def _during(period: Period | None) -> str:
    """A span holds its start and not its end, unless that is the video's end or its own start."""
    if period is None:
        return ""
    start, end = _time(period.start), _time(period.end)
    if period.start == Instant(share=1):
        return "\nWHERE end >= v.duration - 0.2"
    reaches = f"end > {start} OR start = {start} OR end = {start} = v.duration"
    return f"\nWHERE start <= {end} AND ({reaches})"


def _time(instant: Instant) -> str:
    seconds = f"{round(instant.seconds, 3):.15g}"
    if not instant.share:
        return seconds
    share = "v.duration" if instant.share == 1 else f"{instant.share:g} * v.duration"
    return f"{share} - {seconds[1:]}" if instant.seconds else share


def _conditions(node: str, thing: Sought | None, sure: bool = True) -> list[str]:
    if thing is None:
        return []
    either = [_among(f"{node}.kind", thing.kinds), _among(f"{node}.name", thing.names)]
    conditions = [f"({' OR '.join(either)})" if all(either) else "".join(either)]
    conditions += [f"{literal(each)} IN {node}.attributes" for each in thing.attributes]
    if thing.worn:
        worn = " AND ".join(_conditions("w", thing.worn, sure=False))
        conditions.append(f"EXISTS {{ ({node})-[:RELATES]->(w) WHERE {worn} }}")
    if sure:
        tracked = f" OR EXISTS {{ ({node})-[:HAS_TRACK]->() }}" * thing.is_followed
        conditions.append(f"(coalesce({node}.confidence, 1) >= {_SURE}{tracked})")
    return conditions


def _among(property: str, values: Sequence[str]) -> str:
    if len(values) == 1:
        return f"{property} = {literal(values[0])}"
    return f"{property} IN {literal(values)}" if values else ""


def _shows(thing: Sought, frame: str = "(f)") -> str:
    own = " AND ".join(_conditions("x", thing))
    return f"EXISTS {{ {frame}-[:SHOWS]->()<-[:MERGED_FROM]-(x) WHERE {own} }}"


def _has(predicate: str, action: Predicates) -> list[str]:
    words = f'split({predicate}, " ")'
    conditions = [
        _among(f"{words}[0]", action.verbs),
        action.word and f"{literal(action.word)} IN {words}",
        action.without and f"NOT {literal(action.without)} IN {words}",
    ]
    return [*filter(None, conditions)]
