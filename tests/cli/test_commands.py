import json
import re

import pytest

from tests.clips import write_clip

HEAVY = ("torch", "transformers", "scipy", "av", "mcp")


def test_json_has_the_documented_keys_and_no_model_is_imported(command, remote, tmp_path):
    variables = {f"REELGRAPH_{name.upper()}": value for name, value in remote.items()}
    clip = write_clip(tmp_path / "clip.mp4")
    text = command("caption", clip, **variables).stdout

    def run(*arguments):
        result = command(*arguments, "--json", python=["-X", "importtime"], **variables)
        imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
        assert "neo4j" in imported
        assert imported.isdisjoint(HEAVY)
        return json.loads(result.stdout)

    caption = run("caption", clip)
    assert caption["text"] + "\n" == text
    assert caption.keys() >= {"video", "version", "text", "citations"}
    assert caption["citations"][0].keys() >= {"start", "end", "entity", "times"}
    assert run("ingest", clip) == [
        {
            "video": caption["video"],
            "name": "clip.mp4",
            "version": 1,
            "status": "unchanged",
            "partial": False,
            "error": None,
            "malformed": 0,
        }
    ]
    assert run("list")[0].keys() >= {"video", "name", "duration", "version"}
    shown = run("show", "clip.mp4")
    assert shown.keys() >= {"video", "name", "version", "duration", "width", "height", "relations"}
    assert shown["frames"][0].keys() >= {"time", "caption", "thumbnail"}
    (audit,) = run("audit", "clip.mp4", "horse")
    assert audit.keys() >= {"entity", "name", "merge_count", "frames"}
    assert audit["frames"][0].keys() >= {"time", "caption", "mention", "similarity"}
    assert run("events", "clip.mp4")[0].keys() >= set(
        "start end sentence subject predicate object confidence".split()
    )
    explained = command("caption", clip, "--explain", **variables).stdout
    assert re.search(r'"horse" -> horse \(e1\): 4 frame\(s\); brown\n +0.70 s ', explained)
    command("export", "clip.mp4", "-o", tmp_path / "clip.srt")
    assert "00:00:00,000 --> 00:00:06,000" in (tmp_path / "clip.srt").read_text()
    assert command("cypher", "RETURN '=1' AS a, 2 AS b", "--csv").stdout == "a,b\n'=1,2\n"
    assert run("versions", "clip.mp4")[0]["current"]
    assert run("diff", "clip.mp4", 1, 1)["changes"] == run("prune") == []
    assert run("use", "clip.mp4", 1)["version"] == 1
    assert run("db", "status").keys() >= {"running", "uri", "username", "password_file"}
    assert {check["name"]: check["status"] for check in run("doctor")}["database"] == "ok"
    assert run("delete", "clip.mp4")["versions"] == [1]


def test_tables_keep_names_as_text(command, library, import_captions):
    name = "[bold]x[/] \x1b[2J"
    import_captions(name, "a dog on a [red]couch", "a dog")
    library.consolidate(name, threshold=1)
    expected = {
        ("list",): "[bold]x[/] \ufffd[2J",
        ("show", name): "0.00 s  a dog on a [red]couch",
        ("audit", name, "dog", "--version", 1): "dog (e0): 2 frame(s)",
        ("versions", name): "2 (current)",
        ("diff", name): "2 frame(s) -> 1 frame(s); 1 frame(s)",
        ("prune",): "version 1",
        ("delete", name): "version 2",
    }
    assert r"\ufffd[2J" in command("list", PYTHONIOENCODING="ascii").stdout
    for arguments, text in expected.items():
        output = command(*arguments).stdout
        assert text in output
        assert "\x1b" not in output


@pytest.mark.usefixtures("database")
def test_cypher_parameters(command):
    given = {"n": "3", "list": "[1]", "text": "a=b", "quoted": '"3"', "id": "4072196385e10244"}
    options = [word for pair in given.items() for word in ("--param", "=".join(pair))]
    query = "RETURN [$n, $list, $text, $quoted, $id] AS all"
    assert json.loads(command("cypher", query, *options, "--json").stdout) == [
        {"all": [3, [1], "a=b", "3", "4072196385e10244"]}
    ]


@pytest.mark.usefixtures("database")
@pytest.mark.parametrize("name", ["caption", "ingest", "import", "consolidate", "show", "delete"])
def test_a_missing_file_is_one_line_and_status_1(command, name, tmp_path):
    result = command(name, tmp_path / "absent.mp4", status=1)
    (line,) = result.stderr.splitlines()
    assert (result.stdout, line.startswith(f"error: {tmp_path}/absent.mp4: ")) == ("", True)


@pytest.mark.parametrize(
    "arguments",
    ["caption", "caption v --top-k 0", "ingest v --frames 0", "consolidate v --threshold 2",
     "ingest v --frames 2 --every 1", "export v --format doc",
     "cypher q --param x", "search", "search x --limit 0", "serve --host 0.0.0.0", "nonsense"],
)  # fmt: skip
def test_wrong_usage_is_status_2(command, arguments):
    assert command(*arguments.split(), status=2).stdout == ""
