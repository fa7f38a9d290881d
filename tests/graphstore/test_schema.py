"""The graph is declared once: all else follows from the declaration, or is held to it here."""

import importlib
import json
import pkgutil
import re
import shutil
import zipfile
from pathlib import Path

import pytest
from pydantic import ValidationError

import reelgraph
from reelgraph import InputError, graphstore
from reelgraph.graphstore import migrations, schema
from tests.operations.test_backup import FORMAT_1

NODES = {kind.__name__: kind for each in schema.RELATIONSHIPS for kind in (each.start, each.end)}
NOT_PUBLIC = {"SearchKey", "PassageKey", "Detections", "Original"}


def test_what_is_added_to_the_schema_alone_is_backed_up_restored_and_deleted(
    library, database, command, tmp_path
):
    later = shutil.copytree(Path(reelgraph.__file__).parent, tmp_path / "later" / "reelgraph")
    declaration = (file := later / "graphstore" / "schema.py").read_text()
    for line, addition in {
        "class Entity(Positioned):\n": "    mood: str | None = None\n",
        "class Merge(Properties):\n": "    doubt: float | None = None\n",
        "    appearance: list[Share]\n": "class Note(Properties):\n    text: str\n",
        "Entity, EntityRelation),\n": "Relationship(Entity, 'HAS_NOTE', Note, owns=True),\n",
    }.items():
        assert declaration.count(line) == 1
        declaration = declaration.replace(line, line + addition)
    file.write_text(declaration)
    added = """MATCH (note:Note)<-[:HAS_NOTE]-(e)-[r:MERGED_FROM]->()
    RETURN e.id, e.mood, r.doubt, note.text ORDER BY e.id"""

    def run(*arguments):
        command(*arguments, PYTHONPATH=str(later.parent))

    library.restore(FORMAT_1)
    database.write("""MATCH (e:Entity {name: 'horse'}) SET e.mood = 'calm'
        CREATE (e)-[:HAS_NOTE]->(:Note {text: 'brown'})
        WITH e MATCH (e)-[r:MERGED_FROM]->() SET r.doubt = 0.5""")
    before = database.read(added)
    assert [*before[0].values()][1:] == ["calm", 0.5, "brown"]
    run("backup", tmp_path / "later.zip")
    run("delete", "ride.mp4")
    assert database.read("MATCH (n) WHERE n:Note OR n.mood IS NOT NULL RETURN n") == []
    with pytest.raises(InputError, match="this release does not know that field"):
        library.restore(tmp_path / "later.zip")
    run("restore", tmp_path / "later.zip")
    assert database.read(added) == before
    run("delete", "ride.mp4")


def test_a_backup_has_a_place_for_every_relationship(library, tmp_path):
    """`video.json` holds those that begin at a video. A new one needs a place there."""
    library.restore(FORMAT_1)
    with zipfile.ZipFile(library.backup(tmp_path / "all.zip").file) as archive:
        name = next(name for name in archive.namelist() if name.endswith("v1.json"))
        held = {*json.loads(archive.read(name))} - {"id"}
    held |= {
        "Video HAS_VERSION Version",
        "Video CURRENT Version",
        "Video HAS_CORRECTION Correction",
    }
    assert held == {each.name for each in schema.RELATIONSHIPS}


def test_a_property_that_is_not_declared_cannot_be_written():
    with pytest.raises(ValidationError, match="mood"):
        schema.properties(schema.Citation, start=0, end=1, mood="calm")


def test_hand_written_cypher_names_only_what_is_declared():
    kinds = [*NODES.values(), *(each.properties for each in schema.RELATIONSHIPS)]
    declared = {name for kind in kinds for name in kind.model_fields}
    queries = [
        text
        for module in pkgutil.iter_modules(graphstore.__path__, "reelgraph.graphstore.")
        if module.name != migrations.__name__
        for name, text in vars(importlib.import_module(module.name)).items()
        if name.isupper() and isinstance(text, str) and "MATCH" in text
    ]
    cypher = re.sub(r"\b(db|vector)(\.\w+)+\(", "(", "\n".join(queries))
    assert len(queries) > 20
    assert {*re.findall(r"\(\w*:(\w+)", cypher)} <= {*NODES, *schema.SEARCHED.values()}
    types = {name for names in re.findall(r"\[\w*:([\w|]+)", cypher) for name in names.split("|")}
    assert types <= {each.type for each in schema.RELATIONSHIPS}
    assert {*re.findall(r"(?<!\.)\.([a-z_]+)", cypher)} <= declared


def test_each_id_is_indexed_and_unique_in_the_database(database):
    """A new constraint could keep an older library in a shared database from migrating."""
    with_ids = {label for label, kind in NODES.items() if "id" in kind.model_fields}
    unique = with_ids - {"Track", "Passage", "Correction"}
    for shown, labels in {"INDEXES": with_ids, "CONSTRAINTS": unique}.items():
        rows = database.read(f"SHOW {shown} YIELD labelsOrTypes, properties")
        assert {row["labelsOrTypes"][0] for row in rows if row["properties"] == ["id"]} == labels


def test_the_docs_show_the_declared_graph():
    page = (Path(__file__).parents[2] / "docs" / "graph.md").read_text()
    drawn = " ".join(re.findall(r"```\n(.*?)```", page, re.S)[0].split())

    def names(listed):
        return {*re.findall(r"\w+", listed)}

    shown = {label: names(own) for label, own in re.findall(r"\(:(\w+) \{(.*?)\}\)", drawn)}
    del shown["Reelgraph"]
    assert shown == {k: {*v.model_fields} for k, v in NODES.items() if k not in NOT_PUBLIC}
    arrows = re.findall(r"\(:(\w+)\)-\[:([\w|]+)(.*?)\]->\(:(\w+)", drawn)
    assert {
        f"{start} {type} {end}": names(own)
        for start, types, own, end in arrows
        for type in types.split("|")
    } == {each.name: {*each.properties.model_fields} for each in schema.RELATIONSHIPS}
