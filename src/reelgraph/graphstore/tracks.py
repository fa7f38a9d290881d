"""Reading where things are: a version's tracks, and the boxes of an event's entities."""

from collections.abc import Sequence

from reelgraph import results
from reelgraph.graphstore import locks, schema
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.scene import paths
from reelgraph.scene.boxes import Box
from reelgraph.scene.graph import Track

_OWNED = "MATCH (:Version {id: $version})-[:HAS_ENTITY]->(e)-[:HAS_TRACK]->(t)"
_TRACKS = (
    f"{_OWNED} RETURN {schema.projection('t', schema.Track, Track)} AS track ORDER BY t.position"
)
_SHOWN = f"""{_OWNED}
RETURN t.id AS track, e.id AS entity, e.name AS name, t.kind AS kind, t.start AS start,
  t.end AS end, t.times AS times, t.boxes AS boxes
ORDER BY t.start, t.position
"""
_FRAME_RATE = "MATCH (v:Version {id: $version}) RETURN v.frame_rate AS rate"
EVENT_PLACES = """COLLECT {
  MATCH (event)-[role:SUBJECT|OBJECT]->(e)
  RETURN {entity: e.id, tracks: [
    (e)-[:HAS_TRACK]->(t) WHERE t.start <= event.end AND event.start <= t.end | [t.times, t.boxes]
  ], mentions: COLLECT {
    MATCH (event)-[:SEEN_IN]->(f)-[:SHOWS]->(m)<-[:MERGED_FROM]-(e)
    WHERE m.box IS NOT NULL AND m.track IS NULL RETURN [f.time, m.box]
  }} ORDER BY type(role) DESC
}"""
"""What `event_boxes` reads, of the node in the variable `event`."""


def boxes_in(numbers: Sequence[float]) -> tuple[Box, ...]:
    return tuple(zip(numbers[0::4], numbers[1::4], numbers[2::4], numbers[3::4], strict=True))


def stored(database: Database, version: str) -> list[Track]:
    return [
        Track(
            **track
            | {key: tuple(track[key]) for key in ("times", "appearance")}
            | {"boxes": boxes_in(track["boxes"])}
        )
        for track in (row["track"] for row in locks.of_version(database, version, _TRACKS))
    ]


def shown(database: Database, version: str) -> list[results.Track]:
    rows = locks.of_version(database, version, _SHOWN)
    for row in rows:
        path = zip(row.pop("times"), boxes_in(row["boxes"]), strict=True)
        row["boxes"] = [results.TimedBox(time=time, box=[*box]) for time, box in path]
    return [results.Track(**row) for row in rows]


def frame_rate(database: Database, version: str) -> float | None:
    rate: float | None = locks.of_version(database, version, _FRAME_RATE)[0]["rate"]
    return rate


def event_boxes(places: Sequence[Row], start: float, end: float) -> list[results.EventBox]:
    """By time, the subject's first. What has no track has its boxes in the event's frames."""
    found = []
    for place in places:
        path = dict(place["mentions"])
        for times, numbers in place["tracks"]:
            path.update(paths.within(times, boxes_in(numbers), start, end))
        found += [
            results.EventBox(time=time, entity=place["entity"], box=[*box])
            for time, box in path.items()
        ]
    return sorted(found, key=lambda each: each.time)
