"""The graph's format version, and the migrations that lead to it.

One `(:Reelgraph {id, format, migrations})` node records both. To change what is stored, append
a migration; never edit one that was released. Several may lead to one format.
"""

from dataclasses import dataclass
from typing import cast

from reelgraph.errors import DatabaseError
from reelgraph.graphstore.connection import Connection, Row


@dataclass(frozen=True)
class State:
    id: str
    format: int
    done: list[str]


@dataclass(frozen=True)
class Migration:
    """Neo4j cannot change schema and data in one transaction, so each statement has its own.

    A run may stop between two, or race with another: every statement must be safe to repeat.
    One that changes many nodes does a batch of them, and returns as `after` where it has come to.
    It is run again with that as `$after`, until it returns null.
    """

    format: int
    name: str
    statements: tuple[str, ...]


MIGRATIONS = (
    Migration(
        1,
        "initial",
        (
            *(
                f"CREATE CONSTRAINT reelgraph_{label.lower()}_id IF NOT EXISTS "
                f"FOR (n:{label}) REQUIRE n.id IS UNIQUE"
                for label in ("Video", "Version", "Frame", "Mention", "Entity", "Event", "Caption")
            ),
            "CREATE CONSTRAINT reelgraph_only IF NOT EXISTS "
            "FOR (n:Reelgraph) REQUIRE n.only IS UNIQUE",
            "CREATE INDEX reelgraph_video_name IF NOT EXISTS FOR (n:Video) ON (n.name)",
            "CREATE INDEX reelgraph_entity_name IF NOT EXISTS FOR (n:Entity) ON (n.name)",
            *(
                f"CREATE INDEX reelgraph_{role} IF NOT EXISTS FOR (n:Searched) ON (n.{role})"
                for role in ("encoder", "image_encoder")
            ),
            "CREATE FULLTEXT INDEX reelgraph_words IF NOT EXISTS "
            "FOR (n:Searched) ON EACH [n.caption, n.facts, n.version] "
            "OPTIONS {indexConfig: {`fulltext.analyzer`: 'english'}}",
            *(
                f"CREATE VECTOR INDEX reelgraph_{kind} IF NOT EXISTS FOR (n:Searched) ON n.{kind} "
                f"OPTIONS {{indexConfig: {{`vector.dimensions`: {width}, "
                "`vector.similarity_function`: 'cosine'}}"
                for kind, width in (("picture", 768), ("meaning", 384))
            ),
            "CALL db.awaitIndexes()",
        ),
    ),
    Migration(2, "stages", ()),
    Migration(
        2,
        "objects",
        (
            # No constraint, which another program's tracks in the same database might break.
            "CREATE INDEX reelgraph_track_id IF NOT EXISTS FOR (n:Track) ON (n.id)",
            "CREATE INDEX reelgraph_entity_kind IF NOT EXISTS FOR (n:Entity) ON (n.kind)",
            "CALL db.awaitIndexes()",
            *(
                f"MATCH (n:{label}) WHERE n.id > $after WITH n ORDER BY n.id LIMIT 10000 "
                f"CALL (n) {{ MATCH (n){owned}(:Version)<-[:HAS_VERSION]-(:Video) "
                "WHERE n.sources IS NULL "
                "SET n.sources = ['caption'] } RETURN max(n.id) AS after"
                for label, owned in (
                    ("Mention", "<-[:SHOWS]-(:Frame)<-[:HAS_FRAME]-"),
                    ("Event", "<-[:HAS_EVENT]-"),
                )
            ),
        ),
    ),
    Migration(
        2,
        "widths",
        (
            # With no stated width, an index takes each model's vectors as they are.
            *(
                statement
                for kind in ("picture", "meaning")
                for statement in (
                    f"DROP INDEX reelgraph_{kind} IF EXISTS",
                    f"CREATE VECTOR INDEX reelgraph_{kind} IF NOT EXISTS "
                    f"FOR (n:Searched) ON n.{kind} "
                    "OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}}",
                )
            ),
            "CALL db.awaitIndexes(600)",
        ),
    ),
    Migration(
        2,
        "passages",
        (
            "CREATE INDEX reelgraph_passage_id IF NOT EXISTS FOR (n:Passage) ON (n.id)",
            "CREATE INDEX reelgraph_passage_encoder IF NOT EXISTS "
            "FOR (n:SearchedPassage) ON (n.encoder)",
            # The terms are our own, so that numbers, codes and the smallest words all count.
            "CREATE FULLTEXT INDEX reelgraph_terms IF NOT EXISTS "
            "FOR (n:SearchedPassage) ON EACH [n.terms, n.version] "
            "OPTIONS {indexConfig: {`fulltext.analyzer`: 'whitespace'}}",
            "CREATE VECTOR INDEX reelgraph_passages IF NOT EXISTS "
            "FOR (n:SearchedPassage) ON n.meaning "
            "OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}}",
            "CALL db.awaitIndexes()",
        ),
    ),
    Migration(
        2,
        "facts",
        (
            "MATCH (n:Video) WHERE n.id > $after WITH n ORDER BY n.id LIMIT 10000 "
            "CALL (n) { MATCH (n)-[:HAS_VERSION]->(v:Version) WHERE n.last_version IS NOT NULL "
            "WITH v ORDER BY v.number LIMIT 1 "
            "SET n.added_at = coalesce(n.added_at, v.created_at), n.tags = coalesce(n.tags, []) } "
            "RETURN max(n.id) AS after",
        ),
    ),
    Migration(
        2,
        "corrections",
        (
            "CREATE INDEX reelgraph_correction_id IF NOT EXISTS FOR (n:Correction) ON (n.id)",
            "CREATE INDEX reelgraph_entity_noun IF NOT EXISTS FOR (n:Entity) ON (n.noun)",
            "CALL db.awaitIndexes()",
        ),
    ),
)

