"""The manual names everything that is public, and its examples run."""

import dataclasses
import inspect
import re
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
