"""Reading videos and versions. A version is read in one statement, and never changes."""

import json
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from reelgraph import results
from reelgraph.graphstore import locks, schema, tracks
from reelgraph.graphstore.connection import Row
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.filters import NAMED, OURS, PASSES, VideoFilter, name_parameters, ordering
from reelgraph.graphstore.schema import projection
from reelgraph.models.fitted import has_calibrated_confidences
from reelgraph.scene.boxes import Detection
from reelgraph.scene.graph import Frame, Mention, Relation, SceneGraph

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

_Frozen = TypeVar("_Frozen", bound="DataclassInstance")

_CURRENT = "head([(video)-[:CURRENT]->(current) | current])"
_VIDEO = f"""video.id AS video, video.name AS name, video.duration AS duration,
  version.number AS version, video.path AS path, video.width AS width, video.height AS height,
  video.width IS NOT NULL AND video.duration <= {results.STILL_SECONDS} AS still,
  coalesce(video.tags, []) AS tags, toString(video.added_at) AS added_at,
  toString(video.recorded_at) AS recorded_at, video.missing IS NOT NULL AS missing"""
_BY_NAME = ordering("name", reverse=False)
_VERSIONS = """
MATCH (video:Video {id: $video})-[:HAS_VERSION]->(v:Version)
RETURN v.number AS version, v.id AS id, EXISTS { (video)-[:CURRENT]->(v) } AS current,
       toString(v.created_at) AS created_at, v.partial AS partial, v.malformed AS malformed,
       COUNT { (v)-[:HAS_FRAME]->() } AS frames, COUNT { (v)-[:HAS_ENTITY]->() } AS entities,
       v.settings AS settings, coalesce(v.stages, '{}') AS stages
ORDER BY version
"""
_CONTENTS = f"""
MATCH (version:Version {{id: $version}})
RETURN COLLECT {{
  MATCH (version)-[:HAS_FRAME]->(f)
  RETURN {projection("f", schema.Frame, results.Frame)} AS frame ORDER BY f.position
}} AS frames, COLLECT {{
  MATCH (version)-[:HAS_ENTITY]->(e)
  RETURN {projection("e", schema.Entity, results.Entity)} AS entity
  ORDER BY e.weight DESC, e.position
}} AS entities, COLLECT {{
  MATCH (version)-[:HAS_ENTITY]->(s)-[r:RELATES]->(o)
  RETURN {projection("r", schema.EntityRelation, results.Relation, subject="s.id", object="o.id")}
  ORDER BY r.support DESC, s.position, o.position, r.predicate
}} AS relations
"""
CORRECTION = projection(
    "c", schema.Correction, results.Correction, created_at="toString(c.created_at)"
)
_AUDIT = f"""
MATCH (v:Version {{id: $version}})-[:HAS_ENTITY]->(e)-[edge:MERGED_FROM]->(m)<-[:SHOWS]-(f)
WITH v, e, edge, m, f ORDER BY f.position
WITH v, e, collect([
  {projection("f", schema.Frame, results.Evidence)},
  {projection("m", schema.Mention, results.Evidence, mention="m.name", mention_id="m.id")},
  {projection("edge", schema.Merge, results.Evidence)}
]) AS frames
RETURN {projection("e", schema.Entity, results.Audit, entity="e.id")} AS entity, frames,
  v.settings AS settings, COLLECT {{
    MATCH (v)<-[:HAS_VERSION]-()-[:HAS_CORRECTION]->(c) WHERE c.number IN e.corrections
    RETURN {CORRECTION} ORDER BY c.number
  }} AS made
ORDER BY e.weight DESC, e.position
"""
MENTION = projection("m", schema.Mention, Mention, position="m.position")
RELATION = projection(
    "r", schema.MentionRelation, Relation, subject="s.position", object="o.position"
)
"""The two projections that `scene_graph` reads."""
_FRAME_GRAPHS = f"""
MATCH (:Version {{id: $version}})-[:HAS_FRAME]->(f)
RETURN {projection("f", schema.Frame, Frame)} AS frame,
  head([(f)-[:HAS_DETECTIONS]->(d) | {projection("d", schema.Detections)}]) AS detections,
  COLLECT {{ MATCH (f)-[:SHOWS]->(m) RETURN {MENTION} ORDER BY m.position }} AS mentions,
  COLLECT {{ MATCH (f)-[:SHOWS]->(s)-[r:RELATES]->(o) RETURN {RELATION} }} AS relations
ORDER BY f.position
"""
_EVENT = projection(
    "event",
    schema.Event,
    results.Event,
    subject="s.name",
    object="o.name",
    entities="[e IN [s, o] WHERE e IS NOT NULL | e.id]",
    times="COLLECT { MATCH (event)-[:SEEN_IN]->(f) RETURN f.time ORDER BY f.position }",
)
_EVENTS = f"""
MATCH (:Version {{id: $version}})-[:HAS_EVENT]->(event)-[:SUBJECT]->(s)
OPTIONAL MATCH (event)-[:OBJECT]->(o)
RETURN {_EVENT} AS found, {tracks.EVENT_PLACES} AS places ORDER BY event.position
"""
_SENTENCES = """
MATCH (:Video {id: $video})-[:HAS_VERSION]->()-[:HAS_EVENT]->(event)
RETURN DISTINCT event.sentence AS sentence
"""
_NAMED = f"""
MATCH (video:Video) WHERE {OURS} AND {NAMED} AND {PASSES}
"""
_COVERS = f"""
WITH video, {_CURRENT} AS version
RETURN {_VIDEO},
  EXISTS {{ (version)-[:HAS_FRAME]->(f) WHERE f.thumbnail IS NOT NULL }} AS pictured,
  version.settings CONTAINS '"extract": []' AS quick,
  head(COLLECT {{
    MATCH (version)-[:HAS_CAPTION]->(c {{kind: 'sentence'}})
    RETURN c.text ORDER BY abs(c.top_k - $top_k), c.id
  }}) AS caption
"""
_NEAREST_THUMBNAIL = """
MATCH (:Video {id: $video})-[:HAS_VERSION]->()-[:HAS_FRAME]->(f) WHERE f.thumbnail IS NOT NULL
RETURN f.thumbnail AS thumbnail ORDER BY abs(f.time - $time), f.time LIMIT 1
"""
_THUMBNAILS = """
MATCH (:Video {id: $video})-[:HAS_VERSION]->()-[:HAS_FRAME]->(f) WHERE f.thumbnail IS NOT NULL
RETURN DISTINCT f.thumbnail AS thumbnail
"""


