"""What always holds of the stored graph. Each query returns the places where it does not."""

import shutil

_VIOLATIONS = {
    "a video has exactly one current version, of its own": """
        MATCH (v:Video) WHERE COUNT { (v)-[:CURRENT]->() } <> 1
           OR NOT EXISTS { (v)-[:CURRENT]->()<-[:HAS_VERSION]-(v) } RETURN v.id""",
    "every node hangs from a video": """
        MATCH (n) WHERE NOT (n:Video OR n:Reelgraph) AND NOT EXISTS {
          (:Video)-[:HAS_VERSION|HAS_FRAME|SHOWS|HAS_ENTITY|HAS_CAPTION|HAS_EVENT|FOUND_BY|HAS_TRACK
          |HAS_DETECTIONS|HAS_PASSAGE|HAS_CORRECTION|HAS_ORIGINAL*1..3]->(n) } RETURN n.id""",
    "a mention has one entity": """
        MATCH (m:Mention) WHERE COUNT { (m)<-[:MERGED_FROM]-() } <> 1 RETURN m.id""",
    "merge_count is the mentions minus one, and each merge is recorded once": """
        MATCH (e:Entity) WHERE COUNT { (e)-[:MERGED_FROM]->() } <> e.merge_count + 1
           OR COUNT { (e)-[r:MERGED_FROM]->() WHERE r.step IS NOT NULL } <> e.merge_count
        RETURN e.id""",
    "two mentions of a frame never share an entity": """
        MATCH (f:Frame)-[:SHOWS]->()<-[:MERGED_FROM]-(e) WITH f, e, count(*) AS n WHERE n > 1
        RETURN e.id""",
    "a merge joins an earlier mention of the same entity": """
        MATCH (e)-[r:MERGED_FROM]->(m)<-[:SHOWS]-(f) WHERE r.step IS NOT NULL AND NOT EXISTS {
          (e)-[:MERGED_FROM]->({id: r.joined})<-[:SHOWS]-(g) WHERE g.position < f.position }
        RETURN m.id""",
    "a relation's support is the mentions' relations behind it": """
        MATCH (a:Entity)-[r:RELATES]->(b) WHERE r.support <> COUNT {
          (a)-[:MERGED_FROM]->()-[:RELATES {predicate: r.predicate}]->()<-[:MERGED_FROM]-(b) }
        RETURN a.id""",
    "no relation between mentions is lost": """
        MATCH (a)-[:MERGED_FROM]->()-[r:RELATES]->()<-[:MERGED_FROM]-(b)
        WHERE NOT EXISTS { (a)-[:RELATES {predicate: r.predicate}]->(b) } RETURN a.id""",
    "a frame lies within its span": """
        MATCH (f:Frame) WHERE NOT f.start <= f.time <= f.end RETURN f.id""",
    "each frame has one search key, which is searched just while its version is current": """
        MATCH (v:Version)-[:HAS_FRAME]->(f) WHERE COUNT { (f)-[:FOUND_BY]->() } <> 1
           OR EXISTS { (f)-[:FOUND_BY]->(:Searched) } <> EXISTS { ()-[:CURRENT]->(v) }
        RETURN f.id""",
    "each passage has one key, which is searched just while its version is current": """
        MATCH (v:Version)-[:HAS_PASSAGE]->(p) WHERE COUNT { (p)-[:FOUND_BY]->() } <> 1
           OR EXISTS { (p)-[:FOUND_BY]->(:SearchedPassage) } <> EXISTS { ()-[:CURRENT]->(v) }
           OR p.start > p.end RETURN p.id""",
    "a passage is reached from the frames and the events that it overlaps, and from no others": """
        MATCH (p)<-[:HAS_PASSAGE]-()-[:HAS_FRAME|HAS_EVENT]->(n)
        WHERE CASE WHEN EXISTS { (n)-[:OVERLAPS]->(p) } THEN n.end < p.start OR p.end < n.start
              ELSE n.start < p.end AND p.start < n.end END RETURN p.id""",
    "an event has a subject, which its frames show within its span": """
        MATCH (a:Event) WHERE COUNT { (a)-[:SUBJECT]->() } <> 1 OR NOT (a)-[:SEEN_IN]->()
           OR EXISTS { (a)-[:SEEN_IN]->(f) WHERE NOT a.start <= f.time <= a.end
                       OR NOT (a)-[:SUBJECT]->()-[:MERGED_FROM]->()<-[:SHOWS]-(f) } RETURN a.id""",
    "an event lies within one shot": """
        MATCH (a:Event)-[:SEEN_IN]->(f) WITH a, count(DISTINCT f.shot) AS n WHERE n <> 1
        RETURN a.id""",
    "an entity lies within one scene": """
        MATCH (e:Entity)-[:MERGED_FROM]->()<-[:SHOWS]-(f) WITH e, count(DISTINCT f.scene) AS n
        WHERE n <> 1 RETURN e.id""",
    "a mention and an event say where they come from": """
        MATCH (n:Mention|Event) WHERE n.sources IS NULL OR n.sources = [] RETURN n.id""",
    "a track has one entity, which has its mentions": """
        MATCH (v)-[:HAS_ENTITY]->(e)-[:HAS_TRACK]->(t)
        WITH t, COLLECT {
          MATCH (v)-[:HAS_ENTITY]->(o)-[:MERGED_FROM]->({track: t.position}) RETURN DISTINCT o
        } = [e] AS own
        WHERE NOT own OR size(t.boxes) <> 4 * size(t.times) RETURN t.id""",
    "two tracks that overlap in time never share an entity": """
        MATCH (a)<-[:HAS_TRACK]-(e)-[:HAS_TRACK]->(b) WHERE a.start <= b.end AND b.start <= a.end
        RETURN e.id""",
    "a caption cites its own version": """
        MATCH (v)-[:HAS_CAPTION]->(c)-[:CITES]->(e) WHERE NOT (v)-[:HAS_ENTITY]->(e) RETURN c.id""",
}


def check_and_empty(database, home):
    try:
        assert_sound(database, home)
    finally:
        database.write("MATCH (n) WHERE NOT n:Reelgraph DETACH DELETE n")
        for folder in ("thumbnails", "unfinished"):
            shutil.rmtree(home / folder, ignore_errors=True)


def assert_whole(database):
    for rule, query in _VIOLATIONS.items():
        assert database.read(query) == [], rule


def assert_sound(database, home):
    """The graph is whole, and the thumbnails on disk are just those that it names."""
    assert_whole(database)
    rows = database.read(
        "MATCH (v:Video)-[:HAS_VERSION]->()-[:HAS_FRAME]->(f) WHERE f.thumbnail IS NOT NULL "
        "RETURN v.id AS video, f.thumbnail AS file"
    )
    root = home / "thumbnails" / database.open()
    files = {root / row["video"] / row["file"] for row in rows}
    assert set(root.rglob("*")) == files | {file.parent for file in files}
