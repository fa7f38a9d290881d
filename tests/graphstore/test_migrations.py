import pytest

from reelgraph import DatabaseError, Library
from reelgraph.graphstore import migrations

STATE = "MATCH (r:Reelgraph) RETURN r.format AS format, r.migrations AS migrations"


def test_a_later_release_migrates_once_and_this_one_then_refuses(database, monkeypatch):
    assert database.read(STATE) == [{"format": 1, "migrations": ["initial"]}]
    step = migrations.Migration(
        "next", ("MATCH (r:Reelgraph) SET r.runs = coalesce(r.runs, 0) + 1",)
    )
    try:
        with monkeypatch.context() as later:
            later.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, step))
            for _ in range(2):
                with Library() as library:
                    assert library.cypher("MATCH (r:Reelgraph) RETURN r.runs AS n") == [{"n": 1}]
        with pytest.raises(DatabaseError, match="format 2, from a newer release"):
            Library().list()
        assert database.read(STATE) == [{"format": 2, "migrations": ["initial", "next"]}]
    finally:
        database.write("MATCH (r:Reelgraph) SET r.format = 1, r.migrations = ['initial']")
