"""The manual names everything that is public, and its examples run."""

import dataclasses
import inspect
import json
import re
from importlib.resources import files
from pathlib import Path

from typer.main import get_command

from reelgraph import Library, results
from reelgraph.cli import app
from reelgraph.settings import Settings

DOCS = Path(__file__).parent.parent / "docs"


def first_column(page):
    return set(re.findall(r"^\| `(\w+)", (DOCS / page).read_text(), re.MULTILINE))


def test_every_setting():
    assert first_column("settings.md") == set(Settings.model_fields)


def test_every_command_and_json_key():
    assert first_column("commands.md") >= set(get_command(app).commands)
    pages = ("commands.md", "search.md", "http.md")
    words = {word for page in pages for word in re.findall(r"\w+", (DOCS / page).read_text())}
    for _, result in inspect.getmembers(results, dataclasses.is_dataclass):
        assert words >= {field.name for field in dataclasses.fields(result)}


def test_every_method():
    named = set(re.findall(r"`(\w+)\(", (DOCS / "python.md").read_text())) - {"Library"}
    assert named == {name for name in vars(Library) if not name.startswith("_")}


def test_the_python_example_in_the_docs(library, import_captions, capsys):
    import_captions("clip.mp4", "a man riding a horse", "a man riding a horse")
    (example,) = re.findall(r"```python\n(.*?)```", (DOCS / "python.md").read_text(), re.S)
    exec(example, {})
    printed = capsys.readouterr().out
    assert "man [0.0, 1.0]" in printed
    assert "clip.mp4 0.0 1.0" in printed


def test_the_cookbook_is_the_consoles_and_gives_the_right_rows(library, import_captions):
    import_captions("clip.mp4", "a man near a tree")
    import_captions("clip.mp4", "a dog", "a man riding a horse", "a person riding a horse")
    import_captions("other.mp4", "a horse")
    library.caption("clip.mp4")
    page = (DOCS / "cypher.md").read_text()
    recipes = re.findall(r"### (.*?)\n\n```cypher\n(.*?)\n```", page, re.S)
    console = json.loads((files("reelgraph.api") / "web" / "cookbook.json").read_text())
    assert recipes == [(each["title"], each["query"]) for each in console]
    rows = [library.cypher(query, {"name": "clip.mp4", "thing": "man"}) for _, query in recipes]
    assert len(rows) == 12
    assert all(rows)
    first = [list(own[0].values()) for own in rows]
    assert first[0] == ["man", "ride", "horse", 2]
    assert first[2:5] == [["clip.mp4", 2], ["horse", 2], ["clip.mp4", 1, 2]]
    assert [row["called"] for row in rows[5]] == ["man", "person"]
    assert first[6] == ["clip.mp4", "man", ["person"]]
    assert (first[7][0], {*first[7][1]}, first[7][2]) == (2, {"dog", "horse"}, ["tree"])
    assert first[8] == ["A man is riding a horse.", "man", [1, 2]]
    assert first[11] == ["other.mp4", ["horse"]]
