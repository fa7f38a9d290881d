import pytest

from reelgraph import DatabaseError, Library
from reelgraph.graphstore import migrations

STATE = "MATCH (r:Reelgraph) RETURN r.format AS format, r.migrations AS migrations"


def test_a_later_release_migrates_once_and_this_one_then_refuses(database, monkeypatch):
    names = [migration.name for migration in migrations.MIGRATIONS]
    assert database.read(STATE) == [{"format": 2, "migrations": names}]
    step = migrations.Migration(
        3, "next", ("MATCH (r:Reelgraph) SET r.runs = coalesce(r.runs, 0) + 1",)
    )
    try:
        with monkeypatch.context() as later:
            later.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, step))
            for _ in range(2):
                with Library() as library:
                    assert library.cypher("MATCH (r:Reelgraph) RETURN r.runs AS n") == [{"n": 1}]
        with pytest.raises(DatabaseError, match="format 3, from a newer release"):
            Library().list()
        assert database.read(STATE) == [{"format": 3, "migrations": [*names, "next"]}]
    finally:
        database.write("MATCH (r:Reelgraph) SET r.format = 2, r.migrations = $names", names=names)