def videos(
    database: Database, wanted: VideoFilter | None = None, order: str = _BY_NAME
) -> list[results.Video]:
    """`order` is an `ordering`."""
    return _videos(database, PASSES, None, order, **(wanted or VideoFilter()).parameters())


def videos_by_id(database: Database, ids: list[str]) -> list[results.Video]:
    """Those that are still there, in the order given."""
    found = {each.video: each for each in _videos(database, "video.id IN $ids", None, ids=ids)}
    return [found[video] for video in ids if video in found]


def video_by_id(database: Database, video: str) -> results.Video | None:
    return next(iter(_videos(database, "video.id = $text", video)), None)


def videos_named(database: Database, name: str) -> list[results.Video]:
    return _videos(database, "video.name = $text", name)


def videos_at(database: Database, path: str) -> list[results.Video]:
    """A video is named after its path, and names have an index."""
    return _videos(
        database, "video.name = $name AND video.path = $text", path, name=Path(path).name
    )


def videos_with_stem(database: Database, stem: str) -> list[results.Video]:
    """Those whose name is this and an extension."""
    condition = (
        "video.name STARTS WITH $text + '.' "
        "AND NOT substring(video.name, size($text) + 1) CONTAINS '.'"
    )
    return _videos(database, condition, stem)


def videos_beginning(database: Database, prefix: str) -> list[results.Video]:
    """Those whose id begins so."""
    return _videos(database, "video.id STARTS WITH $text", prefix)


def versions(database: Database, video: str) -> list[results.Version]:
    return [
        results.Version(**row | {key: json.loads(row[key]) for key in ("settings", "stages")})
        for row in locks.of_video(database, video, _VERSIONS)
    ]


def contents(
    database: Database, video: results.Video, version: results.Version, thumbnails: Path
) -> results.Contents:
    (row,) = locks.of_version(database, version.id, _CONTENTS)
    return results.Contents(
        **vars(replace(video, version=version.version)),
        partial=version.partial,
        calibrated=has_calibrated_confidences(version.settings),
        frames=[results.Frame(**located(frame, thumbnails)) for frame in row["frames"]],
        entities=[results.Entity(**entity) for entity in row["entities"]],
        relations=[results.Relation(**relation) for relation in row["relations"]],
    )


