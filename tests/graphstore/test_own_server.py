"""A user's own server: a current Neo4j, which other programs use too. Each test empties it."""

import shutil

import neo4j
import pytest

from reelgraph import DatabaseError, Library, QueryError
from reelgraph.graphstore import connection, migrations
from reelgraph.graphstore.database import Database
from reelgraph.results import silent
from reelgraph.settings import Settings
from tests import current_neo4j
from tests.graphstore.test_queries import REFUSED, hidden
from tests.invariants import assert_sound

pytestmark = pytest.mark.skipif(not shutil.which("mvn"), reason="Maven fetches the server")


@pytest.fixture(scope="module")
def uri(tmp_path_factory):
    with current_neo4j.running(tmp_path_factory.mktemp("neo4j")) as address:
        yield address


@pytest.fixture
def run(uri):
    """As the other program, which may do anything."""
    with neo4j.GraphDatabase.driver(uri, notifications_min_severity="OFF") as driver:

        def run(query):
            return [tuple(record) for record in driver.execute_query(query).records]

        yield run
        run("MATCH (n) DETACH DELETE n")
        for kind, plural in (("CONSTRAINT", "CONSTRAINTS"), ("INDEX", "INDEXES")):
            for (name,) in run(f"SHOW {plural} YIELD name WHERE name STARTS WITH 'reelgraph'"):
                run(f"DROP {kind} {name}")


@pytest.fixture
def opened(uri, run, tmp_path, shared_library):
    """Makes a library on that server, with the models that are already loaded."""
    libraries = []

    def make(**settings):
        libraries.append(Library(tmp_path / "home", neo4j_uri=uri, **settings))
        libraries[-1]._models = shared_library._models
        return libraries[-1]

    yield make
    for library in libraries:
        library.close()


@pytest.fixture
def captions(tmp_path):
    file = tmp_path / "captions.csv"
    file.write_text("video,time,caption\nv,0,a man riding a horse\nv,1,a man riding a horse\n")
    return file


def everything(run):
    return run("SHOW INDEXES YIELD name"), run("MATCH (n) RETURN labels(n), properties(n)")


def test_commands_that_only_read_change_nothing(opened, run, tmp_path):
    run("CREATE (:Video {id: 'v', name: 'v', duration: 1}), (:Entity {id: 1})")
    before, library = everything(run), opened()
    assert library.list() == library.covers().covers == library.search("a horse") == []
    assert library.prune() == []
    assert library.backup(tmp_path / "all.zip").videos == 0
    assert library.cypher("MATCH (e:Entity) RETURN e.id AS id") == [{"id": 1}]
    assert library.db_start().running
    assert "no library yet" in {c.name: c.detail for c in library.doctor()}["database"]
    assert everything(run) == before


def test_a_first_write_stops_at_our_labels_unless_sharing_is_allowed(opened, run, captions):
    run("CREATE (:Video {id: 7, name: 'v'}), (:Event), (:Track {id: 1}), (:Track {id: 1})")
    before = everything(run)
    with pytest.raises(DatabaseError, match=r"'neo4j' at bolt.*Video, Track, Event.*share_data"):
        opened().import_captions(captions)
    assert everything(run) == before

    assert opened(share_database=True).import_captions(captions)[0].status == "ingested"
    later = opened()
    assert ([video.name for video in later.list()], later.covers().total) == (["v"], 1)
    later.delete("v")
    assert run("MATCH (n) WHERE NOT n:Reelgraph RETURN labels(n), properties(n)") == before[1]


def test_a_library_works_from_its_first_write_to_its_restore(
    opened, uri, run, captions, tmp_path, caplog
):
    run("CREATE (:Customer)")
    reader, library = opened(), opened()
    assert reader.list() == []
    library.import_captions(captions)
    assert f"Starting a new library in the database 'neo4j' at {uri}" in caplog.text
    assert "horse" in reader.caption("v").text
    assert "horse" in library.caption("v", paragraph=True).text
    assert [moment.name for moment in library.search("a man on a horse")] == ["v"]
    assert library.search("a man on a horse", video="v")
    assert library.consolidate("v", threshold=0.9).version == 2
    assert library.diff("v").changes
    whole = library.export("v", "json")
    library.backup(tmp_path / "all.zip")
    library.delete("v")
    library.restore(tmp_path / "all.zip")
    assert library.export("v", "json") == whole
    assert library.prune()[0].versions == [1]
    run("MATCH (n:Customer) DELETE n")
    assert_sound(library._database, tmp_path / "home")


def test_doctor_migrates_nothing_and_an_older_library_goes_on_working(
    opened, run, captions, monkeypatch
):
    with monkeypatch.context() as released:
        released.setattr(migrations, "MIGRATIONS", migrations.MIGRATIONS[:1])
        opened().import_captions(captions)
    run("CREATE (:Track {id: 1}), (:Track {id: 1}), ()-[:HAS_EVENT]->(:Event {id: 'other'})")
    before = everything(run)
    assert "has format 1" in {c.name: c.detail for c in opened().doctor()}["database"]
    assert everything(run) == before
    assert opened().search("a horse")
    assert run("MATCH (r:Reelgraph), (e:Event {id: 'other'}) RETURN r.format, e.sources") == [
        (2, None)
    ]


def test_the_guard_reads_this_releases_plans(opened, run, server):
    library = opened()
    commands = ["SHOW TRANSACTIONS YIELD status RETURN status"]
    commands += ["TERMINATE TRANSACTIONS 'neo4j-transaction-0' YIELD message RETURN message"]
    for query in [*REFUSED, *map(hidden, commands)]:
        with pytest.raises(QueryError, match="Refused"):
            library.cypher(query, {"url": server.url})
    assert server.requests == []
    labels = hidden("CALL db.labels() YIELD label WHERE label = 'x' RETURN label")
    assert library.cypher(labels) == [{"found": []}]
    assert library.cypher("RETURN [2, 1] AS x NEXT RETURN coll.sort(x) AS x") == [{"x": [1, 2]}]


def test_each_session_waits_for_the_writes_before_it(uri, run, tmp_path):
    """A cluster needs a licence, so this looks at what a session would send to one."""
    database = Database(Settings(home=tmp_path, neo4j_uri=uri), silent)
    sent = []
    for _ in range(2):
        database.write("CREATE (:Customer)")
        with database.session() as session:
            sent.append({*session._get_bookmarks()})
    database.close()
    assert all(sent)
    assert sent[0] != sent[1]


def test_a_server_that_is_too_old_is_named(opened, monkeypatch):
    monkeypatch.setattr(connection, "_OLDEST_SERVER", (2026, 9))
    with pytest.raises(DatabaseError, match=r"is Neo4j/2026\.08\.1, and Reelgraph needs Neo4j"):
        opened().list()
