"""The process that keeps search's models loaded between commands."""

import dataclasses
import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from reelgraph import Library
from reelgraph.cli.resident.record import HOST, Record, circumstances
from reelgraph.graphstore.server.process import is_alive
from reelgraph.models.roles import Models
from reelgraph.settings import Settings
from tests.clips import write_clip


@pytest.fixture
def record(database):
    file = Settings.load().resident
    file.unlink(missing_ok=True)
    yield lambda: Record.read(file)
    file.unlink(missing_ok=True)


def ends(process):
    deadline = time.monotonic() + 60
    while is_alive(process) and time.monotonic() < deadline:
        time.sleep(0.05)
    return not is_alive(process)


def test_one_process_answers_each_command_as_the_library_would(
    record, command, library, import_captions, tmp_path, monkeypatch
):
    import_captions("first", "a dog on a couch")
    assert "  first (" in command("search", "a dog").stdout
    first = record()

    monkeypatch.chdir(tmp_path)
    import_captions(str(write_clip(tmp_path / "clip é.mp4")), "a dog on a beach")
    again = command("search", "a dog", "--video", "./clip é.mp4", "--json", python=["-Ximporttime"])
    expected = library.search("a dog", video="clip é.mp4")
    assert len(expected) == 1
    assert json.loads(again.stdout) == json.loads(json.dumps(expected, default=dataclasses.asdict))
    assert "openvino" not in again.stderr

    unknown = command("search", "a dog", "--video", "absent", status=1)
    assert unknown.stderr.startswith("error: absent: no such file, and no stored video")
    assert "Cannot use limit" in command("search", "a dog", "--limit", 0, status=2).stderr
    assert record() == first
    resident = psutil.Process(first.pid)
    assert resident.cwd() == "/"
    # A connection to the database would keep that from being idle.
    assert {(c.laddr.ip, c.laddr.port) for c in resident.net_connections("tcp")} == {
        (HOST, first.port)
    }

    Models(Settings.load()).make_room(10, "captioner")
    assert ends(resident)


def test_only_the_holder_of_the_key_is_answered(record, command, tmp_path):
    command("search", "a dog")
    first = record()
    assert Settings.load().resident.stat().st_mode & 0o077 == 0
    arguments = {"text": "a dog", "limit": 1, "min_score": None, "as_json": True}
    request = json.dumps({"folder": str(tmp_path), "arguments": arguments})
    for key, reply in (("wrong", b""), ("é", b""), (first.key, b'["printout", "[]"]\n')):
        with socket.create_connection((HOST, first.port)) as line, line.makefile("rb") as replies:
            line.sendall(f"{key} {request}\n".encode())
            assert replies.read() == reply
    assert command("search", "a dog").stdout == "no match\n"
    assert record() == first


def test_it_is_replaced_if_it_is_killed_or_a_setting_changes(record, command):
    command("search", "a dog")
    killed = psutil.Process(record().pid)
    killed.kill()
    assert ends(killed)
    assert command("search", "a dog").stdout == "no match\n"
    outdated = psutil.Process(record().pid)
    assert command("search", "a dog", REELGRAPH_MIN_SCORE="0.1").stdout == "no match\n"
    assert ends(outdated)
    assert record().is_running()


def test_commands_that_start_together_are_all_answered(record, command):
    Settings.load().resident.write_text('{"pid": ')
    with ThreadPoolExecutor() as pool:
        printed = [*pool.map(lambda _: command("search", "a dog").stdout, range(3))]
    assert printed == ["no match\n"] * 3


def test_it_ends_when_idle_and_is_not_started_if_unwanted(record, command):
    assert command("search", "a dog", REELGRAPH_RESIDENT_MINUTES="0").stdout == "no match\n"
    assert record() is None
    command("search", "a dog", REELGRAPH_RESIDENT_MINUTES="0.05")
    assert ends(psutil.Process(record().pid))
    assert record() is None


def test_it_passes_messages_on_and_ends_with_the_database(command, tmp_path):
    try:
        assert "Starting Neo4j" in command("--home", tmp_path, "search", "a dog").stderr
        resident = psutil.Process(Record.read(tmp_path / "resident.json").pid)
    finally:
        Library(tmp_path).db_stop()
    assert ends(resident)


def test_circumstances_tell_apart_what_would_change_an_answer(tmp_path, monkeypatch):
    def now(**settings):
        return circumstances(Settings.load(**settings))

    usual = now()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PWD", str(tmp_path))
    assert now() == usual
    assert now(neo4j_password="one") != now(neo4j_password="another")
    from_the_hub = now(parser="mine")
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "config.json").write_text("{}")
    from_a_folder = now(parser="mine")
    (tmp_path / "mine" / "config.json").write_text('{"overwritten": true}')
    assert len({from_the_hub, from_a_folder, now(parser="mine")}) == 3
    monkeypatch.setenv("TZ", "Pacific/Auckland")
    assert now() != usual