_MOST_RACES = 20
_STATE = "MATCH (r:Reelgraph) RETURN r.id AS id, r.format AS format, r.migrations AS done"
_RECORD = """
MERGE (r:Reelgraph {only: true})
ON CREATE SET r.id = randomUUID(), r.format = 0, r.migrations = []
SET r.only = true  // takes the node's lock before its migrations are read
WITH r WHERE NOT $name IN r.migrations
SET r.format = $format, r.migrations = r.migrations + $name
"""


def current_format() -> int:
    return MIGRATIONS[-1].format


def state(database: Connection) -> State | None:
    """None if the database holds no library.

    It is read as a write, from a cluster's leader, so no later read sees anything older.
    """
    found = next((State(**row) for row in database.write(_STATE)), None)
    if found and found.format > current_format():
        raise DatabaseError(
            f"This library has format {found.format}, from a newer release of Reelgraph; this "
            f"release reads up to format {current_format()}. Upgrade Reelgraph. "
            "Nothing was changed."
        )
    return found


def migrate(database: Connection) -> str:
    """Bring the database to this release's format, and return the library's id."""
    found = state(database)
    for migration in MIGRATIONS:
        if found and migration.name in found.done:
            continue
        for statement in migration.statements:
            after: str | None = ""
            while after is not None:
                rows = _apply(database, statement, after)
                after = rows[0]["after"] if rows else None
        database.write(_RECORD, format=migration.format, name=migration.name)
        found = state(database)  # another run may have done the next ones meanwhile
    return cast(State, found).id


def _apply(database: Connection, statement: str, after: str) -> list[Row]:
    """IF NOT EXISTS misses what another run makes meanwhile, and each may make an index anew."""
    for _ in range(_MOST_RACES):
        try:
            return database.write(statement, after=after)
        except DatabaseError as error:
            if not str(getattr(error.__cause__, "code", "")).endswith("AlreadyExists"):
                raise
    return database.write(statement, after=after)
