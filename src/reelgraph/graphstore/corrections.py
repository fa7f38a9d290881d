"""Reading a video's corrections, and all that a further one needs of a stored version."""

import json
from dataclasses import replace

from reelgraph import results
from reelgraph.graphstore import locks, passages, reads, schema, tracks
from reelgraph.graphstore.database import Database
from reelgraph.graphstore.schema import projection
from reelgraph.graphstore.values import from_json
from reelgraph.graphstore.version_rows import NewVersion
from reelgraph.scene.corrections.correction import Anchors, Correction
from reelgraph.scene.corrections.original import Original
from reelgraph.scene.graph import Entity, Event, Frame, MentionKey, Merge, Track, VideoGraph
from reelgraph.scene.passages import SOURCES

_ALL = f"""
MATCH (:Video {{id: $video}})-[:HAS_CORRECTION]->(c)
RETURN {projection("c", schema.Correction, Correction)} AS correction ORDER BY c.number
"""
_SHOWN = f"""
MATCH (v:Version {{id: $version}})<-[:HAS_VERSION]-()-[:HAS_CORRECTION]->(c)
RETURN {reads.CORRECTION} AS correction, v.settings AS settings, c.number IN v.unfit AS unfit
ORDER BY c.number
"""
_ORIGINAL = "MATCH (:Version {id: $version})-[:HAS_ORIGINAL]->(o) RETURN o.text AS text"
_ENTITIES = f"""
MATCH (:Version {{id: $version}})-[:HAS_ENTITY]->(e)
RETURN {projection("e", schema.Entity, Entity)} AS entity,
  COLLECT {{ MATCH (e)-[:HAS_TRACK]->(t) RETURN t.position ORDER BY t.position }} AS tracks,
  COLLECT {{
    MATCH (e)-[r:MERGED_FROM]->(m)<-[:SHOWS]-(f)
    RETURN [m.id, [f.position, m.position], r.step, r.similarity, r.joined] ORDER BY f.position
  }} AS mentions
ORDER BY e.position
"""
_EVENTS = f"""
MATCH (:Version {{id: $version}})-[:HAS_EVENT]->(a)-[:SUBJECT]->(s)
RETURN {projection("a", schema.Event, Event)} AS event, s.position AS subject,
  head([(a)-[:OBJECT]->(o) | o.position]) AS object,
  COLLECT {{ MATCH (a)-[:SEEN_IN]->(f) RETURN f.position ORDER BY f.position }} AS frames
ORDER BY a.position
"""
_KEYS = """
MATCH (:Version {id: $version})-[:HAS_FRAME|HAS_PASSAGE]->(n)-[:FOUND_BY]->(key)
RETURN coalesce(n.caption, n.text) AS text, key.meaning AS meaning, key.picture AS picture,
  key.ease AS hubness ORDER BY n.position
"""
_VERSION = """
MATCH (v:Version {id: $version}) RETURN v.frame_rate AS frame_rate, v.unfit AS unfit
"""
_PROPER_NAMES = """
MATCH (e:Entity) WHERE e.noun IS NOT NULL AND EXISTS { (e)<-[:HAS_ENTITY]-()<-[:CURRENT]-() }
RETURN e.name AS name, min(e.noun) AS noun ORDER BY name
"""
_NAMED_FRAMES = """
MATCH (e:Entity)<-[:HAS_ENTITY]-(v)<-[:CURRENT]-() WHERE e.name IN $names AND e.noun IS NOT NULL
MATCH (e)-[:MERGED_FROM]->()<-[:SHOWS]-(f) WITH DISTINCT v, f ORDER BY f.position
RETURN v.id AS version, collect(f.position) AS positions ORDER BY version
"""


def stored(database: Database, video: str) -> list[Correction]:
    """All that were ever made to a video, oldest first."""
    rows = (row["correction"] for row in locks.of_video(database, video, _ALL))
    return [Correction(**row | {"anchors": from_json(Anchors, row["anchors"])}) for row in rows]


def shown(database: Database, version: str) -> list[results.Correction]:
    """Those of a version's video, and how each stands in that version."""
    found = []
    for row in locks.of_version(database, version, _SHOWN):
        correction = results.Correction(**row["correction"])
        if correction.number not in json.loads(row["settings"]).get("corrections", ()):
            correction = replace(correction, status="undone")
        found.append(replace(correction, status="unfit") if row["unfit"] else correction)
    return found


def original(database: Database, version: str) -> Original:
    rows = locks.of_version(database, version, _ORIGINAL)
    return from_json(Original, rows[0]["text"]) if rows else Original()


def uncorrected(database: Database, version: str) -> tuple[list[Frame], list[Track]]:
    """A version's frames and tracks as they went into consolidation."""
    now = reads.frames(database, version), tracks.stored(database, version)
    return original(database, version).restored(*now)


def whole(database: Database, version: results.Version) -> NewVersion:
    """But for the relations between entities and between events, which follow from the rest."""
    entities, merges = [], []
    for row in locks.of_version(database, version.id, _ENTITIES):
        keys = {name: MentionKey(*key) for name, key, *_ in row["mentions"]}
        own = row["entity"] | {"mentions": [*keys.values()], "tracks": row["tracks"]}
        entities.append(reads.frozen(Entity, own))
        merges += [
            Merge(step, similarity, keys[name], keys[joined])
            for name, _, step, similarity, joined in row["mentions"][1:]
        ]
    events = locks.of_version(database, version.id, _EVENTS)
    found = locks.of_version(database, version.id, _KEYS)
    return NewVersion(
        frames=reads.frames(database, version.id),
        graph=VideoGraph(tuple(entities), merges=tuple(merges)),
        events=[reads.frozen(Event, row | row["event"]) for row in events],
        tracks=tracks.stored(database, version.id),
        passages=passages.stored(database, version.id, SOURCES),
        pictures=[key["picture"] for key in found if key["picture"]],
        hubness=[key["hubness"] for key in found if key["picture"]],
        meanings={key["text"]: key["meaning"] for key in found if key["meaning"]},
        original=original(database, version.id),
        settings=version.settings,
        stages=version.stages,
        partial=version.partial,
        malformed=version.malformed,
        **locks.of_version(database, version.id, _VERSION)[0],
    )


def proper_names(database: Database) -> dict[str, str]:
    """Those in the current versions, each with the noun that it stands for."""
    return {row["name"]: row["noun"] for row in database.read(_PROPER_NAMES)}


def frames_showing(database: Database, names: list[str]) -> dict[str, list[int]]:
    """For each current version that has any of these proper names, the positions of its frames."""
    return {row["version"]: row["positions"] for row in database.read(_NAMED_FRAMES, names=names)}