def audit(database: Database, version: str, thumbnails: Path) -> list[results.Audit]:
    return [
        results.Audit(
            **row["entity"] | {"corrections": [results.Correction(**c) for c in row["made"]]},
            calibrated=has_calibrated_confidences(json.loads(row["settings"])),
            frames=[
                results.Evidence(**located(frame, thumbnails), **mention, **merge)
                for frame, mention, merge in row["frames"]
            ],
        )
        for row in locks.of_version(database, version, _AUDIT)
    ]


def frames(database: Database, version: str) -> list[Frame]:
    """A version's frames with their own graphs."""
    rows = locks.of_version(database, version, _FRAME_GRAPHS)
    return [
        frozen(Frame, row["frame"] | {"graph": scene_graph(row)} | _detected(row["detections"]))
        for row in rows
    ]


def _detected(found: Row | None) -> Row:
    if found is None:
        return {}
    numbers = [None if number < 0 else number for number in found["tracks"]]
    own = map(Detection, found["kinds"], found["scores"], tracks.boxes_in(found["boxes"]), numbers)
    return {"detections": tuple(own), "still": found["still"]}


def scene_graph(row: Row) -> SceneGraph:
    """From some of a frame's `mentions` and the `relations` between them."""
    places = {mention["position"]: at for at, mention in enumerate(row["mentions"])}
    mentions = [frozen(Mention, mention) for mention in row["mentions"]]
    relations = [
        Relation(**r | {"subject": places[r["subject"]], "object": places[r["object"]]})
        for r in row["relations"]
    ]
    return SceneGraph(tuple(mentions), tuple(sorted(relations)))


def events(database: Database, version: str) -> list[results.Event]:
    return [
        results.Event(**found, boxes=tracks.event_boxes(places, found["start"], found["end"]))
        for found, places in map(dict.values, locks.of_version(database, version, _EVENTS))
    ]


def event_sentences(database: Database, video: str) -> set[str]:
    """Of all its versions."""
    return {row["sentence"] for row in locks.of_video(database, video, _SENTENCES)}


def covers(
    database: Database,
    name: str,
    wanted: VideoFilter | None,
    order: str,
    offset: int,
    limit: int,
    top_k: int,
) -> results.Covers:
    """Of a video's stored sentences, each has the one whose k is nearest to `top_k`."""
    chosen = (wanted or VideoFilter()).parameters() | name_parameters(name)
    query = f"{_NAMED} WITH video {order} SKIP $offset LIMIT $limit {_COVERS}"
    rows = _listed(database, query, **chosen, offset=offset, limit=limit, top_k=top_k)
    counted = database.read(f"{_NAMED} RETURN count(video) AS total", **chosen)
    total = counted[0]["total"] if counted else 0
    return results.Covers(total=total, covers=[results.Cover(**row) for row in rows])


def nearest_thumbnail(database: Database, video: str, time: float) -> str | None:
    rows = locks.of_video(database, video, _NEAREST_THUMBNAIL, time=time)
    return rows[0]["thumbnail"] if rows else None


def thumbnails(database: Database, video: str) -> set[str]:
    return {row["thumbnail"] for row in locks.of_video(database, video, _THUMBNAILS)}


def _videos(
    database: Database, condition: str, text: str | None, order: str = _BY_NAME, **more: Any
) -> list[results.Video]:
    query = f"""MATCH (video:Video) WHERE {condition} AND {OURS}
    WITH video, {_CURRENT} AS version {order} RETURN {_VIDEO}"""
    rows = _listed(database, query, text=text, **more)
    return [results.Video(**row) for row in rows]


def _listed(database: Database, query: str, /, **parameters: Any) -> list[Row]:
    """A row for each video. Only those caught halfway through a commit are waited for."""
    held: set[str] = set()
    rows = database.read(query, **parameters)
    while changing := {row["video"] for row in rows if not _is_whole(row)} - {*held, None}:
        held |= changing
        rows = locks.of_videos(database, held, query, **parameters)
    return [*filter(_is_whole, rows)]


def _is_whole(row: Row) -> bool:
    return all(row[key] is not None for key in ("video", "name", "duration", "version"))


def frozen(kind: type[_Frozen], row: Row) -> _Frozen:
    """A dataclass from a row that has its fields, with tuples for lists."""
    given = {field.name: row[field.name] for field in fields(kind) if field.name in row}
    return kind(**{key: tuple(v) if isinstance(v, list) else v for key, v in given.items()})


def located(frame: Row, thumbnails: Path) -> dict[str, Any]:
    return frame | {"thumbnail": frame["thumbnail"] and str(thumbnails / frame["thumbnail"])}
