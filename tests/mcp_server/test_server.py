"""Starting and stopping, what reaches standard output, and the flag that allows ingest."""

import json
import os
import signal
import sys
import threading
from subprocess import PIPE, Popen

from tests.clips import write_clip
from tests.mcp_server.assistant import connected
from tests.serving import until

NOISY = """
import ctypes, os, sys
from reelgraph import Library, results
from reelgraph.__main__ import main

def noisy(*_):
    print("from Python")
    ctypes.CDLL(None).puts(b"from C")
    os.system("echo from a child")
    return results.Rows([{"heavy": sorted({"torch", "scipy", "av"} & {*sys.modules})}], [], False)

Library.cypher = noisy
main()
"""


def test_it_starts_nothing_and_only_the_protocol_reaches_standard_output(tmp_path):
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}}
    hello["clientInfo"] = {"name": "test", "version": "1"}
    call = {"name": "cypher", "arguments": {"query": "RETURN 1"}}
    with Popen(
        [sys.executable, "-c", NOISY, "--home", tmp_path / "home", "mcp"],
        env={name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"},
        stdin=PIPE,
        stdout=PIPE,
        stderr=PIPE,
        text=True,
    ) as process:

        def send(**message):
            print(json.dumps({"jsonrpc": "2.0", **message}), file=process.stdin, flush=True)
            return "id" in message and json.loads(process.stdout.readline())["result"]

        assert send(id=1, method="initialize", params=hello)["serverInfo"]["name"] == "reelgraph"
        send(method="notifications/initialized")
        (content,) = send(id=2, method="tools/call", params=call)["content"]
        rest, log = process.communicate(timeout=60)
    assert json.loads(content["text"])["rows"]["items"] == [{"heavy": []}]
    assert (process.returncode, rest) == (0, "")
    assert {*log.splitlines()} >= {"from Python", "from C", "from a child"}
    assert not (tmp_path / "home").exists()


def test_ctrl_c_ends_it_while_its_input_is_open():
    command = [sys.executable, "-m", "reelgraph", "mcp"]
    with Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE) as process:
        process.stdin.write(b'{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n')
        process.stdin.flush()
        assert json.loads(process.stdout.readline())["id"] == 1
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130


def test_ingest_needs_folders(command):
    assert "REELGRAPH_INGEST_FOLDERS" in command("mcp", "--allow-ingest", status=2).stderr


def test_ingest_takes_only_files_under_the_folders_and_outlasts_a_call(remote, server, tmp_path):
    (allowed := tmp_path / "allowed").mkdir()
    outside, own = write_clip(tmp_path / "allowed-not.mp4"), write_clip(allowed / "own.mp4")
    (allowed / "link.mp4").symlink_to(outside)
    (allowed / "notes.mp4").write_text("not a video")
    may_answer = threading.Event()
    server.script.append(lambda _: may_answer.wait(600) and server.otherwise)
    settings = remote | {"ingest_folders": allowed, "queue_length": 1}
    with connected(tmp_path, "--allow-ingest", mode="legacy", **settings) as assistant:

        def error(path):
            return assistant.error("ingest", path=str(path))

        refused = (outside, allowed / "link.mp4", allowed / "../allowed-not.mp4", tmp_path / "none")
        assert {*map(error, refused)} == {"The path is under none of the server's ingest_folders."}
        assert "it is a folder" in error(allowed)
        assert "no such file" in error(allowed / "none.mp4")
        assert error(allowed / "notes.mp4").startswith(f"{allowed}/notes.mp4: ")

        assistant.call("ingest", path=str(own), wait=0)
        until(lambda: server.requests)
        assert assistant.call("ingest", path=str(own), wait=0)["status"] == "running"
        assert "The queue is full" in error(allowed / "notes.mp4")
        assert assistant.call("videos")["videos"]["total"] == 0
        may_answer.set()
        added = assistant.call("ingest", path=str(own), wait=500)
        assert added["status"] == "ingested"
        assert assistant.call("ingest", path=str(own), wait=500)["status"] == "unchanged"
        assert [v["video"] for v in assistant.call("videos")["videos"]["items"]] == [added["video"]]
